import { formatPercent } from "../ui/format";
import { Progress } from "../ui/Progress";
import { useUploadFraction } from "./upload";

export function UploadProgress() {
  const fraction = useUploadFraction();
  if (fraction === null) return null;
  return (
    <div className="card stack tight">
      <p>
        <strong>Uploading</strong> <span className="muted figures">{formatPercent(fraction)}. Keep this tab open.</span>
      </p>
      <Progress label="Upload" fraction={fraction} />
    </div>
  );
}
