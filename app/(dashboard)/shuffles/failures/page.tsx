"use client";

import type { ReactNode } from "react";
import { AreaHeader } from "@/components/shuffle/area-header";
import { FailureList } from "@/components/shuffle/failure-list";

export default function FailuresPage(): ReactNode {
  return (
    <>
      <AreaHeader page="Failures" />
      <FailureList />
    </>
  );
}
