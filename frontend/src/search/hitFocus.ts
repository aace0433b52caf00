import { useShortcuts } from "../ui/useShortcuts";

/** Moves the keyboard focus to the next or previous hit, or to the first if none has it. */
export function focusHit(step: 1 | -1) {
  const hits = [...document.querySelectorAll<HTMLElement>(".hit")];
  const current = hits.findIndex((hit) => hit.contains(document.activeElement));
  const next = hits[current < 0 ? 0 : current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

export const useHitSteps = () => useShortcuts({ j: () => focusHit(1), k: () => focusHit(-1) });
