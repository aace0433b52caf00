import { useMutation } from "@tanstack/react-query";
import { Mic, Square } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { stop } from "../player/player";
import { formatTime } from "../ui/format";
import { ErrorNotice } from "../ui/Notice";
import { startTake, type Take } from "./microphone";

const METER_INTERVAL_MS = 80;
const METER_BARS = 28;

function LevelMeter({ take }: { take: Take }) {
  const [meter, setMeter] = useState({ elapsedS: 0, levels: Array<number>(METER_BARS).fill(0) });
  useEffect(() => {
    const startMs = performance.now();
    const timer = setInterval(() => {
      const [level, elapsedS] = [take.level(), (performance.now() - startMs) / 1000];
      setMeter(({ levels }) => ({ elapsedS, levels: [...levels.slice(1), level] }));
    }, METER_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [take]);
  return (
    <div className="row nowrap">
      <span className="figures" role="timer">
        {formatTime(meter.elapsedS)}
      </span>
      <div className="level-meter grow">
        {meter.levels.map((level, bar) => (
          <span key={bar} style={{ height: `${Math.sqrt(Math.min(1, level)) * 100}%` }} />
        ))}
      </div>
    </div>
  );
}

interface Props {
  /** What stopping does, such as "Stop and add". */
  stopText: string;
  onRecorded: (file: File) => void;
  children: string;
}

export function Recorder({ stopText, onRecorded, children }: Props) {
  const [take, setTake] = useState<Take | null>(null);
  const card = useRef<HTMLElement>(null);
  const start = useMutation({
    mutationFn: startTake,
    onMutate: () => stop(),
    // The user may have left the page before allowing the microphone.
    onSuccess: (started) => (card.current ? setTake(started) : started.discard()),
    meta: { showsOwnError: true },
  });
  useEffect(() => take?.discard, [take]);

  function finish() {
    void take?.finish().then(onRecorded);
    setTake(null);
  }
  return (
    <section className="card stack tight" ref={card}>
      <h2>Record</h2>
      {take ? <LevelMeter take={take} /> : <p className="muted small">{children}</p>}
      <ErrorNotice error={start.error} />
      <div className="row">
        <button
          className={`button ${take ? "primary" : ""}`}
          onClick={() => (take ? finish() : start.isPending || start.mutate())}
        >
          {take ? <Square /> : <Mic />} {take ? stopText : "Start recording"}
        </button>
        {take && (
          <button className="button" onClick={() => setTake(null)}>
            Discard
          </button>
        )}
      </div>
    </section>
  );
}
