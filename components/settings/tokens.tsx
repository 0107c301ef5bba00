"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Ago,
  Button,
  Card,
  CellNote,
  type Column,
  EmptyState,
  FormDialog,
  ListTable,
  SelectField,
  TextField,
  Time,
  useApiList,
  useApiMutation,
} from "@/components/ui";
import type { getTokens, postToken } from "@/lib/auth/api";
import type { ReplyOf } from "@/lib/http/endpoint";
import { encodePath } from "@/lib/shared/paths";
import { DeleteButton } from "./delete-button";
import { SecretDialog } from "./secret-dialog";

type TokenPage = ReplyOf<typeof getTokens>;
type Token = TokenPage["items"][number];

const SCOPES: Record<Token["scope"], { label: string; allows: string }> = {
  ingest: { label: "Ingest", allows: "Sends reports, and nothing else" },
  read: { label: "Read", allows: "Sees everything, changes nothing" },
  respond: { label: "Respond", allows: "Reads, and acts on incidents" },
  admin: { label: "Admin", allows: "Does everything" },
};
const SCOPE_OPTIONS = Object.entries(SCOPES).map(([value, { label }]) => ({ value, label }));

function TokenForm({ onClose }: { onClose: () => void }): ReactNode {
  const [scope, setScope] = useState<Token["scope"]>("ingest");
  const create = useApiMutation<FormData, ReplyOf<typeof postToken>>((form) => ({
    path: "/tokens",
    body: { name: form.get("name"), scope, cluster: form.get("cluster") || undefined },
  }));
  if (create.data) {
    return (
      <SecretDialog title="Token created" label="Token" secret={create.data.token} onClose={onClose}>
        Agents and collectors read it from <code>SHUFFLEWATCH_TOKEN</code>. Other callers send it as a bearer token.
      </SecretDialog>
    );
  }
  return (
    <FormDialog title="Create a token" submitLabel="Create" status={create} onSubmit={create.mutate} onClose={onClose}>
      <TextField label="Name" name="name" required hint="Who or what uses it. Timelines show this name." />
      <SelectField
        label="Scope"
        options={SCOPE_OPTIONS}
        value={scope}
        onChange={({ target }) => setScope(target.value as Token["scope"])}
        hint={`${SCOPES[scope].allows}.`}
      />
      {scope === "ingest" && (
        <TextField label="Only this cluster" name="cluster" hint="Leave it empty for any cluster." />
      )}
    </FormDialog>
  );
}

const COLUMNS: Column<Token>[] = [
  { header: "Name", cell: ({ name }) => <span className="font-medium wrap-anywhere">{name}</span> },
  {
    header: "Scope",
    cell: ({ scope, cluster }) => (
      <>
        {SCOPES[scope].label}
        <CellNote>{cluster ? `Sends reports for ${cluster} only` : SCOPES[scope].allows}</CellNote>
      </>
    ),
  },
  { header: "Last used", cell: ({ lastUsedAt }) => <Ago value={lastUsedAt} /> },
  {
    header: "Created",
    hideOnPhone: true,
    cell: ({ createdAt, createdBy }) => (
      <>
        <Time value={createdAt} />
        <CellNote>by {createdBy}</CellNote>
      </>
    ),
  },
  {
    header: "Actions",
    unlabelled: true,
    numeric: true,
    cell: ({ id, name }) => (
      <DeleteButton verb="Revoke" name={name} path={encodePath`/tokens/${id}`}>
        It is refused from now on, and browsers that signed in with it are signed out.
      </DeleteButton>
    ),
  },
];

export function Tokens(): ReactNode {
  const list = useApiList<TokenPage>("/tokens");
  const [isAdding, setIsAdding] = useState(false);
  return (
    <Card
      title="Tokens"
      description="Give each agent and each person their own, with the narrowest scope that works."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setIsAdding(true)}>
          Create token
        </Button>
      }
    >
      <ListTable
        list={list}
        label="Tokens"
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={<EmptyState title="No tokens yet">Only the server’s own admin token has access.</EmptyState>}
      />
      {isAdding && <TokenForm onClose={() => setIsAdding(false)} />}
    </Card>
  );
}
