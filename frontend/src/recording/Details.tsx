import type { Recording } from "../api/types";
import { CopyButton } from "../ui/CopyButton";
import { Facts } from "../ui/Facts";
import { formatDuration } from "../ui/format";

const CHANNEL_NAMES: Record<number, string> = { 1: "mono", 2: "stereo" };

export function Details({ recording }: { recording: Recording }) {
  const channels = CHANNEL_NAMES[recording.channels] ?? `${recording.channels} channels`;
  return (
    <section className="card stack tight">
      <h2>Details</h2>
      <Facts
        facts={{
          Length: formatDuration(recording.duration_s),
          Format: `${recording.codec}, ${recording.sample_rate_hz / 1000} kHz, ${channels}`,
          Recorded: recording.recorded_at,
          Creator: recording.creator,
          Licence: recording.licence || "None stated",
        }}
      />
      <ul className="divided" aria-label="Locations">
        {recording.locations.map(({ source, offline }, index) => (
          <li key={index} className="row nowrap">
            <code className="grow">{source}</code>
            {offline && <span className="badge warning">Offline</span>}
            <CopyButton label="Copy path" text={source} />
          </li>
        ))}
      </ul>
      {Object.keys(recording.embedded).length > 0 && (
        <details>
          <summary className="muted small">Metadata in the file</summary>
          <Facts facts={recording.embedded} />
        </details>
      )}
    </section>
  );
}
