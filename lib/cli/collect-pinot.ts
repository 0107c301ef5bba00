import { Command, InvalidArgumentError } from "commander";
import { parseName, withCollectorOptions } from "@/lib/collect/common/options";
import type { PinotOptions } from "@/lib/collect/pinot/collect";
import { UserError } from "@/lib/user-error";

/** Queries are not judged against a snapshot that is over 15 minutes old. */
const MAX_INTERVAL_SECONDS = 600;

function parseUrl(text: string): string {
  const url = URL.parse(text.includes("://") ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol)) throw new InvalidArgumentError("It must be an http or https URL.");
  // Commander would repeat an invalid argument, password included.
  if (url.username || url.password)
    throw new UserError("A Pinot URL must not hold credentials. Set PINOT_USER and PINOT_PASSWORD.");
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function parseBroker(text: string): { name: string; url: string } {
  const [, name, address] = /^(?:([^=/]+)=)?(.*)$/s.exec(text) ?? [];
  const url = parseUrl(address);
  const { hostname, port, protocol } = new URL(url);
  return { name: name ?? `Broker_${hostname}_${port || (protocol === "https:" ? 443 : 80)}`, url };
}

function upTo(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${max}.`);
  };
}

function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export const collectPinotCommand = withCollectorOptions(new Command("pinot"))
  .description("report a Pinot cluster's segments, and probe its brokers for stuck ones")
  .argument("<controller>", "the controller's URL, such as http://pinot-controller:9000", parseUrl)
  .option("--remote-cluster <name>", "another --cluster that these brokers route to (repeatable)", repeated(parseName))
  .option(
    "--broker <[name=]url>",
    "a broker to ask in place of those the controller lists (repeatable)",
    repeated(parseBroker),
  )
  .option("--table <name>", "collect only this table (repeatable)", repeated(parseName))
  .option("--database <name>", "the Pinot database to read")
  .option("--broker-time-zone <zone>", "the zone of the brokers' JVMs (default: UTC)")
  .option("--interval <seconds>", "time between scans", upTo(MAX_INTERVAL_SECONDS), 60)
  .option("--timeout <seconds>", "how long to wait for one reply from Pinot", upTo(600), 30)
  .option("--concurrency <requests>", "requests to Pinot open at once", upTo(32), 2)
  .option("--no-probes", "take snapshots only")
  .addHelpText(
    "after",
    "\nCredentials: PINOT_TOKEN, or PINOT_USER and PINOT_PASSWORD. PINOT_BROKER_TOKEN and so on, if the brokers' differ.",
  )
  .action(async (controller: string, options: PinotOptions) => {
    const { collectPinot } = await import("@/lib/collect/pinot/collect");
    await collectPinot(controller, options);
  });
