/** The examples of a query, as its URL names them: a recording, a stretch of one, or a file. */
import type { Example, FileExample } from "../api/types";
import type { Span } from "../player/spans";

const FILE_PREFIX = "file_";

// The server stores no query file, so what it measured stays in this tab, where it outlasts a reload. The audio can't.
const files = new Map<string, FileExample & { file?: File }>();

export function keepFileExample(file: File, example: FileExample): string {
  const name = FILE_PREFIX + Date.now().toString(36);
  files.set(name, { ...example, file });
  try {
    sessionStorage.setItem(name, JSON.stringify(example));
  } catch {
    // With the storage full, the query still works until the page is reloaded.
  }
  return name;
}

export const isFile = (name: string) => name.startsWith(FILE_PREFIX);

/** Null where the link was made in another tab. */
export const fileExample = (name: string): (FileExample & { file?: File }) | null =>
  files.get(name) ?? (JSON.parse(sessionStorage.getItem(name) ?? "null") as FileExample | null);

export const isLost = (name: string) => isFile(name) && !fileExample(name);

/** The reverse of `exampleName`. A stretch that makes no sense is ignored. */
export function recordingExample(name: string): { id: string; span?: Span } {
  const [id = "", ...times] = name.split("_");
  const [start_s = NaN, end_s = NaN] = times.map(Number);
  return { id, span: start_s >= 0 && start_s < end_s ? { start_s, end_s } : undefined };
}

export function toApiExample(name: string): Example {
  if (isFile(name)) return { sound: fileExample(name)?.sound };
  const { id, span } = recordingExample(name);
  return { recording_id: id, ...span };
}
