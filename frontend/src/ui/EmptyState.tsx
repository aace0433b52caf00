import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  /** 1 where this is all that the page holds. */
  level?: 1 | 2;
  action?: ReactNode;
  children: ReactNode;
}

export function EmptyState({ icon: Icon, title, level = 2, action, children }: Props) {
  const Heading = `h${level}` as const;
  return (
    <div className="empty-state">
      <span className="emblem">
        <Icon />
      </span>
      <Heading>{title}</Heading>
      <p className="muted">{children}</p>
      {action}
    </div>
  );
}
