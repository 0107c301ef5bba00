"use client";

import { BellOff, CircleCheck, MessageSquarePlus, Undo2, UserCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Button,
  ErrorNotice,
  FormDialog,
  plural,
  SelectField,
  TextArea,
  TextField,
  useApiMutation,
  useMe,
} from "@/components/ui";
import { HOUR_MS } from "@/lib/shared/units";
import type { Incident } from "./types";

type Action =
  | { action: "acknowledge" | "resolve" | "reopen" }
  | { action: "mute"; reason: string; until: number }
  | { action: "note"; text: string };

const MUTE_HOURS = [
  { value: "1", label: "1 hour" },
  { value: "4", label: "4 hours" },
  { value: "12", label: "12 hours" },
  { value: "24", label: "1 day" },
  { value: "72", label: "3 days" },
  { value: "168", label: "1 week" },
];

function muteFrom(form: FormData): Action {
  return {
    action: "mute",
    reason: String(form.get("reason")),
    until: Date.now() + Number(form.get("hours")) * HOUR_MS,
  };
}

function useAction(incidents: Incident[]): ReturnType<typeof useApiMutation<Action>> {
  return useApiMutation((action: Action) => ({
    path: "/incidents/bulk",
    body: { ids: incidents.map(({ id }) => id), ...action },
  }));
}

/** The one-click action of a row. */
export function AcknowledgeButton({ incident }: { incident: Incident }): ReactNode {
  const { canRespond } = useMe();
  const { mutate, isPending, error } = useAction([incident]);
  if (!canRespond || incident.state !== "open") return null;
  return (
    <>
      <ErrorNotice error={error} />
      <Button small icon={UserCheck} busy={isPending} onClick={() => mutate({ action: "acknowledge" })}>
        Acknowledge
      </Button>
    </>
  );
}

interface IncidentActionsProps {
  incidents: Incident[];
  onDone?: () => void;
}

/** Every action that would change at least one of the incidents. */
export function IncidentActions({ incidents, onDone }: IncidentActionsProps): ReactNode {
  const { canRespond } = useMe();
  const mutation = useAction(incidents);
  const [asking, setAsking] = useState<"mute" | "note" | "resolve" | null>(null);
  if (!canRespond) return null;

  const anyIs = (...states: Incident["state"][]): boolean => incidents.some(({ state }) => states.includes(state));
  const isBusyWith = (action: Action["action"]): boolean => mutation.isPending && mutation.variables.action === action;
  const subject = incidents.length === 1 ? "this incident" : plural(incidents.length, "incident");
  function ask(question: typeof asking): void {
    mutation.reset();
    setAsking(question);
  }
  function run(action: Action): void {
    mutation.mutate(action, {
      onSuccess: () => {
        setAsking(null);
        onDone?.();
      },
    });
  }
  const dialog = { status: mutation, onClose: () => ask(null) };

  return (
    <>
      {anyIs("open", "muted") && (
        <Button
          variant="primary"
          icon={UserCheck}
          busy={isBusyWith("acknowledge")}
          onClick={() => run({ action: "acknowledge" })}
        >
          Acknowledge
        </Button>
      )}
      {anyIs("acknowledged", "muted") && (
        <Button icon={Undo2} busy={isBusyWith("reopen")} onClick={() => run({ action: "reopen" })}>
          {anyIs("acknowledged") ? "Hand back" : "Unmute"}
        </Button>
      )}
      {anyIs("open", "acknowledged", "muted") && (
        <>
          <Button icon={BellOff} onClick={() => ask("mute")}>
            Mute
          </Button>
          <Button icon={CircleCheck} onClick={() => ask("resolve")}>
            Resolve
          </Button>
        </>
      )}
      <Button icon={MessageSquarePlus} onClick={() => ask("note")}>
        Add note
      </Button>
      {!asking && <ErrorNotice error={mutation.error} />}
      {asking === "mute" && (
        <FormDialog {...dialog} title={`Mute ${subject}`} submitLabel="Mute" onSubmit={(form) => run(muteFrom(form))}>
          <TextField label="Reason" name="reason" required />
          <SelectField label="For" name="hours" options={MUTE_HOURS} hint="It comes back sooner if it gets worse." />
        </FormDialog>
      )}
      {asking === "resolve" && (
        <FormDialog
          {...dialog}
          title={`Resolve ${subject}?`}
          submitLabel="Resolve"
          onSubmit={() => run({ action: "resolve" })}
        >
          <p>Channels are told that it is over. Only new evidence opens it again, as a regression.</p>
        </FormDialog>
      )}
      {asking === "note" && (
        <FormDialog
          {...dialog}
          title={`Add a note to ${subject}`}
          submitLabel="Add note"
          onSubmit={(form) => run({ action: "note", text: String(form.get("text")) })}
        >
          <TextArea label="Note" name="text" required />
        </FormDialog>
      )}
    </>
  );
}
