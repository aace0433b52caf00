import { useState } from "react";
import { spectrogramUrl } from "../api/media";
import type { Span } from "../player/spans";
import { formatSpan } from "../ui/format";

const PICTURE_WIDTH_PX = 1200;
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
  const [failedUrl, setFailedUrl] = useState<string>();
  return (
    <div className="spectrogram">
      {failedUrl === url ? (
        <p>The spectrogram couldn't be drawn.</p>
      ) : (
        // The key drops the old picture at once: under the new time axis it would mislead.
        <img
          key={url}
          src={url}
          alt={`Spectrogram of ${formatSpan(view)}, from 0 to 16 kHz`}
          draggable={false}
          onError={() => setFailedUrl(url)}
        />
      )}
    </div>
  );
}
