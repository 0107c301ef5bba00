export interface Entry {
  name: string;
  isDirectory: boolean;
}

/** Read-only access to a tree of files. Paths are relative to its root, and "" is the root. */
export interface Storage {
  /** The root as a URI, with no final slash. */
  uri: string;
  /** One level of a directory; null if it does not exist. */
  list(path: string): Promise<Entry[] | null>;
  /** At most the first `maxBytes` of a file; null if it is gone. */
  read(path: string, maxBytes: number): Promise<Buffer | null>;
}

export const REQUEST_TIMEOUT_MS = 30_000;

export const joinPath = (...parts: string[]): string => parts.filter((part) => part !== "").join("/");
