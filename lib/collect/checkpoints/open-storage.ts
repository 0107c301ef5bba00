import { UserError } from "@/lib/user-error";
import { localStorage } from "./local-storage";
import { joinPath, type Storage } from "./storage";
import { webHdfsStorage } from "./webhdfs-storage";

export interface StorageOptions {
  s3Endpoint?: string;
  webhdfsUrl?: string;
}

/** Takes a local path, or a URI as Hadoop reads one: its path is not percent-encoded. */
export async function openStorage(uri: string, options: StorageOptions): Promise<Storage> {
  const match = /^([a-z][a-z0-9+.-]+):(?:\/\/([^/]*))?(\/.*)?$/is.exec(uri);
  if (!match) return localStorage(uri);
  const [, anyCaseScheme = "", host = "", path = "/"] = match;
  const scheme = anyCaseScheme.toLowerCase();
  const root = joinPath(...path.split("/"));
  if (scheme === "file") return localStorage(path);
  if (!["s3", "s3a", "s3n", "hdfs", "webhdfs", "swebhdfs"].includes(scheme)) {
    throw new UserError(`Cannot read ${scheme}: storage. Give a local path, or an s3a:, hdfs: or webhdfs: URI.`);
  }
  if (host.includes("@"))
    throw new UserError("Put credentials in the environment, not in the URI, which is stored and shown.");

  if (scheme.startsWith("s3")) {
    // The S3 client takes longer to load than a local check takes to run.
    const { s3Storage } = await import("./s3-storage");
    return s3Storage({ scheme, bucket: host, prefix: root, endpoint: options.s3Endpoint });
  }
  const server = scheme === "hdfs" ? options.webhdfsUrl : `${scheme === "swebhdfs" ? "https" : "http"}://${host}`;
  if (!server) throw new UserError(`To read ${uri}, give the name node's HTTP address with --webhdfs-url.`);
  return webHdfsStorage({
    uri: `${scheme}://${host}/${root}`.replace(/\/$/, ""),
    server: server.replace(/\/+$/, ""),
    root,
  });
}
