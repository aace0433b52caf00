import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "../api/client";
import { Choice } from "../ui/Choice";
import { EmptyState } from "../ui/EmptyState";
import { formatCount } from "../ui/format";
import { LoadError } from "../ui/LoadError";
import { Skeleton } from "../ui/Skeleton";
import { LISTENERS, QUALITIES, SCALE, SCORES } from "./names";

const SCOPES = { these: "These weights", all: "Any weights" };

/** Mean ratings as bars. It is a table too, so it can be read without seeing them. */
export function RatingChart({ weights }: { weights: string }) {
  const [scope, setScope] = useState<keyof typeof SCOPES>("these");
  const query = { weights: scope === "these" ? weights : undefined };
  const chart = useQuery({
    queryKey: ["rating-chart", query],
    queryFn: () => unwrap(api.GET("/api/v1/similar/ratings/chart", { params: { query } })),
    placeholderData: keepPreviousData,
  });
  const listeners = chart.data?.listeners ?? [];
  const hasRatings = listeners.some(({ ratings }) => ratings);
  return (
    <section className="card stack tight" aria-label="Ratings so far">
      <div className="row spread">
        <h2>Ratings so far</h2>
        <Choice label="Ratings given under" options={SCOPES} value={scope} onChange={setScope} />
      </div>
      {chart.isPending && <Skeleton rows={2} />}
      <LoadError what="the ratings" query={chart} />
      {chart.data && !hasRatings && (
        <EmptyState icon={ChartColumn} title="No ratings yet">
          Once someone has taken the test, their ratings are charted here by kind of listener.
        </EmptyState>
      )}
      {hasRatings && (
        <table className="figures rating-chart">
          <caption className="muted small">Mean ratings. {SCALE}</caption>
          <thead>
            <tr>
              <td />
              {listeners.map(({ listener, people, ratings }) => (
                <th key={listener} scope="col">
                  {LISTENERS[listener].many}
                  <p className="muted">
                    <span>{formatCount(people, "person", "people")},</span>{" "}
                    <span>{formatCount(ratings, "rating")}</span>
                  </p>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {Object.entries(QUALITIES).map(([quality, name]) => (
              <tr key={quality}>
                <th scope="row">{name}</th>
                {listeners.map(({ listener, qualities }) => {
                  const { mean, counts } = qualities.find((each) => each.quality === quality)!;
                  return (
                    <td key={listener} title={SCORES.map((score) => `${score}: ${counts[score - 1]}×`).join(", ")}>
                      <span className="row nowrap">
                        <span className="bar grow">
                          <span style={{ width: `${((mean ?? 0) / SCORES.length) * 100}%` }} />
                        </span>
                        <span className="mean">{mean?.toFixed(1) ?? "–"}</span>
                      </span>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
