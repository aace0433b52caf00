import { ChevronLeft, ChevronRight } from "lucide-react";

interface Props {
  label: string;
  page: number;
  pageCount: number;
  onChange: (page: number) => void;
}

export function Pager({ label, page, pageCount, onChange }: Props) {
  if (pageCount <= 1 && page === 1) return null;
  return (
    <nav className="row centre" aria-label={label}>
      <button className="button" disabled={page <= 1} onClick={() => onChange(Math.min(page - 1, pageCount))}>
        <ChevronLeft /> Previous
      </button>
      <span className="muted small">
        Page {page} of {pageCount}
      </span>
      <button className="button" disabled={page >= pageCount} onClick={() => onChange(page + 1)}>
        Next <ChevronRight />
      </button>
    </nav>
  );
}
