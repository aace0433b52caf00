/** Exactly `count` peaks. Shrinking keeps the loudest, so no click is lost; stretching joins them with lines. */
export function resamplePeaks(peaks: number[], count: number): number[] {
  const perBar = peaks.length / count;
  return Array.from({ length: count }, (_, bar) => {
    if (perBar >= 1) return Math.max(...peaks.slice(Math.floor(bar * perBar), Math.floor((bar + 1) * perBar)));
    const position = Math.max(0, (bar + 0.5) * perBar - 0.5);
    const before = peaks[Math.floor(position)] ?? 0;
    return before + ((peaks[Math.ceil(position)] ?? before) - before) * (position % 1);
  });
}
