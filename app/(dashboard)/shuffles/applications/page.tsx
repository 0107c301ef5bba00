"use client";

import type { ReactNode } from "react";
import { ApplicationList } from "@/components/shuffle/application-list";
import { AreaHeader } from "@/components/shuffle/area-header";

export default function ApplicationsPage(): ReactNode {
  return (
    <>
      <AreaHeader page="Applications" />
      <ApplicationList />
    </>
  );
}
