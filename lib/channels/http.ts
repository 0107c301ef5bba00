import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import type { LookupFunction } from "node:net";
import type { Post } from "./formats/common";
import { addressProblem, urlProblem } from "./rules/address";

const MAX_ANSWER_BYTES = 16_384;

export interface Answer {
  /** Null when no answer came. `text` then says why. */
  status: number | null;
  text: string;
  retryAfter?: string;
}

type Resolve = (hostname: string) => Promise<{ address: string; family: number }[]>;

/** Checks the very addresses that the socket will use, so that a name cannot be pointed elsewhere after the check. */
export function guardedLookup(protocol: string, resolve: Resolve): LookupFunction {
  return (hostname, options, callback) => {
    resolve(hostname).then(
      (addresses) => {
        const problem = addresses.map(({ address }) => addressProblem(address, protocol)).find(Boolean);
        if (problem) callback(new Error(`The URL ${problem}`), []);
        else if (options.all) callback(null, addresses);
        else callback(null, addresses[0].address, addresses[0].family);
      },
      (error) => callback(error, []),
    );
  };
}

/** One POST of JSON. It follows no redirect, and never throws. */
export async function post(url: string, { body, headers }: Post, signal: AbortSignal): Promise<Answer> {
  const problem = urlProblem(url);
  if (problem) return { status: null, text: `The URL ${problem}` };
  const { protocol } = new URL(url);
  try {
    const request = (protocol === "https:" ? httpsRequest : httpRequest)(url, {
      method: "POST",
      headers: { "content-type": "application/json", "user-agent": "shufflewatch", ...headers },
      lookup: guardedLookup(protocol, (hostname) => lookup(hostname, { all: true })),
      agent: false,
      signal,
    });
    // A fault after the status line surfaces again on the response, where it is handled.
    request.on("error", () => {}).end(body);
    const [response] = (await once(request, "response")) as [IncomingMessage];
    return {
      status: response.statusCode ?? null,
      text: await readStart(response),
      retryAfter: response.headers["retry-after"],
    };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { status: null, text: signal.aborted ? "No answer in time" : message || String(code) };
  }
}

async function readStart(response: IncomingMessage): Promise<string> {
  let bytes = Buffer.alloc(0);
  try {
    for await (const chunk of response) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length >= MAX_ANSWER_BYTES) break;
    }
  } catch {
    // The status has settled the outcome. A body that breaks off is shown as far as it came.
  }
  return bytes.toString();
}
