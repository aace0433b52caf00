import { useState } from "react";
import { OnsetBar } from "../onsets/OnsetBar";
import { OnsetMarks } from "../onsets/OnsetMarks";
import { type Onsets, useFileOnsets } from "../onsets/useOnsets";
import { playFrom } from "../player/player";
import { Playhead } from "../player/Playhead";
import { placeIn, type Span, timeAtPointer, wholeSpan } from "../player/spans";
import { useLocalTrack } from "../player/useLocalTrack";
import { TimeAxis } from "../timeline/TimeAxis";
import { ErrorNotice } from "../ui/Notice";
import { Progress } from "../ui/Progress";

function OnsetStrip({ file, durationS, onsets }: { file: File; durationS: number; onsets: Onsets }) {
  const track = useLocalTrack(file, durationS);
  const [slice, setSlice] = useState<Span>();
  const view = wholeSpan(durationS);
  return (
    <>
      <div>
        <div className="onset-strip" onClick={(click) => playFrom(track, timeAtPointer(view, click))}>
          {slice && <span className="highlight-band" style={placeIn(view, slice)} />}
          <OnsetMarks onsets={onsets.list} view={view} />
          <Playhead track={track} view={view} />
        </div>
        <TimeAxis view={view} />
      </div>
      <OnsetBar onsets={onsets} track={track} view={view} chosen={slice} onChoose={setSlice} />
    </>
  );
}

export function FileOnsets({ file }: { file: File }) {
  const onsets = useFileOnsets(file);
  return (
    <section className="card stack tight">
      <h2>Where its sounds begin</h2>
      {onsets.isWaiting && <Progress label="Finding onsets" />}
      <ErrorNotice error={onsets.error} />
      {onsets.list && <OnsetStrip file={file} durationS={onsets.list.duration_s} onsets={onsets} />}
    </section>
  );
}
