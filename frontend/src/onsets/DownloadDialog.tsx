import { useMutation } from "@tanstack/react-query";
import { Download, LoaderCircle } from "lucide-react";
import { useState } from "react";
import type { OnsetFormat } from "../api/types";
import type { Span } from "../player/spans";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { formatSpan } from "../ui/format";
import { ErrorNotice } from "../ui/Notice";
import type { Onsets } from "./useOnsets";

type Kind = OnsetFormat | "slices";

const KINDS: Record<Kind, [name: string, hint: string]> = {
  slices: ["Slices", "A zip of WAV files, cut just before each onset"],
  times: ["Plain times", "Seconds, one onset a line"],
  audacity: ["Audacity labels", "For File › Import › Labels"],
  jams: ["JAMS", "JSON annotations, with each onset's strength"],
  clicks: ["Click track", "A WAV file with a click at each onset"],
};

export function DownloadDialog({ onsets, chosen, onClose }: { onsets: Onsets; chosen?: Span; onClose: () => void }) {
  const [part, setPart] = useState<"whole" | "chosen">("whole");
  const span = part === "chosen" ? chosen : undefined;
  const save = useMutation({
    mutationFn: async (kind: Kind) => (kind === "slices" ? onsets.saveSlices?.(span) : await onsets.save(kind, span)),
    meta: { showsOwnError: true },
  });
  const kinds = (Object.keys(KINDS) as Kind[]).filter((kind) => kind !== "slices" || onsets.saveSlices);
  return (
    <Dialog title="Download onsets" onClose={onClose}>
      {chosen && onsets.saveSlices && (
        <Choice
          label="Part"
          options={{ whole: "Whole recording", chosen: `Selection, ${formatSpan(chosen)}` }}
          value={part}
          onChange={setPart}
        />
      )}
      <div className="downloads">
        {kinds.map((kind) => (
          <button key={kind} onClick={() => save.mutate(kind)}>
            <span className="grow">
              <strong>{KINDS[kind][0]}</strong> <span className="muted small">{KINDS[kind][1]}</span>
            </span>
            {save.isPending && save.variables === kind ? <LoaderCircle className="spinning" /> : <Download />}
          </button>
        ))}
      </div>
      <ErrorNotice error={save.error} />
    </Dialog>
  );
}
