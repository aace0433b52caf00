import { useMutation } from "@tanstack/react-query";
import { FileDrop } from "../add/FileDrop";
import { Recorder } from "../add/Recorder";
import { sendFiles } from "../api/sendFiles";
import type { Recognition } from "../api/types";
import { Notice } from "../ui/Notice";
import { PageHeading } from "../ui/PageHeading";
import { Progress } from "../ui/Progress";
import { Findings } from "./Findings";

const LABEL_COUNT = 8;

export default function IdentifyPage() {
  const recognize = useMutation({
    mutationFn: (file: File) => sendFiles<Recognition>(`/api/v1/recognize?top=${LABEL_COUNT}`, "file", [file]),
    meta: { showsOwnError: true },
  });
  const file = recognize.variables;
  return (
    <div className="stack narrow">
      <PageHeading title="What is this sound?">Earmark listens once and tells you. Nothing is stored.</PageHeading>
      {recognize.isPending && (
        <div className="card stack tight" role="status">
          <p className="truncate">Listening to {file?.name}</p>
          <Progress label="Listening" />
        </div>
      )}
      {recognize.error && (
        <Notice tone="error">
          <strong>{file?.name}</strong>: {recognize.error.message}
        </Notice>
      )}
      {recognize.isSuccess && <Findings file={recognize.variables} recognition={recognize.data} />}
      <FileDrop
        title={file ? "Drop another sound here" : "Drop a sound here"}
        onFiles={([first]) => recognize.mutate(first)}
      />
      <Recorder stopText="Stop and identify" onRecorded={recognize.mutate}>
        Hearing it right now? A few seconds are enough.
      </Recorder>
    </div>
  );
}
