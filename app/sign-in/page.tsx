import type { ReactNode } from "react";
import { SignInForm } from "@/components/shell/sign-in-form";
import { StandalonePage } from "@/components/shell/standalone-page";

type Search = Promise<Record<string, string | string[] | undefined>>;

export default async function SignInPage({ searchParams }: { searchParams: Search }): Promise<ReactNode> {
  const { next } = await searchParams;
  return (
    <StandalonePage title="Sign in">
      <SignInForm next={next?.toString()} hasOpenId={false} />
    </StandalonePage>
  );
}
