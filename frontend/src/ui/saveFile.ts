// Some browsers read the file only once the user has chosen where to put it.
const KEEP_MS = 60_000;

/** Has the browser download what is at a URL of this server, or a blob. */
export function saveFile(content: string | Blob, name = "") {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  if (href !== content) setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
