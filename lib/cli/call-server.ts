import { UserError } from "@/lib/user-error";
import { serverAddress } from "./server-address";

/** One call to the API, for the commands that manage a running server. */
export async function callServer<Reply>(method: string, path: string): Promise<Reply> {
  const { url, token } = serverAddress();
  const request = { method, headers: { authorization: `Bearer ${token}` }, redirect: "error" } as const;
  const response = await fetch(`${url}/api/v1${path}`, request).catch(() => {
    throw new UserError(`Cannot reach shufflewatch at ${url}. Start it, or set SHUFFLEWATCH_URL.`);
  });
  const reply = await response.json().catch(() => undefined);
  if (!response.ok)
    throw new UserError(`${url} answered ${response.status}. ${reply?.detail ?? "Is it shufflewatch?"}`);
  return reply;
}
