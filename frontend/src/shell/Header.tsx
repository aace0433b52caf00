import {
  Activity,
  Blend,
  Ear,
  Keyboard,
  LoaderCircle,
  type LucideIcon,
  Moon,
  Plus,
  Search,
  Settings,
  Sun,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link, useRoute } from "wouter";
import { isActive, useJobs } from "../api/library";
import { useHasRole } from "../api/session";
import { IconButton } from "../ui/IconButton";
import { setTheme, useTheme } from "./theme";

function NavLink({ href, icon: Icon, children }: { href: string; icon: LucideIcon; children: ReactNode }) {
  const [isHere] = useRoute(href === "/" ? href : `${href}/*?`);
  return (
    <Link href={href} aria-current={isHere ? "page" : undefined}>
      <Icon className={Icon === LoaderCircle ? "spinning" : undefined} />
      {children}
    </Link>
  );
}

function ActivityLink() {
  const jobs = useJobs().data ?? [];
  const failedCount = jobs.reduce((sum, job) => sum + job.failed, 0);
  return (
    <NavLink href="/activity" icon={jobs.some(isActive) ? LoaderCircle : Activity}>
      Activity
      {failedCount > 0 && (
        <span className="badge error">
          {failedCount}
          <span className="visually-hidden"> failed</span>
        </span>
      )}
    </NavLink>
  );
}

export function Header({ onShowShortcuts }: { onShowShortcuts: () => void }) {
  const isCurator = useHasRole("curator");
  const { isDark } = useTheme();
  return (
    <header className="header">
      <a className="button skip-link" href="#main">
        Skip to content
      </a>
      <Link className="brand" href="/">
        <img src="/icon.svg" alt="" width={26} height={26} />
        Earmark
      </Link>
      <nav aria-label="Main">
        <NavLink href="/" icon={Search}>
          Search
        </NavLink>
        <NavLink href="/similar" icon={Blend}>
          Similar
        </NavLink>
        <NavLink href="/identify" icon={Ear}>
          Identify
        </NavLink>
        {isCurator && (
          <NavLink href="/add" icon={Plus}>
            Add
          </NavLink>
        )}
        {isCurator && <ActivityLink />}
        <NavLink href="/settings" icon={Settings}>
          Settings
        </NavLink>
      </nav>
      <IconButton className="keyboard-only" icon={Keyboard} label="Keyboard shortcuts" onClick={onShowShortcuts} />
      <IconButton
        icon={isDark ? Sun : Moon}
        label={`Switch to the ${isDark ? "light" : "dark"} theme`}
        onClick={() => setTheme(isDark ? "light" : "dark")}
      />
    </header>
  );
}
