import { parseJsonLine } from "./json-line";

/** Docker's json-file driver, and the kubelet's files under /var/log/pods. */
const DOCKER_LINE = '{"log":"';
const CRI_LINE = /^(\S{20,40}) std(?:out|err) ([FP])(?: |$)/m;
const MAX_JOINED_LENGTH = 2 ** 22;

/** Rewrites a container runtime's own log files as `kubectl logs --timestamps` prints them, long lines rejoined. */
export class ContainerLog {
  constructor(public unfinished = "") {}

  /** Any other text passes unchanged. */
  unwrap(lines: string): string {
    const docker = lines.startsWith(DOCKER_LINE);
    if (!docker && !CRI_LINE.test(lines.slice(0, 60))) return lines;
    let output = "";
    for (const line of lines.slice(0, -1).split("\n")) {
      const [time, piece] = (docker ? dockerPiece(line) : criPiece(line)) ?? [null, `${line}\n`];
      this.unfinished += this.unfinished === "" && time !== null ? `${time} ${piece}` : piece;
      if (piece.endsWith("\n")) output += this.unfinished;
      else if (this.unfinished.length > MAX_JOINED_LENGTH) output += `${this.unfinished}\n`;
      else continue;
      this.unfinished = "";
    }
    return output;
  }
}

function dockerPiece(line: string): [time: string, piece: string] | null {
  const { log, time } = parseJsonLine(line) ?? {};
  return typeof log === "string" && typeof time === "string" ? [time, log.replace(/\r\n$/, "\n")] : null;
}

function criPiece(line: string): [time: string, piece: string] | null {
  const match = CRI_LINE.exec(line);
  return match && [match[1], line.slice(match[0].length) + (match[2] === "F" ? "\n" : "")];
}
