import { Plus, X } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { hasStatus } from "../api/client";
import { useRecording } from "../api/library";
import { PlayButton } from "../player/PlayButton";
import { recordingTrack } from "../player/player";
import { useLocalTrack } from "../player/useLocalTrack";
import { Dialog } from "../ui/Dialog";
import { formatDuration, formatSpan } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { recordingLink } from "../ui/links";
import { Warnings } from "../ui/Notice";
import { fileExample, isFile, recordingExample } from "./examples";
import { type Side, useSimilarState } from "./similarState";
import { SoundPicker } from "./SoundPicker";
import { SoundRow } from "./SoundRow";

const SIDE_NAMES: Record<Side, string> = { like: "Like", unlike: "Unlike" };

function PlayFile({ file, durationS }: { file: File; durationS: number }) {
  return <PlayButton track={useLocalTrack(file, durationS)} />;
}

function FileRow({ name }: { name: string }) {
  const example = fileExample(name);
  if (!example) return <SoundRow name="A file from another tab" detail="Left out" />;
  return (
    <SoundRow name={example.source} detail={`${formatDuration(example.duration_s)} · your file, not stored`}>
      {example.file && <PlayFile file={example.file} durationS={example.duration_s} />}
    </SoundRow>
  );
}

function StoredRow({ name }: { name: string }) {
  const { id, span } = recordingExample(name);
  const { data, error } = useRecording(id);
  const problem = hasStatus(error, 404, 422) ? "Not in the library" : "Couldn't be loaded";
  if (!data) return <SoundRow name="A recording" detail={error ? problem : "Loading…"} />;
  return (
    <SoundRow
      name={<Link href={recordingLink(id, span)}>{data.title}</Link>}
      detail={span ? formatSpan(span) : formatDuration(data.duration_s)}
    >
      <PlayButton track={recordingTrack(data)} span={span} />
    </SoundRow>
  );
}

export function ExampleList() {
  const { state, addExample, removeExample } = useSimilarState();
  const [addingTo, setAddingTo] = useState<Side | null>(null);
  function add(side: Side, name: string) {
    setAddingTo(null);
    addExample(side, name);
  }
  const warnings = [...state.like, ...state.unlike].filter(isFile).flatMap((name) => fileExample(name)?.warnings ?? []);
  return (
    <div className="stack tight">
      <div className="example-sides">
        {(["like", "unlike"] as const).map((side) => (
          <div key={side} className={`examples ${side}`} role="group" aria-label={SIDE_NAMES[side]}>
            <span className="muted small">{SIDE_NAMES[side]}</span>
            <div className="row">
              {state[side].map((name) => (
                <div key={name} className="example">
                  {isFile(name) ? <FileRow name={name} /> : <StoredRow name={name} />}
                  <IconButton icon={X} label="Remove this example" onClick={() => removeExample(side, name)} />
                </div>
              ))}
              <IconButton
                className="add-example"
                icon={Plus}
                label={`Add a sound to be ${side}`}
                onClick={() => setAddingTo(side)}
              />
            </div>
          </div>
        ))}
      </div>
      <Warnings warnings={warnings} />
      {addingTo && (
        <Dialog title={`Find sounds ${addingTo} this`} onClose={() => setAddingTo(null)}>
          <SoundPicker onExample={(name) => add(addingTo, name)} />
        </Dialog>
      )}
    </div>
  );
}
