import { hash, randomBytes } from "node:crypto";

export const newSecret = (): string => `sw_${randomBytes(32).toString("base64url")}`;

/** A fast hash is enough, since 256 random bits cannot be guessed at any speed. */
export const hashOf = (secret: string): string => hash("sha256", secret);
