import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import { nextCut, snap } from "../onsets/cuts";
import { playFrom, positionS, type Track } from "../player/player";
import { clamp, lengthS, type Span, timeAtPointer, toMilliseconds } from "../player/spans";
import { useShortcuts } from "../ui/useShortcuts";

export type Edge = keyof Span;

const OTHER_EDGE = { start_s: "end_s", end_s: "start_s" } as const;
const ARROWS: Record<string, 1 | -1> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
// A pointer that moves less than this has clicked.
const DRAG_PX = 5;
const SHORTEST_S = 0.02;
const SNAP_SHARE_OF_VIEW = 0.025;
const NUDGE_SHARE_OF_VIEW = 0.01;

const between = (aS: number, bS: number): Span => ({ start_s: Math.min(aS, bS), end_s: Math.max(aS, bS) });

/**
 * Selecting a stretch by pointer or keys, with edges that snap to `cutsS`. `onSelect` hears of it on release, because
 * browsers limit how often the URL may change.
 */
export function useSelection(
  track: Track,
  view: Span,
  cutsS: number[],
  chosen: Span | undefined,
  onSelect: (span: Span, isAdjustment: boolean) => void,
) {
  const [draft, setDraft] = useState<Span>();
  const drag = useRef<{ anchorS: number; fromPx: number; isAdjustment: boolean; span?: Span }>(null);
  const span = draft ?? chosen;
  const snapped = (timeS: number) => snap(cutsS, timeS, lengthS(view) * SNAP_SHARE_OF_VIEW);

  function commit(next: Span | undefined, isAdjustment = false) {
    setDraft(undefined);
    drag.current = null;
    if (next && lengthS(next) >= SHORTEST_S) onSelect(next, isAdjustment);
  }

  const pointerProps = {
    onPointerDown(event: PointerEvent<HTMLElement>) {
      if (event.button !== 0) return;
      const edge = (event.target as HTMLElement).dataset.edge as Edge | undefined;
      const anchorS = edge && chosen ? chosen[OTHER_EDGE[edge]] : snapped(timeAtPointer(view, event));
      drag.current = { anchorS, fromPx: event.clientX, isAdjustment: edge !== undefined };
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent<HTMLElement>) {
      if (!drag.current || (!drag.current.span && Math.abs(event.clientX - drag.current.fromPx) < DRAG_PX)) return;
      drag.current.span = between(drag.current.anchorS, snapped(timeAtPointer(view, event)));
      setDraft(drag.current.span);
    },
    onPointerUp(event: PointerEvent<HTMLElement>) {
      if (drag.current && !drag.current.span) playFrom(track, timeAtPointer(view, event));
      commit(drag.current?.span, drag.current?.isAdjustment);
    },
    onPointerCancel: () => commit(undefined),
  };

  /** Arrows move an edge to the next onset, or with Shift by a small step. */
  const keyPropsOf = (edge: Edge) => ({
    onKeyDown(event: KeyboardEvent) {
      const direction = ARROWS[event.key];
      if (!direction || !span) return;
      event.preventDefault();
      const nudgedS = toMilliseconds(span[edge] + direction * lengthS(view) * NUDGE_SHARE_OF_VIEW);
      const wantedS = (event.shiftKey ? undefined : nextCut(cutsS, span[edge], direction)) ?? nudgedS;
      const next = { ...span, [edge]: clamp(wantedS, view.start_s, view.end_s) };
      if (lengthS(next) >= SHORTEST_S) setDraft(next);
    },
    onKeyUp: () => commit(draft, true),
  });

  function markAtPlayhead(edge: Edge) {
    const timeS = positionS(track);
    if (timeS === null) return;
    const marked = [chosen, view].map((around) => around && { ...around, [edge]: snapped(timeS) });
    commit(marked.find((each) => each && lengthS(each) >= SHORTEST_S));
  }
  useShortcuts({ i: () => markAtPlayhead("start_s"), o: () => markAtPlayhead("end_s") });

  const atShare = (share: number) => snapped(view.start_s + share * lengthS(view));
  return { span, pointerProps, keyPropsOf, selectMiddle: () => commit(between(atShare(1 / 3), atShare(2 / 3))) };
}

export type Selection = ReturnType<typeof useSelection>;
