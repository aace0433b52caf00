import createClient from "openapi-fetch";
import type { paths } from "./schema";

export const api = createClient<paths>();

/** The status of a request that got no answer at all. */
export const UNREACHABLE = 0;
const GATEWAY_STATUSES = [502, 503, 504];

export class ApiError extends Error {
  constructor(
    readonly status: number,
    body?: unknown,
  ) {
    super(messageFor(status, body));
  }
}

function messageFor(status: number, body: unknown): string {
  const detail = body && typeof body === "object" && "detail" in body ? body.detail : null;
  if (typeof detail === "string") return detail;
  if (Array.isArray(detail)) return detail.map((problem: { msg: string }) => problem.msg).join(" ");
  if (status === UNREACHABLE) return "The server isn't answering. Is Earmark still running?";
  if (GATEWAY_STATUSES.includes(status)) return "The service behind this isn't answering just now.";
  if (status === 413) return "That is more than this server accepts at once.";
  return `The server answered with error ${status}.`;
}

export const hasStatus = (error: unknown, ...statuses: number[]) =>
  error instanceof ApiError && statuses.includes(error.status);

export const isServiceDown = (error: unknown) => hasStatus(error, ...GATEWAY_STATUSES);

/** The body of a good answer. Anything else throws an `ApiError` whose message can be shown as it is. */
export async function unwrap<Body>(request: Promise<{ data?: Body; error?: unknown; response: Response }>) {
  const { data, error, response } = await request.catch((failure: unknown) => {
    throw failure instanceof TypeError ? new ApiError(UNREACHABLE) : failure;
  });
  if (!response.ok) throw new ApiError(response.status, error);
  return data as Body;
}
