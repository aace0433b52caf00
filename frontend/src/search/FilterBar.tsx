import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FilterPanel, type FilterProps } from "./FilterPanel";
import { countFilters, NO_FILTERS } from "./filters";

/** The line above a list of hits, which opens the filters. `children` fill the rest of it. */
export function FilterBar({ children, ...props }: FilterProps & { children: ReactNode }) {
  const filterCount = countFilters(props.filters);
  const [showsFilters, setShowsFilters] = useState(filterCount > 0);
  return (
    <>
      <div className="row end">
        {children}
        {filterCount > 0 && (
          <button className="button" onClick={() => props.onChange(NO_FILTERS)}>
            Clear filters
          </button>
        )}
        <button className="button" aria-expanded={showsFilters} onClick={() => setShowsFilters(!showsFilters)}>
          <SlidersHorizontal /> Filters {filterCount > 0 && <span className="badge info">{filterCount}</span>}
        </button>
      </div>
      {showsFilters && <FilterPanel {...props} />}
    </>
  );
}
