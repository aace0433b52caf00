/** The window onto a recording: which stretch the waveform, spectrogram and timeline all show. */
import { clamp, lengthS, type Span, toMilliseconds } from "../player/spans";

export const LONGEST_VIEW_S = 300;
export const SHORTEST_VIEW_S = 2;
const OPENING_VIEW_S = 60;

export const middleS = (span: Span) => (span.start_s + span.end_s) / 2;

export function viewAround(centreS: number, wantedS: number, durationS: number): Span {
  const viewS = Math.min(durationS, clamp(wantedS, SHORTEST_VIEW_S, LONGEST_VIEW_S));
  const start_s = toMilliseconds(clamp(centreS - viewS / 2, 0, durationS - viewS));
  return { start_s, end_s: Math.min(durationS, start_s + viewS) };
}

/** Shows a linked moment in its context, a short recording whole, and a long one from its start. */
export function openingView(durationS: number, moment?: Span): Span {
  if (durationS <= 2 * OPENING_VIEW_S) return viewAround(0, durationS, durationS);
  if (!moment) return viewAround(0, OPENING_VIEW_S, durationS);
  return viewAround(Math.min(middleS(moment), moment.start_s + OPENING_VIEW_S / 3), OPENING_VIEW_S, durationS);
}

const TICK_STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];

/** Round times within the view, no more than will fit. */
export function timeTicks(view: Span, mostTicks: number): { timesS: number[]; decimals: number } {
  const stepS = TICK_STEPS_S.find((step) => lengthS(view) / step <= mostTicks) ?? lengthS(view);
  const first = Math.ceil(view.start_s / stepS);
  const count = Math.ceil(view.end_s / stepS) - first;
  return { timesS: Array.from({ length: count }, (_, index) => (first + index) * stepS), decimals: stepS < 1 ? 1 : 0 };
}
