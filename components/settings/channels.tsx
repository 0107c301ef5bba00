"use client";

import { Plus, Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { AREA_NAMES } from "@/components/incidents/badges";
import {
  Ago,
  Button,
  Card,
  CellNote,
  CodeBlock,
  type Column,
  Dialog,
  EmptyState,
  ErrorNotice,
  formatCount,
  ListTable,
  Notice,
  StatusBadge,
  Tag,
  useApiList,
  useApiMutation,
  useMe,
} from "@/components/ui";
import type { postChannelTest } from "@/lib/channels/api";
import type { ReplyOf } from "@/lib/http/endpoint";
import { encodePath } from "@/lib/shared/paths";
import { ChannelForm } from "./channel-form";
import { type Channel, CHANNEL_KINDS, type ChannelPage } from "./channel-kinds";
import { DeleteButton } from "./delete-button";

function Health({ channel }: { channel: Channel }): ReactNode {
  const { enabled, failingSince, lastError, lastDeliveredAt, pending } = channel;
  if (!enabled) return <Tag>Turned off</Tag>;
  if (failingSince) {
    return (
      <>
        <StatusBadge tone="broken">Failing</StatusBadge>
        <CellNote>
          Began <Ago value={failingSince} />, {formatCount(pending)} waiting. {lastError}
        </CellNote>
      </>
    );
  }
  if (!lastDeliveredAt) return <StatusBadge tone="unknown">Nothing sent yet</StatusBadge>;
  return (
    <>
      <StatusBadge tone="fine">Delivering</StatusBadge>
      <CellNote>
        Last <Ago value={lastDeliveredAt} />
        {pending > 0 && `, ${formatCount(pending)} waiting`}
      </CellNote>
    </>
  );
}

function TestButton({ channel }: { channel: Channel }): ReactNode {
  const test = useApiMutation<void, ReplyOf<typeof postChannelTest>>(() => ({
    path: encodePath`/channels/${channel.id}/test`,
  }));
  const result = test.data;
  return (
    <>
      <Button small icon={Send} busy={test.isPending} onClick={() => test.mutate()}>
        Test
      </Button>
      {(result || test.error) && (
        <Dialog title={`Test of ${channel.name}`} onClose={test.reset}>
          <ErrorNotice error={test.error} />
          {result && (
            <Notice tone={result.ok ? "fine" : "broken"} title={result.ok ? "Delivered" : "Not delivered"}>
              {result.status ? `The receiver answered with status ${result.status}.` : "The receiver did not answer."}
            </Notice>
          )}
          {result?.answer && <CodeBlock label={result.status ? "Its answer" : "Cause"} code={result.answer} />}
        </Dialog>
      )}
    </>
  );
}

function ChannelActions({ channel }: { channel: Channel }): ReactNode {
  const [isEditing, setIsEditing] = useState(false);
  return (
    <div className="flex gap-2 md:justify-end">
      <TestButton channel={channel} />
      <Button small onClick={() => setIsEditing(true)}>
        Edit
      </Button>
      <DeleteButton verb="Remove" name={channel.name} path={encodePath`/channels/${channel.id}`}>
        It stops at once, and the notifications that are waiting for it are dropped.
      </DeleteButton>
      {isEditing && <ChannelForm channel={channel} onClose={() => setIsEditing(false)} />}
    </div>
  );
}

function Routing({ channel: { minSeverity, areas, clusters, watchdog } }: { channel: Channel }): ReactNode {
  const areaNames = Object.entries(AREA_NAMES).flatMap(([area, name]) => (areas.includes(area) ? [name] : []));
  return (
    <>
      {minSeverity === "critical" ? "Critical only" : "Every severity"}
      {watchdog && ", and the watchdog"}
      <CellNote>
        {areaNames.join(", ") || "All areas"} · {clusters.join(", ") || "all clusters"}
      </CellNote>
    </>
  );
}

const COLUMNS: Column<Channel>[] = [
  {
    header: "Channel",
    cell: ({ name, kind, destination }) => (
      <>
        <span className="font-medium wrap-anywhere">{name}</span>
        <CellNote>
          {CHANNEL_KINDS[kind].label} · {destination}
        </CellNote>
      </>
    ),
  },
  { header: "Sends", cell: (channel) => <Routing channel={channel} /> },
  { header: "Health", cell: (channel) => <Health channel={channel} /> },
];
const ACTIONS: Column<Channel> = {
  header: "Actions",
  unlabelled: true,
  cell: (channel) => <ChannelActions channel={channel} />,
};

export function Channels(): ReactNode {
  const { isAdmin } = useMe();
  const list = useApiList<ChannelPage>("/channels");
  const [isAdding, setIsAdding] = useState(false);
  return (
    <Card
      title="Channels"
      description="Where incidents are sent. A channel's full address and its key are never shown again."
      actions={
        isAdmin && (
          <Button variant="primary" icon={Plus} onClick={() => setIsAdding(true)}>
            Add channel
          </Button>
        )
      }
    >
      <ListTable
        list={list}
        label="Channels"
        columns={isAdmin ? [...COLUMNS, ACTIONS] : COLUMNS}
        rowKey={({ id }) => id}
        empty={
          <EmptyState title="Incidents reach nobody yet">
            An admin can add Slack, PagerDuty, Alertmanager or a signed webhook here.
          </EmptyState>
        }
      />
      {isAdding && <ChannelForm onClose={() => setIsAdding(false)} />}
    </Card>
  );
}
