import type { ReactNode } from "react";
import { SignInForm } from "@/components/shell/sign-in-form";
import { StandalonePage } from "@/components/shell/standalone-page";
import { Notice } from "@/components/ui/status";
import type { SignInProblem } from "@/lib/auth/oidc";

type Search = Promise<Record<string, string | string[] | undefined>>;

const PROBLEMS: Record<SignInProblem, string> = {
  provider: "Your sign-in provider refused or did not answer. The server's log has the cause.",
  expired: "That sign-in took too long, or began at an address other than the server's public URL. Try again.",
  no_role: "Your account has no role here. Ask an admin to give it one.",
};

export default async function SignInPage({ searchParams }: { searchParams: Search }): Promise<ReactNode> {
  const { next, problem } = await searchParams;
  const explanation = Object.entries(PROBLEMS).find(([name]) => name === problem)?.[1];
  return (
    <StandalonePage title="Sign in">
      {explanation && <Notice tone="broken">{explanation}</Notice>}
      <SignInForm next={next?.toString()} hasOpenId={Boolean(process.env.SHUFFLEWATCH_OIDC_ISSUER?.trim())} />
    </StandalonePage>
  );
}
