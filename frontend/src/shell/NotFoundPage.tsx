import { VolumeX } from "lucide-react";
import { Link } from "wouter";
import { EmptyState } from "../ui/EmptyState";
import { usePageTitle } from "../ui/PageHeading";

export function DeadEnd({ title, children }: { title: string; children: string }) {
  usePageTitle(title);
  const back = (
    <Link className="button primary" href="/">
      Back to search
    </Link>
  );
  return (
    <EmptyState icon={VolumeX} title={title} level={1} action={back}>
      {children}
    </EmptyState>
  );
}

export function NotFoundPage() {
  return <DeadEnd title="Nothing to hear here">There is no page at this address.</DeadEnd>;
}
