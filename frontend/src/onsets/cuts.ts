/** Cuts are where stretches begin and end: just before each onset, as in the server's slices, to keep its attack. */
import { toMilliseconds } from "../player/spans";

const LEAD_S = 0.01;

export type Direction = 1 | -1;

export const cutsBefore = (onsetsS: number[]) => onsetsS.map((onsetS) => toMilliseconds(Math.max(0, onsetS - LEAD_S)));

export const nextCut = (cutsS: number[], timeS: number, direction: Direction) =>
  direction > 0 ? cutsS.find((cutS) => cutS > timeS) : cutsS.findLast((cutS) => cutS < timeS);

/** The nearest cut if one is within reach, or else the time itself. */
export function snap(cutsS: number[], timeS: number, reachS: number): number {
  const gapS = (cutS: number) => Math.abs(cutS - timeS);
  return cutsS.filter((cutS) => gapS(cutS) <= reachS).sort((a, b) => gapS(a) - gapS(b))[0] ?? toMilliseconds(timeS);
}
