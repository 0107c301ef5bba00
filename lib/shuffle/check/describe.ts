import { type CheckedShuffle, type CheckResult, FINDINGS_LISTED } from "./check";

export function describeCheck({ shuffles }: CheckResult): string {
  return shuffles.map((shuffle) => describeShuffle(shuffle).join("\n  ")).join("\n\n");
}

function describeShuffle({
  cluster,
  appId,
  shuffleId,
  status,
  findings,
  remarks,
  ...shuffle
}: CheckedShuffle): string[] {
  const damage = findings.filter(({ code }) => code !== "NEVER_READ");
  const unread = findings.length - damage.length;
  return [
    `Shuffle ${shuffleId} of ${JSON.stringify(appId)} in ${JSON.stringify(cluster)}: ${status}`,
    `${shuffle.bytesVerified} of ${shuffle.bytesWritten} bytes verified`,
    ...(shuffle.missingRecords > 0 ? [`Missing records: ${shuffle.missingRecords}`] : []),
    ...(shuffle.waiting > 0 ? [`Records that wait for missing ones: ${shuffle.waiting}`] : []),
    ...damage.map(({ code, message }) => `${code}  ${message}`),
    ...(unread > 0 ? [`NEVER_READ  Partitions that expired with unread bytes: ${unread}`] : []),
    ...(shuffle.hasMoreFindings ? [`Only the first ${FINDINGS_LISTED} findings are counted here.`] : []),
    ...remarks,
    ...new Set(damage.map(({ advice }) => `Next: ${advice}`)),
  ];
}
