import type { Aspects } from "../api/types";

export type Aspect = keyof Aspects;

export const ASPECTS: { aspect: Aspect; name: string; hint: string }[] = [
  { aspect: "content", name: "Content", hint: "What makes the sound, as the model hears it" },
  { aspect: "timbre", name: "Timbre", hint: "The colour of the sound" },
  { aspect: "rhythm", name: "Rhythm", hint: "Tempo, and the pattern of pulses" },
  { aspect: "harmony", name: "Harmony", hint: "Pitches and chords" },
  { aspect: "loudness", name: "Loudness", hint: "The level, and how much it varies" },
  { aspect: "noise", name: "Noise", hint: "How hissy or smooth it is" },
];

const PRESET_NAMES: Record<string, string> = { default: "Default", europeana: "Europeana" };

export const nameOfWeights = (weights: string) => PRESET_NAMES[weights] ?? weights.replaceAll(",", ", ");

const byAspect = (valueOf: (aspect: Aspect) => number) =>
  Object.fromEntries(ASPECTS.map(({ aspect }) => [aspect, valueOf(aspect)])) as Record<Aspect, number>;

export const toPercents = (shares?: Aspects) => byAspect((aspect) => Math.round((shares?.[aspect] ?? 0) * 100));

export const listWeights = (percents: Aspects) => ASPECTS.map(({ aspect }) => `${aspect}=${percents[aspect]}`).join();

/** The reverse of `listWeights`. Null for any other way to write weights, which only the server can read. */
export function readListedWeights(weights: string): Aspects | null {
  const listed = new URLSearchParams(weights.replaceAll(",", "&"));
  const percents = byAspect((aspect) => Math.min(100, Number(listed.get(aspect))));
  return listWeights(percents) === weights ? percents : null;
}
