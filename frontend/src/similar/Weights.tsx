import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import type { Aspects } from "../api/types";
import { PercentSlider } from "../ui/PercentSlider";
import { ASPECTS, listWeights, nameOfWeights, readListedWeights, toPercents } from "./aspects";
import { DEFAULT_WEIGHTS, useSimilarState } from "./similarState";

/** Presets, and a slider for each aspect. `used` is what the server made of the weights in the URL. */
export function Weights({ used }: { used?: Aspects }) {
  const { state, adjust } = useSimilarState();
  const { data: presets = [] } = useQuery({
    queryKey: ["presets"],
    queryFn: () => unwrap(api.GET("/api/v1/similar/presets")),
    staleTime: Infinity,
  });
  const preset = presets.find(({ name }) => name === state.weights);
  // Weights that the server refuses leave the sliders at the default, from where they can be mended.
  const shares = preset?.aspects ?? used ?? presets[0]?.aspects;
  const percents = readListedWeights(state.weights) ?? toPercents(shares);
  return (
    <div className="stack tight" role="group" aria-label="What counts">
      <div className="row presets">
        <span className="muted small">What counts</span>
        {presets.map(({ name }) => (
          <button
            key={name}
            type="button"
            className="chip"
            aria-current={name === state.weights}
            onClick={() => adjust({ weights: name === DEFAULT_WEIGHTS ? undefined : name })}
          >
            {nameOfWeights(name)}
          </button>
        ))}
        {presets.length > 0 && !preset && <span className="chip accent">Your own</span>}
      </div>
      <div className="by-aspect">
        {ASPECTS.map(({ aspect, name, hint }) => (
          <PercentSlider
            key={aspect}
            label={name}
            hint={hint}
            isDisabled={!shares}
            percent={percents[aspect]}
            onChange={(percent) => adjust({ weights: listWeights({ ...percents, [aspect]: percent }) })}
          />
        ))}
      </div>
    </div>
  );
}
