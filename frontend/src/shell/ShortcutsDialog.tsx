import { Dialog } from "../ui/Dialog";

const SHORTCUTS: [keys: string[], effect: string][] = [
  [["/"], "Search"],
  [["j", "↓"], "Next result or event"],
  [["k", "↑"], "Previous result or event"],
  [["←", "→"], "Other moments, or skip in a recording"],
  [["Space"], "Play or pause"],
  [["y"], "Correct"],
  [["n"], "Incorrect"],
  [["r"], "Re-rank with your answers"],
  [["Enter"], "Open the recording"],
  [["+", "-"], "Zoom a recording"],
  [["?"], "Show this list"],
];

export default function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="shortcuts">
        {SHORTCUTS.map(([keys, effect]) => (
          <div key={effect}>
            <dt className="row">
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
