import "./slider.css";

import { useState } from "react";
import { Label, Slider, SliderOutput, SliderThumb, SliderTrack } from "react-aria-components";

interface Props {
  label: string;
  hint?: string;
  percent: number;
  isDisabled?: boolean;
  /** Called on release, since each value costs the server a query. */
  onChange: (percent: number) => void;
}

export function PercentSlider({ label, hint, percent, isDisabled, onChange }: Props) {
  const [dragged, setDragged] = useState<number | null>(null);
  const shown = dragged ?? percent;
  function release(value: number) {
    setDragged(null);
    onChange(value);
  }
  return (
    <Slider className="slider small" isDisabled={isDisabled} value={shown} onChange={setDragged} onChangeEnd={release}>
      <Label title={hint}>{label}</Label>
      <SliderOutput className="muted figures" />
      <SliderTrack className="slider-track">
        <span className="bar">
          <span style={{ width: `${shown}%` }} />
        </span>
        <SliderThumb className="slider-thumb" />
      </SliderTrack>
    </Slider>
  );
}
