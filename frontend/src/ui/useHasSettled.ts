import { useEffect, useState } from "react";

/** Whether the value has stayed the same for `delayMs`. `settledAtFirst` needs no wait. */
export function useHasSettled(value: string, delayMs: number, settledAtFirst?: string): boolean {
  const [settled, setSettled] = useState(settledAtFirst);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled === value;
}
