import { ChevronLeft, ChevronRight } from "lucide-react";
import { IconButton } from "../ui/IconButton";

export function MomentStepper({
  index,
  count,
  onStep,
}: {
  index: number;
  count: number;
  onStep: (by: number) => void;
}) {
  if (count < 2) return null;
  // The ends stay enabled, because a button that is disabled under the keyboard drops its focus.
  return (
    <span className="moment-stepper">
      <IconButton icon={ChevronLeft} label="Previous moment" aria-disabled={index === 0} onClick={() => onStep(-1)} />
      {index + 1} of {count}
      <IconButton
        icon={ChevronRight}
        label="Next moment"
        aria-disabled={index === count - 1}
        onClick={() => onStep(1)}
      />
    </span>
  );
}
