import { type DigestMessage, type IncidentMessage, isPage, type Message } from "../rules/model";
import {
  asPost,
  clip,
  type Context,
  digestTitle,
  eventWords,
  incidentUrl,
  linkedWorst,
  type Post,
  TEST_TITLE,
} from "./common";

const MAX_HEADER = 150;
const MAX_SECTION = 3000;

export function slackPosts(message: Message, context: Context): Post[] {
  switch (message.type) {
    case "watchdog.ping":
      return [];
    case "channel.test":
      return [asPost({ text: TEST_TITLE })];
    case "incident.digest":
      return [asPost(digestBody(message, context))];
    default:
      return [asPost(incidentBody(message, context))];
  }
}

function incidentBody(message: IncidentMessage, context: Context): object {
  const { id, severity, area, cluster, title, advice, href, stateChangedBy, mutedUntil, muteReason } = message.data;
  const heading = `${eventWords(message)}: ${severity} ${area} incident in ${cluster}`;
  const details = isPage(message.type)
    ? [advice]
    : [
        stateChangedBy && `By ${stateChangedBy}.`,
        message.type === "incident.muted" && `Until ${mutedUntil}: ${muteReason}`,
      ];
  return {
    text: escape(clip(`${heading}. ${title}`, MAX_SECTION)),
    blocks: [
      header(heading),
      ...[title, ...details].flatMap((text) => (text ? [plainSection(text)] : [])),
      linkSection(incidentUrl(context, id), "Open the incident"),
      ...(isPage(message.type) ? [linkSection(context.publicUrl + href, "See the evidence")] : []),
    ],
  };
}

function digestBody(message: DigestMessage, context: Context): object {
  const entries = linkedWorst(message, context).flatMap(({ severity, state, cluster, title, advice, url }) => [
    plainSection(`${severity}, ${state}, ${cluster}: ${title}${state === "open" ? `\n${advice}` : ""}`),
    linkSection(url, "Open the incident"),
  ]);
  return {
    text: digestTitle(message),
    blocks: [header(digestTitle(message)), ...entries, linkSection(incidentUrl(context), "See them all")],
  };
}

function header(text: string): object {
  return { type: "header", text: plainText(text, MAX_HEADER) };
}

function plainSection(text: string): object {
  return { type: "section", text: plainText(text, MAX_SECTION) };
}

/** Names come from agents, so they go out as plain text, in which `*`, `_` and `@channel` mean nothing. */
function plainText(text: string, max: number): object {
  return { type: "plain_text", text: clip(escape(text), max).replace(/&\w*…$/, "…"), emoji: false };
}

function linkSection(url: string, label: string): object {
  const link = `<${escape(url).replaceAll("|", "%7C")}|${label}>`;
  const text = link.length <= MAX_SECTION ? link : `${label} in the dashboard.`;
  return { type: "section", text: { type: "mrkdwn", text, verbatim: true } };
}

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
