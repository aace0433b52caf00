import { type ReactNode, useEffect } from "react";

export function usePageTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Earmark`;
  }, [title]);
}

export function PageHeading({ title, children }: { title: string; children?: ReactNode }) {
  usePageTitle(title);
  return (
    <div className="page-heading">
      <h1>{title}</h1>
      {children && <p className="muted">{children}</p>}
    </div>
  );
}
