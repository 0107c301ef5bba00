import type { ReactNode } from "react";
import { AppLink } from "@/components/ui";

export function RunbookLink({ code }: { code: string }): ReactNode {
  return <AppLink href={`/runbook/shuffle#${code}`}>What to do</AppLink>;
}
