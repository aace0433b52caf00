import type { Span } from "../player/spans";

export function withQuery(path: string, values: Record<string, string | number | null | undefined>): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (value != null && value !== "") query.set(name, String(value));
  }
  return query.size ? `${path}?${query}` : path;
}

export const searchLink = (text: string) => withQuery("/", { q: text });

export const recordingLink = (id: string, moment?: Span, classId?: string | null) =>
  withQuery(`/recordings/${encodeURIComponent(id)}`, { start: moment?.start_s, end: moment?.end_s, class: classId });

/** A number from a URL, which anyone may have edited. */
export function readNumber(query: URLSearchParams, name: string): number | undefined {
  const value = Number(query.get(name) || NaN);
  return Number.isFinite(value) && value >= 0 ? value : undefined;
}
