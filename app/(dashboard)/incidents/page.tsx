import type { ReactNode } from "react";
import { IncidentList } from "@/components/incidents/incident-list";
import { PageHeader } from "@/components/ui";

export default function IncidentsPage(): ReactNode {
  return (
    <>
      <PageHeader title="Incidents" description="One row for each cause. Missing data never resolves one." />
      <IncidentList />
    </>
  );
}
