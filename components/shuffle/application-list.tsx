import type { ReactNode } from "react";
import {
  Ago,
  Badge,
  Card,
  type Column,
  FilterBar,
  FilterSelect,
  formatCount,
  ListTable,
  optionsOf,
  SearchBox,
  useApiList,
  useFilters,
  useScope,
} from "@/components/ui";
import type { Page } from "@/lib/http/list-query";
import { applicationPath } from "@/lib/shared/paths";
import type { ApplicationView } from "@/lib/shuffle/views/application";
import { formatCoverage, formatWritten, isAllVerified, OUTCOME_LOOKS, STATUS_LOOKS } from "./looks";
import { Names } from "./names";
import { NothingListed } from "./nothing-listed";
import { ApplicationName } from "./shuffle-table";

function Outcome(application: ApplicationView): ReactNode {
  const { story, checkEnabled, incomplete } = application;
  if (isAllVerified(application)) return <Badge look={STATUS_LOOKS.verified} />;
  if (story.outcome === "none" && checkEnabled === false) return <Badge look={STATUS_LOOKS.unchecked} />;
  if (story.outcome === "none" && incomplete > 0) return <Badge look={STATUS_LOOKS.incomplete} />;
  return <Badge look={OUTCOME_LOOKS[story.outcome]} />;
}

const COLUMNS: Column<ApplicationView>[] = [
  {
    header: "Application",
    cell: (row) => <ApplicationName appName={row.appName ?? (row.jobId && `Job ${row.jobId}`)} appId={row.appId} />,
  },
  { header: "Cluster", hideOnPhone: true, cell: (row) => <Names text={row.cluster} /> },
  { header: "Outcome", cell: (row) => <Outcome {...row} /> },
  { header: "Shuffles", numeric: true, hideOnPhone: true, cell: (row) => formatCount(row.shuffles) },
  { header: "Written", numeric: true, hideOnPhone: true, cell: formatWritten },
  { header: "Verified", numeric: true, cell: formatCoverage },
  { header: "Last report", cell: (row) => <Ago value={row.lastSeenAt} /> },
];

const CHECK_OPTIONS = [
  { value: "", label: "Check on or off" },
  { value: "off", label: "Check off" },
];

export function ApplicationList(): ReactNode {
  const [filters] = useFilters({ search: "", outcome: "", check: "" });
  const list = useApiList<Page<ApplicationView>>("/shuffles/applications", {
    ...useScope(),
    ...filters,
  });
  return (
    <Card>
      <FilterBar>
        <SearchBox param="search" label="Search by application or job" />
        <FilterSelect param="outcome" label="Outcome" options={optionsOf("Any outcome", OUTCOME_LOOKS)} />
        <FilterSelect param="check" label="Integrity check" options={CHECK_OPTIONS} />
      </FilterBar>
      <ListTable
        label="Applications"
        list={list}
        columns={COLUMNS}
        rowKey={applicationPath}
        rowHref={applicationPath}
        empty={<NothingListed what="applications" isFiltered={Object.values(filters).some(Boolean)} />}
      />
    </Card>
  );
}
