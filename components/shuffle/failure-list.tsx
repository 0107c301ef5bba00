import { X } from "lucide-react";
import type { ReactNode } from "react";
import {
  Ago,
  Badge,
  Button,
  ButtonLink,
  Card,
  type Column,
  EmptyState,
  FilterBar,
  FilterSelect,
  ListTable,
  optionsOf,
  SearchBox,
  Tag,
  useApiList,
  useFilters,
  useScope,
} from "@/components/ui";
import type { FailureView } from "@/lib/shuffle/views/failure";
import { failureHref, type FailurePage } from "./failure-cards";
import { KIND_LOOKS, OUTCOME_LOOKS } from "./looks";
import { Names } from "./names";
import { ApplicationName } from "./shuffle-table";

function State({ kind, isSuspect, repairedBy, evidence }: FailureView): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1">
      <Badge look={isSuspect ? OUTCOME_LOOKS.suspect : KIND_LOOKS[kind]} />
      {repairedBy !== null && <Tag>Read again cleanly</Tag>}
      {evidence === "log" && <Tag>From a log</Tag>}
    </span>
  );
}

const COLUMNS: Column<FailureView>[] = [
  { header: "Failure", cell: (row) => row.message },
  { header: "State", cell: (row) => <State {...row} /> },
  { header: "Application", cell: (row) => <ApplicationName {...row} /> },
  {
    header: "Host or worker",
    hideOnPhone: true,
    cell: (row) => <Names text={[...row.hosts, ...row.workers].join(", ")} />,
  },
  { header: "Seen", cell: (row) => <Ago value={row.time} /> },
];

const PINNED = { host: "Host", worker: "Worker", task: "Task", appId: "Application" } as const;

export function FailureList(): ReactNode {
  const [filters, setFilters] = useFilters({ search: "", kind: "", host: "", worker: "", task: "", appId: "" });
  const list = useApiList<FailurePage>("/shuffles/failures", { ...useScope(), ...filters });
  const pinned = (Object.keys(PINNED) as (keyof typeof PINNED)[]).filter((name) => filters[name]);
  return (
    <Card>
      <FilterBar>
        <SearchBox param="search" label="Search by application, host or worker" />
        <FilterSelect param="kind" label="Kind" options={optionsOf("Any kind", KIND_LOOKS)} />
        {pinned.map((name) => (
          <span key={name} className="inline-flex min-w-0 items-center gap-1 wrap-anywhere">
            <Tag>
              {PINNED[name]}: {filters[name]}
            </Tag>
            <Button
              small
              variant="quiet"
              icon={X}
              aria-label={`Clear ${PINNED[name].toLowerCase()}`}
              onClick={() => setFilters({ [name]: null })}
            />
          </span>
        ))}
      </FilterBar>
      <ListTable
        label="Failures"
        list={list}
        columns={COLUMNS}
        rowKey={(_, index) => index}
        rowHref={failureHref}
        empty={
          <EmptyState
            title="No failures match in this time range"
            action={<ButtonLink href="/shuffles">See coverage</ButtonLink>}
          >
            That holds only for reads that were reported and checked.
          </EmptyState>
        }
      />
    </Card>
  );
}
