import { FolderSearch } from "lucide-react";
import type { PrecisionReport } from "../api/types";
import { nameOfWeights } from "../similar/aspects";
import { EmptyState } from "../ui/EmptyState";
import { formatCount, formatPercent, pathTail } from "../ui/format";
import { useFocusOnArrival } from "../ui/useFocusOnArrival";

export interface Measurement {
  report: PrecisionReport;
  weights: string;
  isByFolder: boolean;
}

function Cells({ cutOffs, precision }: { cutOffs: number[]; precision: number[] }) {
  if (!precision.length) return <td colSpan={cutOffs.length}>No recordings</td>;
  return precision.map((value, index) => (
    <td key={index} style={{ background: `color-mix(in srgb, var(--accent-bright) ${value * 40}%, transparent)` }}>
      {formatPercent(value)}
    </td>
  ));
}

export function PrecisionTable({ report: { cut_offs, categories, mean }, weights, isByFolder }: Measurement) {
  const card = useFocusOnArrival();
  if (!categories.length) {
    return (
      <EmptyState icon={FolderSearch} title="No categories">
        No folder holds more than one recording. Name some categories by what a search finds.
      </EmptyState>
    );
  }
  const total = (field: "size" | "queries") => categories.reduce((sum, category) => sum + category[field], 0);
  return (
    <section className="card" aria-label="Precision" ref={card} tabIndex={-1}>
      <table className="figures precision">
        <caption>
          <strong>{nameOfWeights(weights)}</strong>{" "}
          <span className="muted small">weights, {formatCount(total("queries"), "query", "queries")}</span>
        </caption>
        <thead>
          <tr>
            <th scope="col">Category</th>
            <th scope="col">Size</th>
            {cut_offs.map((cutOff) => (
              <th key={cutOff} scope="col">
                At {cutOff}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {categories.map(({ name, size, precision }) => (
            <tr key={name}>
              <th scope="row" className="truncate" title={name}>
                {isByFolder ? pathTail(name, 1) : name}
              </th>
              <td className="muted">{size}</td>
              <Cells cutOffs={cut_offs} precision={precision} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">All</th>
            <td className="muted">{total("size")}</td>
            <Cells cutOffs={cut_offs} precision={mean} />
          </tr>
        </tfoot>
      </table>
    </section>
  );
}
