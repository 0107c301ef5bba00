// The other side of thread.ts.
import { parentPort } from "node:worker_threads";
import { connect } from "@/lib/db/client";
import { reachDatabase } from "@/lib/db/open";
import { toProblem } from "@/lib/http/api";
import { ingestBody } from "./ingest";
import type { Answer, Order } from "./thread";

async function answer({ id, delivery }: Order): Promise<Answer> {
  try {
    return { id, result: await ingestBody(delivery) };
  } catch (error) {
    const { status, message, members } = toProblem(error);
    return { id, status, message, members };
  }
}

connect((await reachDatabase()).pool);
parentPort!.on("message", async (order: Order) => parentPort!.postMessage(await answer(order)));
