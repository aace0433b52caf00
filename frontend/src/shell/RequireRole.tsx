import type { ReactNode } from "react";
import { useHasRole } from "../api/session";
import type { Role } from "../api/types";
import { DeadEnd } from "./NotFoundPage";

export function RequireRole({ role, children }: { role: Role; children: ReactNode }) {
  if (useHasRole(role)) return children;
  return <DeadEnd title={`This page is for ${role}s`}>The library's owner can give you a token for that role.</DeadEnd>;
}
