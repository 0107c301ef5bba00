import { z } from "zod";

import { type Entry, joinPath, REQUEST_TIMEOUT_MS, type Storage } from "./storage";

export interface WebHdfsPlace {
  /** The root as the user wrote it. */
  uri: string;
  /** The name node's or HttpFS's HTTP address. */
  server: string;
  root: string;
}

const listing = z.object({
  FileStatuses: z.object({ FileStatus: z.array(z.object({ pathSuffix: z.string(), type: z.string() })) }),
});
const failure = z.object({ RemoteException: z.object({ exception: z.string(), message: z.string() }) });

export function webHdfsStorage({ uri, server, root }: WebHdfsPlace): Storage {
  const { HADOOP_USER_NAME: user, WEBHDFS_DELEGATION_TOKEN: token } = process.env;
  const identity: Record<string, string> = token ? { delegation: token } : user ? { "user.name": user } : {};

  async function request(path: string, operation: Record<string, string>): Promise<Response | null> {
    const encoded = joinPath(root, path).split("/").map(encodeURIComponent).join("/");
    const query = new URLSearchParams({ ...operation, ...identity });
    // A name node answers OPEN with a redirect to a data node, which fetch follows.
    const response = await fetch(`${server}/webhdfs/v1/${encoded}?${query}`, {
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    if (response.ok) return response;
    const remote = failure.safeParse(await response.json().catch(() => null)).data?.RemoteException;
    // Any other 404, such as a proxy's, says nothing about the file.
    if (remote?.exception === "FileNotFoundException") return null;
    throw new Error(`WebHDFS answered ${response.status}: ${remote?.message.split("\n")[0] ?? response.statusText}`);
  }

  async function list(path: string): Promise<Entry[] | null> {
    const response = await request(path, { op: "LISTSTATUS" });
    if (!response) return null;
    const statuses = listing.safeParse(await response.json().catch(() => null)).data?.FileStatuses.FileStatus;
    if (!statuses) throw new Error(`${server} did not answer with a WebHDFS listing`);
    return statuses.map(({ pathSuffix, type }) => ({ name: pathSuffix, isDirectory: type === "DIRECTORY" }));
  }

  async function read(path: string, maxBytes: number): Promise<Buffer | null> {
    const response = await request(path, { op: "OPEN", length: String(maxBytes) });
    return response && Buffer.from(await response.arrayBuffer());
  }

  return { uri, list, read };
}
