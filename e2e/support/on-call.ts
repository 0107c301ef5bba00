import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export { damagedShuffle } from "../../tests/incidents/signals";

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
