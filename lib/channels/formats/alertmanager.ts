import type { IncidentData, IncidentMessage, Message } from "../rules/model";
import { asPost, type Context, incidentUrl, type Post, TEST_TITLE } from "./common";

/** Alertmanager forgets what is not repeated. As Prometheus does, each post stands for four intervals. */
export const PULSE_INTERVAL_MS = 60_000;
const ALERT_LIFE_MS = 4 * PULSE_INTERVAL_MS;

export function alertmanagerPosts(message: Message, context: Context): Post[] {
  const alerts = alertsOf(message, context);
  return alerts.length > 0 ? [asPost(alerts)] : [];
}

function alertsOf(message: Message, context: Context): object[] {
  switch (message.type) {
    case "incident.digest":
      return [];
    case "channel.test":
      return [ownAlert("ShufflewatchTest", TEST_TITLE, context)];
    case "watchdog.ping": {
      const firing = message.firing.map((incident) => incidentAlert(incident, true, context));
      const summary = "Always firing. If this alert stops, shufflewatch is down";
      return message.watchdog ? [...firing, ownAlert("ShufflewatchWatchdog", summary, context)] : firing;
    }
    default:
      return eventAlerts(message, context);
  }
}

function eventAlerts({ data, previousSeverity }: IncidentMessage, context: Context): object[] {
  const current = incidentAlert(data, data.state === "open" || data.state === "acknowledged", context);
  if (previousSeverity === null || previousSeverity === data.severity) return [current];
  // The labels are the alert's identity, so a change of severity has to end the old alert.
  return [incidentAlert({ ...data, severity: previousSeverity }, false, context), current];
}

function incidentAlert(incident: IncidentData, isFiring: boolean, context: Context): object {
  const { id, area, cluster, severity, state, title, advice, href, openedAt } = incident;
  const now = context.now.getTime();
  return {
    labels: { alertname: "ShufflewatchIncident", area, cluster, severity, incident: id },
    annotations: { summary: title, description: advice, state, evidence_url: context.publicUrl + href },
    // Another replica's clock may be ahead, and an alert that ends before it starts is refused.
    startsAt: new Date(Math.min(Date.parse(openedAt), now)),
    endsAt: new Date(isFiring ? now + ALERT_LIFE_MS : now),
    generatorURL: incidentUrl(context, id),
  };
}

function ownAlert(alertname: string, summary: string, { now, publicUrl }: Context): object {
  return {
    labels: { alertname, severity: "none" },
    annotations: { summary },
    startsAt: now,
    endsAt: new Date(now.getTime() + ALERT_LIFE_MS),
    generatorURL: publicUrl,
  };
}
