import type { UseQueryResult } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { EmptyState } from "./EmptyState";

/** Says why a query failed and offers to run it again; shows nothing otherwise. */
export function LoadError({ what, query, level }: { what: string; query: UseQueryResult; level?: 1 | 2 }) {
  if (!query.error) return null;
  const retry = (
    <button className="button" onClick={() => void query.refetch()}>
      Try again
    </button>
  );
  return (
    <div role="alert">
      <EmptyState icon={Unplug} title={`Couldn't load ${what}`} level={level} action={retry}>
        {query.error.message}
      </EmptyState>
    </div>
  );
}
