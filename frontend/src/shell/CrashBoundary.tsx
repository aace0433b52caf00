import { Bug } from "lucide-react";
import { Component, type ReactNode } from "react";
import { EmptyState } from "../ui/EmptyState";

/** Keeps the navigation alive when a page throws, as one does whose code an upgrade has replaced. */
export class CrashBoundary extends Component<{ children: ReactNode }> {
  state = { hasCrashed: false };

  static getDerivedStateFromError() {
    return { hasCrashed: true };
  }

  render() {
    if (!this.state.hasCrashed) return this.props.children;
    const reload = (
      <button className="button primary" onClick={() => location.reload()}>
        Reload
      </button>
    );
    return (
      <EmptyState icon={Bug} title="This page couldn't be shown" level={1} action={reload}>
        Earmark may have been stopped or updated since you opened it. Your library is safe.
      </EmptyState>
    );
  }
}
