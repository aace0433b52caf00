import { useState } from "react";

/** What is typed but not yet submitted. It is dropped when the submitted text changes, as it does on going back. */
export function useDraft(submitted: string) {
  const [draft, setDraft] = useState({ over: submitted, text: submitted });
  if (draft.over !== submitted) setDraft({ over: submitted, text: submitted });
  return [draft.text, (text: string) => setDraft({ over: submitted, text })] as const;
}
