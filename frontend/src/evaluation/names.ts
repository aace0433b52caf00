import type { Listener, Quality } from "../api/types";

export const LISTENERS: Record<Listener, { one: string; many: string }> = {
  music_lover: { one: "Music lover", many: "Music lovers" },
  hobby_musician: { one: "Hobby musician", many: "Hobby musicians" },
  music_professional: { one: "Music professional", many: "Music professionals" },
};

export const QUALITIES: Record<Quality, string> = {
  overall: "Overall",
  tempo: "Tempo",
  rhythm: "Rhythm",
  harmony: "Harmony",
  timbre: "Timbre",
  instrumentation: "Instrumentation",
  recording_quality: "Recording quality",
};

export const SCORES = [1, 2, 3, 4, 5];
export const SCALE = "1 is not at all alike, and 5 is very alike.";
