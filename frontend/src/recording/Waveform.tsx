import { useEffect, useRef } from "react";
import WaveSurfer from "wavesurfer.js";
import { usePeaks } from "../api/media";
import { resamplePeaks } from "../player/resamplePeaks";
import { lengthS, type Span } from "../player/spans";
import { useTheme } from "../shell/theme";

const PEAK_COUNT = 1200;
// Quiet stretches are scaled up, but not so far that a noise floor looks like sound.
const LEAST_FULL_SCALE = 0.1;

/** Draws the server's peaks. It is given no URL, so it never fetches or decodes audio. */
export function Waveform({ recordingId, view }: { recordingId: string; view: Span }) {
  const container = useRef<HTMLDivElement>(null);
  const peaks = usePeaks(recordingId, PEAK_COUNT, view).data;
  const durationS = lengthS(view);
  const { isDark } = useTheme();

  useEffect(() => {
    if (!container.current || !peaks?.length) return;
    const drawing = WaveSurfer.create({
      container: container.current,
      peaks: [resamplePeaks(peaks, PEAK_COUNT)],
      duration: durationS,
      height: "auto",
      barHeight: 0.9 / Math.max(LEAST_FULL_SCALE, ...peaks),
      // A canvas can't follow CSS variables, so it is drawn again when the theme changes.
      waveColor: getComputedStyle(container.current).color,
      barWidth: 2,
      barGap: 1,
      barRadius: 1,
      barMinHeight: 1,
      cursorWidth: 0,
      interact: false,
    });
    return () => drawing.destroy();
  }, [peaks, durationS, isDark]);

  return <div className="waveform" ref={container} aria-hidden />;
}
