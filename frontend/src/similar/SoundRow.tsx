import type { ReactNode } from "react";

/** A sound in one line. `children` is its play button. */
export function SoundRow({ name, detail, children }: { name: ReactNode; detail: string; children?: ReactNode }) {
  return (
    <div className="sound-row row nowrap">
      {children}
      <div className="grow">
        <p className="truncate">
          <strong>{name}</strong>
        </p>
        <p className="muted small figures truncate">{detail}</p>
      </div>
    </div>
  );
}
