import { Notice } from "./Notice";
import { Progress } from "./Progress";

/** That the server is listening to a file, or why it couldn't. */
export function FileStatus({ of: work }: { of: { variables?: File; isPending: boolean; error: Error | null } }) {
  const name = work.variables?.name;
  if (work.error) {
    return (
      <Notice tone="error">
        <strong>{name}</strong>: {work.error.message}
      </Notice>
    );
  }
  return (
    work.isPending && (
      <div className="card stack tight" role="status">
        <p className="truncate">Listening to {name}</p>
        <Progress label="Listening" />
      </div>
    )
  );
}
