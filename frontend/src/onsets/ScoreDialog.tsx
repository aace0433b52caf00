import { useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { useState } from "react";
import { Button, FileTrigger } from "react-aria-components";
import { fileKey } from "../api/sendFiles";
import { Dialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { formatCount } from "../ui/format";
import { ErrorNotice } from "../ui/Notice";
import { Progress } from "../ui/Progress";
import type { Onsets } from "./useOnsets";

const WINDOWS_MS = [10, 25, 50, 70, 100];
const DEFAULT_WINDOW_MS = 50;

/** It stays mounted when closed, so that the same reference can be tried at another sensitivity. */
export function ScoreDialog({ onsets, isOpen, onClose }: { onsets: Onsets; isOpen: boolean; onClose: () => void }) {
  const [reference, setReference] = useState<File>();
  const [windowMs, setWindowMs] = useState(DEFAULT_WINDOW_MS);
  const scoring = useQuery({
    queryKey: ["onset-score", onsets.key, reference && fileKey(reference), windowMs],
    queryFn: () => onsets.score(reference!, windowMs / 1000),
    enabled: isOpen && reference !== undefined,
    staleTime: Infinity,
  });
  if (!isOpen) return null;
  const score = scoring.data;
  return (
    <Dialog title="Score the onsets" onClose={onClose}>
      <p className="muted small">
        Compare them with your own annotations: plain times, Audacity labels, a table or JAMS. The file is not stored.
      </p>
      <div className="inline-form">
        <FileTrigger onSelect={(files) => files?.[0] && setReference(files[0])}>
          <Button className="button primary">
            <FileText /> Choose a reference
          </Button>
        </FileTrigger>
        <label className="field">
          Tolerance
          <select className="input" value={windowMs} onChange={(event) => setWindowMs(Number(event.target.value))}>
            {WINDOWS_MS.map((value) => (
              <option key={value} value={value}>
                ±{value} ms
              </option>
            ))}
          </select>
        </label>
      </div>
      {scoring.isLoading && <Progress label="Scoring" />}
      <ErrorNotice error={scoring.error} />
      {score && (
        <div className="figures" role="status">
          <Facts
            facts={{
              Reference: `${reference?.name}, ${formatCount(score.references, "onset")}`,
              Matched: `${score.matches} of ${score.detections} detected`,
              Precision: score.precision.toFixed(3),
              Recall: score.recall.toFixed(3),
              "F-measure": score.f_measure.toFixed(3),
            }}
          />
        </div>
      )}
    </Dialog>
  );
}
