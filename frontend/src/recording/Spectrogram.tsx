import { useState } from "react";
import { spectrogramUrl } from "../api/media";
import type { Span } from "../player/spans";
import { formatSpan } from "../ui/format";
import { useHasSettled } from "../ui/useHasSettled";

const PICTURE_WIDTH_PX = 1200;
// The server decodes audio for each picture, so the views that a quick zoom passes through are not asked for.
const SETTLE_MS = 150;
const TOP_HZ = 16_000;
const TICKS_HZ = [250, 1000, 2000, 4000, 8000, TOP_HZ];

const toMel = (frequencyHz: number) => 2595 * Math.log10(1 + frequencyHz / 700);

export function FrequencyAxis() {
  return (
    <div className="frequency-axis figures" aria-hidden>
      {TICKS_HZ.map((frequencyHz) => (
        <span key={frequencyHz} style={{ bottom: `${(toMel(frequencyHz) / toMel(TOP_HZ)) * 100}%` }}>
          {frequencyHz < 1000 ? `${frequencyHz} Hz` : `${frequencyHz / 1000} kHz`}
        </span>
      ))}
    </div>
  );
}

export function Spectrogram({ recordingId, view }: { recordingId: string; view: Span }) {
  const url = spectrogramUrl(recordingId, view, PICTURE_WIDTH_PX);
  const hasSettled = useHasSettled(url, SETTLE_MS, url);
  const [failedUrl, setFailedUrl] = useState<string>();
  const hasFailed = failedUrl === url;
  return (
    <div className="spectrogram small">
      <p aria-hidden={!hasFailed}>{hasFailed ? "The spectrogram couldn't be drawn." : "Drawing the spectrogram…"}</p>
      {hasSettled && !hasFailed && (
        <img
          src={url}
          alt={`Spectrogram of ${formatSpan(view)}, from 0 to 16 kHz`}
          draggable={false}
          onError={() => setFailedUrl(url)}
        />
      )}
    </div>
  );
}
