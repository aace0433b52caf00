import { useEffect, useEffectEvent } from "react";

/** Handlers by `KeyboardEvent.key`. */
export type Shortcuts = Record<string, (() => void) | undefined>;

const REPEATING_KEYS = /^(Arrow.*|j|k)$/;

/** Whether the focused control has its own use for this key. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("input:not([type=range], [type=checkbox]), textarea, select, [role=dialog]")) return true;
  if (key === " ") return target.matches("button, summary, [type=checkbox]");
  if (key === "Enter") return target.matches("a, button, summary");
  return key.startsWith("Arrow") && target.matches("input, [role=radio]");
}

export function useShortcuts(shortcuts: Shortcuts, isEnabled = true) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const handler = shortcuts[event.key];
    if (!handler || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (belongsToControl(event)) return;
    event.preventDefault();
    if (!event.repeat || REPEATING_KEYS.test(event.key)) handler();
  });
  useEffect(() => {
    if (!isEnabled) return;
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [isEnabled]);
}
