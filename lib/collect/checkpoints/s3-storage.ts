import { GetObjectCommand, paginateListObjectsV2, S3Client, S3ServiceException } from "@aws-sdk/client-s3";

import { type Entry, joinPath, REQUEST_TIMEOUT_MS, type Storage } from "./storage";

// The SDK is bundled, so its notice about the Node versions of later releases is nothing that a user can act on.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

export interface S3Place {
  scheme: string;
  bucket: string;
  prefix: string;
  endpoint?: string;
}

export function s3Storage({ scheme, bucket, prefix, endpoint }: S3Place): Storage {
  const hasOwnEndpoint = Boolean(endpoint ?? process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL);
  const client = new S3Client({
    endpoint,
    forcePathStyle: hasOwnEndpoint,
    region: process.env.AWS_REGION ?? process.env.AWS_DEFAULT_REGION ?? "us-east-1",
    followRegionRedirects: true,
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: { connectionTimeout: REQUEST_TIMEOUT_MS, socketTimeout: REQUEST_TIMEOUT_MS },
  });

  async function list(path: string): Promise<Entry[] | null> {
    const directory = joinPath(prefix, path);
    const Prefix = directory && `${directory}/`;
    const entries: Entry[] = [];
    for await (const page of paginateListObjectsV2({ client }, { Bucket: bucket, Prefix, Delimiter: "/" })) {
      for (const { Key = "" } of page.Contents ?? [])
        entries.push({ name: Key.slice(Prefix.length), isDirectory: false });
      for (const { Prefix: child = "" } of page.CommonPrefixes ?? []) {
        entries.push({ name: child.slice(Prefix.length, -1), isDirectory: true });
      }
    }
    // The nameless entry is the marker that some tools write for a directory.
    return entries.length === 0 ? null : entries.filter(({ name }) => name !== "");
  }

  async function read(path: string, maxBytes: number): Promise<Buffer | null> {
    try {
      const request = { Bucket: bucket, Key: joinPath(prefix, path), Range: `bytes=0-${maxBytes - 1}` };
      const { Body } = await client.send(new GetObjectCommand(request));
      return Buffer.from((await Body?.transformToByteArray()) ?? []);
    } catch (error) {
      if (!(error instanceof S3ServiceException)) throw error;
      if (error.name === "NoSuchKey") return null;
      // No range fits an empty object.
      if (error.$metadata.httpStatusCode === 416) return Buffer.alloc(0);
      throw error;
    }
  }

  return { uri: `${scheme}://${joinPath(bucket, prefix)}`, list, read };
}
