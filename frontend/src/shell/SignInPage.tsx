import { useMutation } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import { PageHeading } from "../ui/PageHeading";
import { TextForm } from "../ui/TextForm";

/** The token itself, whether it was pasted alone or inside a sign-in link. */
function tokenIn(pasted: string): string {
  return /[?&#]token=([^&#\s]+)/.exec(pasted)?.[1] ?? pasted;
}

export function SignInPage() {
  const signIn = useMutation({
    mutationFn: (pasted: string) => unwrap(api.POST("/api/v1/session", { body: { token: tokenIn(pasted) } })),
    // Reloading drops everything that was cached for whoever was signed in before.
    onSuccess: () => location.reload(),
    meta: { showsOwnError: true },
  });
  return (
    <main className="page sign-in stack">
      <img src="/icon.svg" alt="Earmark" width={52} height={52} />
      <PageHeading title="This library is private">
        Open the sign-in link that <code>earmark serve</code> printed when it started, or ask the library's owner for a
        token.
      </PageHeading>
      <div className="card stack tight">
        <TextForm label="Token or sign-in link" action="Sign in" mutation={signIn} />
      </div>
      <p className="muted small">
        Lost the link? <code>earmark token --role owner</code> prints a new token.
      </p>
    </main>
  );
}
