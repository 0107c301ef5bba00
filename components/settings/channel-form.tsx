"use client";

import { type ReactNode, useState } from "react";
import { AREA_NAMES } from "@/components/incidents/badges";
import { Checkbox, FormDialog, SelectField, TextField, useApiMutation } from "@/components/ui";
import type { postChannel } from "@/lib/channels/api";
import type { ReplyOf } from "@/lib/http/endpoint";
import { encodePath } from "@/lib/shared/paths";
import { type Channel, CHANNEL_KINDS } from "./channel-kinds";
import { SecretDialog } from "./secret-dialog";

const KIND_OPTIONS = Object.entries(CHANNEL_KINDS).map(([value, { label }]) => ({ value, label }));
const SEVERITY_OPTIONS = [
  { value: "warning", label: "Warnings and critical incidents" },
  { value: "critical", label: "Critical incidents only" },
];

function bodyFrom(form: FormData): object {
  return {
    kind: form.get("kind") ?? undefined,
    name: form.get("name"),
    // Left empty, these keep their stored or default values.
    url: form.get("url") || undefined,
    routingKey: form.get("routingKey") || undefined,
    minSeverity: form.get("minSeverity"),
    areas: form.getAll("areas"),
    clusters: String(form.get("clusters"))
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean),
    watchdog: form.has("watchdog"),
    enabled: !form.has("off"),
  };
}

/** Adds a channel, or edits the one given. */
export function ChannelForm({ channel, onClose }: { channel?: Channel; onClose: () => void }): ReactNode {
  const [kind, setKind] = useState(channel?.kind ?? "slack");
  const save = useApiMutation<object, Partial<ReplyOf<typeof postChannel>>>((body) =>
    channel ? { method: "PATCH", path: encodePath`/channels/${channel.id}`, body } : { path: "/channels", body },
  );
  const { urlHint, carriesWatchdog } = CHANNEL_KINDS[kind];
  const secretField = { autoComplete: "off", placeholder: channel && "Unchanged" };

  if (save.data?.secret) {
    return (
      <SecretDialog title="Channel added" label="Signing secret" secret={save.data.secret} onClose={onClose}>
        Your receiver verifies each message with it, using any Standard Webhooks library.
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      title={channel ? `Edit ${channel.name}` : "Add a channel"}
      submitLabel="Save"
      status={save}
      onSubmit={(form) => save.mutate(bodyFrom(form), { onSuccess: ({ secret }) => secret || onClose() })}
      onClose={onClose}
    >
      {!channel && (
        <SelectField
          label="Kind"
          name="kind"
          options={KIND_OPTIONS}
          value={kind}
          onChange={({ target }) => setKind(target.value as Channel["kind"])}
        />
      )}
      <TextField label="Name" name="name" defaultValue={channel?.name} required />
      {kind === "pagerduty" && (
        <TextField
          {...secretField}
          label="Routing key"
          name="routingKey"
          required={!channel}
          hint="The key of an Events API v2 integration."
        />
      )}
      <TextField
        {...secretField}
        label="URL"
        name="url"
        type="url"
        required={!channel && kind !== "pagerduty"}
        hint={urlHint}
      />
      <SelectField label="Send" name="minSeverity" options={SEVERITY_OPTIONS} defaultValue={channel?.minSeverity} />
      <fieldset>
        <legend className="mb-1.5 font-medium">Only these areas</legend>
        <div className="flex flex-wrap gap-x-4">
          {Object.entries(AREA_NAMES).map(([area, label]) => (
            <Checkbox
              key={area}
              label={label}
              name="areas"
              value={area}
              defaultChecked={channel?.areas.includes(area)}
            />
          ))}
        </div>
        <p className="mt-1.5 text-xs text-muted">Tick none for all.</p>
      </fieldset>
      <TextField
        label="Only these clusters"
        name="clusters"
        defaultValue={channel?.clusters.join(", ")}
        hint="Separated by commas; a name may end in *. Leave it empty for all."
      />
      {carriesWatchdog && (
        <Checkbox
          label="Send an always-firing watchdog, so that the receiver notices when shufflewatch is down"
          name="watchdog"
          defaultChecked={channel?.watchdog}
        />
      )}
      {channel && <Checkbox label="Turn this channel off" name="off" defaultChecked={!channel.enabled} />}
    </FormDialog>
  );
}
