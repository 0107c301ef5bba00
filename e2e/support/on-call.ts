import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listenOnLoopback } from "../../tests/support/loopback";

export { damagedShuffle } from "../../tests/incidents/signals";

/** A webhook receiver on loopback. Change `answer` to make it fail. */
export async function startReceiver() {
  const messages: any[] = [];
  const answer = { status: 200, body: "thanks" };
  const server = createServer(async (request, response) => {
    messages.push(JSON.parse(await text(request)));
    response.writeHead(answer.status, { connection: "close" }).end(answer.body);
  });
  return { url: `${await listenOnLoopback(server.unref())}/hook`, messages, answer };
}
