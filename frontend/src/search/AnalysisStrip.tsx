import { LoaderCircle } from "lucide-react";
import { Link } from "wouter";
import { useLibrary } from "../api/library";
import { useHasRole } from "../api/session";
import { formatCount } from "../ui/format";

export function AnalysisStrip() {
  const analysing = useLibrary().data?.analysing;
  const isCurator = useHasRole("curator");
  if (!analysing) return null;
  return (
    <div className="notice info">
      <LoaderCircle className="spinning" />
      <p>
        Listening to {formatCount(analysing, "recording")}. Each appears here as soon as it is analysed.{" "}
        {isCurator && <Link href="/activity">See progress</Link>}
      </p>
    </div>
  );
}
