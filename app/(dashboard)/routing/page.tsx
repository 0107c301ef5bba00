"use client";

import type { ReactNode } from "react";
import { InflationChart } from "@/components/routing/inflation-chart";
import { QueryList } from "@/components/routing/query-list";
import { TableList } from "@/components/routing/table-list";
import { PageHeader, Tabs } from "@/components/ui";

export default function RoutingPage(): ReactNode {
  return (
    <>
      <PageHeader title="Routing" description="The segments that Pinot brokers query, beside those that they need." />
      <InflationChart />
      <Tabs
        label="Routing lists"
        tabs={[
          { value: "tables", label: "Tables", content: <TableList /> },
          { value: "queries", label: "Queries", content: <QueryList /> },
        ]}
      />
    </>
  );
}
