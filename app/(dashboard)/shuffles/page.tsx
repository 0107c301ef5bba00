"use client";

import type { ReactNode } from "react";
import { AreaHeader } from "@/components/shuffle/area-header";
import { CoverageChart, StatusStats } from "@/components/shuffle/coverage";
import { STATUS_LOOKS } from "@/components/shuffle/looks";
import { MismatchChart } from "@/components/shuffle/mismatch-chart";
import { NothingListed } from "@/components/shuffle/nothing-listed";
import { ShuffleTable } from "@/components/shuffle/shuffle-table";
import { Card, FilterBar, FilterSelect, optionsOf, SearchBox, useFilters, useScope } from "@/components/ui";

export default function ShufflesPage(): ReactNode {
  const scope = useScope();
  const [filters] = useFilters({ search: "", status: "" });
  return (
    <>
      <AreaHeader page="Shuffles" />
      <StatusStats />
      <div className="grid gap-4 lg:grid-cols-2">
        <MismatchChart />
        <CoverageChart />
      </div>
      <Card>
        <FilterBar>
          <SearchBox param="search" label="Search by application or job" />
          <FilterSelect param="status" label="Status" options={optionsOf("Any status", STATUS_LOOKS)} />
        </FilterBar>
        <ShuffleTable
          params={{ ...scope, ...filters }}
          empty={<NothingListed what="shuffles" isFiltered={Object.values(filters).some(Boolean)} />}
        />
      </Card>
    </>
  );
}
