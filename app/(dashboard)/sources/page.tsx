"use client";

import type { ReactNode } from "react";
import { CollectorList } from "@/components/sources/collector-list";
import { LogUpload } from "@/components/sources/log-upload";
import { RejectionList } from "@/components/sources/rejection-list";
import { SetUp } from "@/components/sources/set-up";
import { PageHeader, useMe } from "@/components/ui";

export default function SourcesPage(): ReactNode {
  const { isAdmin } = useMe();
  return (
    <>
      <PageHeader
        title="Sources"
        description="What reports to shufflewatch, whether it still does, and how to add more."
      />
      <CollectorList />
      <RejectionList />
      <SetUp />
      {isAdmin && <LogUpload />}
    </>
  );
}
