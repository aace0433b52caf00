import { useEffect, useRef } from "react";

/** Brings an answer into view, for the keyboard as for the eye. Give its element this ref and a `tabIndex` of -1. */
export function useFocusOnArrival(key?: number) {
  const element = useRef<HTMLElement>(null);
  useEffect(() => element.current?.focus(), [key]);
  return element;
}
