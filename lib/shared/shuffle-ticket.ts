import type { TotalText } from "@/lib/shuffle/rules/total";

/** Puts a user's text in a code span that nothing in it can close. */
function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  const padding = longest > 0 ? " " : "";
  return fence + padding + text.replace(/[\r\n]+/g, " ") + padding + fence;
}

export type TicketFailure = {
  shuffleId: number;
  findings: { message: string }[];
  message: string;
  notes: { message: string }[];
  written: TotalText | null;
  read: TotalText | null;
  tasks: string[];
  hosts: string[];
  workers: string[];
  repairedBy: number | null;
};

export type Ticket = {
  cluster: string;
  appId: string;
  appName: string | null;
  jobId: string | null;
  story: { message: string; advice: string };
  failures: TicketFailure[];
  url: string;
};

function totalLine(label: string, total: TotalText | null): string[] {
  return total ? [`${label}: ${total.bytes} bytes, checksum ${total.crc32}`] : [];
}

function placeLine(label: string, names: string[]): string[] {
  return names.length > 0 ? [`${label}: ${names.map(code).join(", ")}`] : [];
}

function failureLines(failure: TicketFailure): string[] {
  const details = [
    ...failure.findings.map(({ message }) => message).filter((message) => message !== failure.message),
    ...totalLine("Written", failure.written),
    ...totalLine("Read", failure.read),
    ...placeLine("Tasks", failure.tasks),
    ...placeLine("Reader hosts", failure.hosts),
    ...placeLine("Workers", failure.workers),
    ...failure.notes.map(({ message }) => message),
    ...(failure.repairedBy === null ? [] : [`Read again cleanly in shuffle ${failure.repairedBy}.`]),
  ];
  return [`- Shuffle ${failure.shuffleId}. ${failure.message}`, ...details.map((detail) => `  - ${detail}`)];
}

export function ticketMarkdown({ cluster, appId, appName, jobId, story, failures, url }: Ticket): string {
  const names = [
    `Application ${code(appId)}${appName ? ` (${code(appName)})` : ""}`,
    ...(jobId ? [`job ${code(jobId)}`] : []),
    `cluster ${code(cluster)}`,
  ];
  const paragraphs = [
    `## ${story.message}`,
    names.join(", "),
    failures.flatMap(failureLines).join("\n"),
    `**Next step:** ${story.advice}`,
    `<${url}>`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
