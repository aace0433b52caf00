import { useEffect, useRef } from "react";

let isGoingBack = false;
window.addEventListener("popstate", () => (isGoingBack = true));
// wouter announces each of its own navigations with this event.
window.addEventListener("pushState", () => (isGoingBack = false));

/** Starts each new page at its top, for the keyboard as for the eye. Going back leaves the scrolling to the browser. */
export function usePageStart(path: string) {
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    if (!isGoingBack) window.scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [path]);
  return main;
}
