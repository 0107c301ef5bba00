import { runCli } from "../support/product";

/** Runs `shufflewatch collect … --once` against a test server, and fails unless it exits with 0. */
export async function collectOnce(api, ...args) {
  const env = { SHUFFLEWATCH_URL: api.url, SHUFFLEWATCH_TOKEN: api.token };
  const result = await runCli(["collect", ...args, "--once"], env);
  if (result.code !== 0) throw Object.assign(new Error(result.stderr), result);
  return result;
}
