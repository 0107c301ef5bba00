"use client";

import type { ReactNode } from "react";
import { Card, FailedState, PageHeader } from "@/components/ui";

export default function PageError({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  return (
    <>
      <PageHeader title="This page could not be shown" />
      <Card>
        <FailedState error={error} onRetry={reset} />
      </Card>
    </>
  );
}
