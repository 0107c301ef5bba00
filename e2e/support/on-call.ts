import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** The fewest records that open a critical incident: a reader gets half of what one mapper wrote. */
export function damagedShuffle(appId: string) {
  const shuffle = { appId, shuffleId: 0 };
  const written = { numMappers: 1, numPartitions: 1, crc32PerPartition: [7], bytesWrittenPerPartition: [100] };
  return [
    { type: "shuffle.mapper", ...shuffle, mapId: 0, attemptId: 0, ...written },
    { type: "shuffle.reader", ...shuffle, partitionId: 0, crc32: 9, bytesWritten: 50 },
  ];
}

/** A webhook receiver on loopback. Change `answer` to make it fail. */
export async function startReceiver() {
  const messages: any[] = [];
  const answer = { status: 200, body: "thanks" };
  const server = createServer(async (request, response) => {
    messages.push(JSON.parse(await text(request)));
    response.writeHead(answer.status, { connection: "close" }).end(answer.body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`, messages, answer };
}
