import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { settings } from "@/lib/settings";

export const adminTokenFile = (): string => join(settings().dataDir, "admin-token");

/** The admin token from the environment or the data folder, if there is one yet. */
export const findAdminToken = (): string | undefined =>
  settings().adminToken ?? (existsSync(adminTokenFile()) ? readFileSync(adminTokenFile(), "utf8").trim() : undefined);

function generate(): string {
  const token = `sw_${randomBytes(32).toString("base64url")}`;
  mkdirSync(settings().dataDir, { recursive: true, mode: 0o700 });
  writeFileSync(adminTokenFile(), `${token}\n`, { mode: 0o600, flush: true });
  return token;
}

let token: string | undefined;

export const adminToken = (): string => (token ??= findAdminToken() || generate());
