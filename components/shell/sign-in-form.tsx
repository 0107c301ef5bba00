"use client";

import { useEffect, type ReactNode } from "react";
import { Button, buttonClass, ErrorNotice, TextField, useApiMutation, withParams } from "@/components/ui";
import { localPath } from "./local-path";

interface SignInFormProps {
  /** Where to go afterwards, as the URL gave it. */
  next: string | undefined;
  hasOpenId: boolean;
}

export function SignInForm({ next, hasOpenId }: SignInFormProps): ReactNode {
  const destination = localPath(next);
  const { mutate, isPending, isSuccess, error } = useApiMutation((token: string) => ({
    path: "/session",
    body: { token },
  }));

  // The printed link carries its token in the fragment, which reaches no server log. Take it out of the history too.
  useEffect(() => {
    function signInFromLink(): void {
      const token = new URLSearchParams(window.location.hash.slice(1)).get("token");
      if (!token) return;
      window.history.replaceState(null, "", window.location.pathname + window.location.search);
      mutate(token);
    }
    signInFromLink();
    window.addEventListener("hashchange", signInFromLink);
    return () => window.removeEventListener("hashchange", signInFromLink);
  }, [mutate]);

  useEffect(() => {
    // A redirect to this page brings the link's anchor along in the fragment.
    if (isSuccess) window.location.replace(destination + window.location.hash);
  }, [isSuccess, destination]);

  return (
    <form
      method="post"
      className="grid gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        mutate(String(new FormData(event.currentTarget).get("token")).trim());
      }}
    >
      {hasOpenId && (
        <>
          <a
            href={withParams("/api/v1/session/oidc", { next: destination })}
            className={buttonClass({ variant: "primary" })}
          >
            Continue with single sign-on
          </a>
          <p className="text-center text-xs text-muted">or</p>
        </>
      )}
      <TextField
        label="Token"
        name="token"
        type="password"
        autoComplete="current-password"
        required
        hint="Open the link that the server printed when it started, or paste a token that an admin made under Settings."
      />
      <ErrorNotice error={error} />
      <Button type="submit" variant={hasOpenId ? "secondary" : "primary"} busy={isPending || isSuccess}>
        Sign in
      </Button>
    </form>
  );
}
