import { type ServiceName, SERVICES, useServicesDown } from "../api/services";
import { Notice } from "../ui/Notice";

const CONSEQUENCES: Record<ServiceName, string> = {
  crawler: "You can search, but not play, open or add recordings.",
  recognizer: "New recordings wait to be analysed, and timelines and Identify's labels are unavailable.",
  onset: "Onsets and slices are unavailable, and results may start playing a little early.",
  similarity: "Similar sounds and descriptors are unavailable.",
  search: "You can't search or browse, but recordings still open and play.",
  annotation: "Your answers can't be saved.",
};

export function ServiceBanner() {
  const down = useServicesDown();
  if (!down.length) return null;
  return (
    <div className="service-banner">
      <Notice tone="warning">
        {down.length === SERVICES.length ? (
          <p>
            <strong>Earmark isn't answering.</strong> This page carries on as soon as it is back.
          </p>
        ) : (
          down.map((name) => (
            <p key={name}>
              <strong>The {name} service is down.</strong> {CONSEQUENCES[name]}
            </p>
          ))
        )}
      </Notice>
    </div>
  );
}
