import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { packageRoot } from "@/lib/package-root";
import { LOG_SHAPES, writeLog } from "./log-inputs";
import { seconds, type Benchmark } from "./measure";

const SIZES_MB = [100, 1000];
const READ_LINES = `
  const input = require("node:fs").createReadStream(process.argv[1]);
  require("node:readline").createInterface({ input, crlfDelay: Infinity }).on("line", () => {});`;
const PRINT_PEAK_MEMORY = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))";

interface Run {
  seconds: number;
  peakMb: number;
}

/** Both sides are whole processes, start-up included. */
async function runNode(args: string[], env: Record<string, string> = {}): Promise<Run> {
  const options = { env: { ...process.env, ...env } };
  const running = promisify(execFile)(process.execPath, ["--import", PRINT_PEAK_MEMORY, ...args], options);
  return { seconds: await seconds(() => running), peakMb: Number((await running).stdout) / 1000 };
}

/** The records go over HTTP to a receiver that only keeps them, since the server's own rate has its own rows. */
async function collect(log: string, dataDir: string, expectedRecords: number): Promise<Run> {
  const bodies: Buffer[] = [];
  const receiver = createServer(async (request, response) => {
    bodies.push(await buffer(request));
    response.end('{"rejected":[]}');
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const run = await runNode(
    [join(packageRoot, "bin/shufflewatch.js"), "collect", "logs", "--once", "--from-start", log],
    {
      SHUFFLEWATCH_URL: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`,
      SHUFFLEWATCH_TOKEN: "bench",
      SHUFFLEWATCH_DATA_DIR: dataDir,
    },
  ).finally(() => receiver.close());
  const countRecords = (body: Buffer): number =>
    gunzipSync(body)
      .toString()
      .match(/\{"type":"(?!agent)/g)?.length ?? 0;
  const records = bodies.reduce((sum, body) => sum + countRecords(body), 0);
  if (records !== expectedRecords) throw new Error(`${log} gave ${records} records, not ${expectedRecords}.`);
  return run;
}

export const benchmark: Benchmark = async function* () {
  const folder = await mkdtemp(join(tmpdir(), "shufflewatch-bench-"));
  const log = join(folder, "input.log");
  try {
    for (const [shape, write] of Object.entries(LOG_SHAPES)) {
      const peaks: number[] = [];
      for (const megabytes of SIZES_MB) {
        const records = await writeLog(log, write, megabytes * 1e6);
        const beside = await runNode(["--input-type=commonjs", "--eval", READ_LINES, log]);
        const ours = await collect(log, folder, records);
        peaks.push(ours.peakMb);
        yield {
          work: "`collect logs`, beside readline doing nothing",
          input: `${shape}, ${megabytes} MB, ${records.toLocaleString("en")} records`,
          unit: "MB/s",
          ours: megabytes / ours.seconds,
          beside: megabytes / beside.seconds,
          target: 0.5,
        };
      }
      yield {
        work: "Its peak memory, beside that on a tenth of the log",
        input: shape,
        unit: "MB",
        ours: peaks[1],
        beside: peaks[0],
        target: 1 / 1.5,
        lowerIsBetter: true,
      };
    }
  } finally {
    await rm(folder, { recursive: true });
  }
};
