import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, unwrap } from "../api/client";
import { IDLE_POLL_MS } from "../api/library";
import { refresh } from "../api/queryClient";
import type { ServiceName } from "../api/services";
import { formatDate } from "../ui/format";
import { recordingLink } from "../ui/links";

export function ParkedMessages({ service: name }: { service: ServiceName }) {
  const report = useQuery({
    queryKey: ["parked", name],
    queryFn: () => unwrap(api.GET("/api/v1/services/{name}", { params: { path: { name } } })),
    refetchInterval: IDLE_POLL_MS,
  });
  const retry = useMutation({
    mutationFn: (parked_id: string) =>
      unwrap(api.POST("/api/v1/services/{name}/parked/{parked_id}/retry", { params: { path: { name, parked_id } } })),
    onSuccess: () => refresh("parked", "jobs"),
  });
  if (!report.data?.parked.length) return null;
  return (
    <section className="card stack tight">
      <h2>Set aside by the {name} service</h2>
      <p className="muted small">These steps kept failing. Everything else carried on without them.</p>
      <ul className="divided">
        {report.data.parked.map(({ id, topic, reason, recording_id, parked_at }) => (
          <li key={id} className="job-item">
            <span className="badge error">parked</span>
            <div>
              <p>{reason}</p>
              <p className="muted small">
                {topic} · {formatDate(parked_at)}{" "}
                {recording_id && <Link href={recordingLink(recording_id)}>Open the recording</Link>}
              </p>
            </div>
            <button className="button" disabled={retry.isPending} onClick={() => retry.mutate(id)}>
              Retry
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
