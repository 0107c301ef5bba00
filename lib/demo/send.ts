import { callServer } from "@/lib/cli/call-server";
import { Sender } from "@/lib/collect/common/sender";
import { grouped } from "@/lib/shared/counts";
import { ALL_DEMO_CLUSTERS } from "@/lib/shared/demo-clusters";
import { demoDay } from "./day";

export const DEMO_PAGE = `/?cluster=${ALL_DEMO_CLUSTERS}`;

export const removeDemo = (): Promise<void> => callServer("DELETE", "/demo");

/** Replaces any earlier demo day with one that ends now, sent as an agent would send it. */
export async function sendDemo(): Promise<void> {
  await removeDemo();
  console.log("Sending a day of demo reports…");
  const { accepted, rejected } = await new Sender({ source: "demo", patienceMs: 60_000 }).send(demoDay(Date.now()));
  if (rejected.length > 0)
    throw new Error(`A demo record was rejected at ${rejected[0].pointer}: ${rejected[0].detail}`);
  console.log(`Sent ${grouped(accepted)} records. Remove them with: shufflewatch demo --remove`);
}
