import packageJson from "@/package.json";
import { Sender } from "./sender";

const INTERVAL_SECONDS = 30;
const TIMEOUT_MS = 5000;
const MAX_PROBLEMS = 20;

export interface Identity {
  cluster: string;
  name: string;
  kind: "logs" | "pinot" | "checkpoints";
  detail: string;
}

/** Tells the server that a collector is alive, on a timer of its own so that a long scan does not look like silence. */
export class Heartbeat {
  private timer: NodeJS.Timeout | undefined;
  private failing = false;
  private latest: Promise<void> = Promise.resolve();

  constructor(
    private readonly identity: Identity,
    private readonly problems: () => string[],
    private readonly onFailure: (message: string) => void,
  ) {}

  start(): void {
    void this.beat();
    this.timer = setInterval(() => void this.beat(), INTERVAL_SECONDS * 1000).unref();
  }

  async stop({ signOff }: { signOff: boolean }): Promise<void> {
    clearInterval(this.timer);
    await this.beat(signOff);
  }

  /** Beats go one after another, so that none can overtake the sign-off. */
  private beat(signOff = false): Promise<void> {
    this.latest = this.latest.then(() => this.post(signOff));
    return this.latest;
  }

  private async post(signOff: boolean): Promise<void> {
    const sender = new Sender({
      source: this.identity.name,
      patienceMs: signOff ? TIMEOUT_MS / 2 : 0,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const heartbeat = {
      type: "agent.heartbeat",
      ...this.identity,
      intervalSeconds: INTERVAL_SECONDS,
      version: packageJson.version,
      problems: this.problems().slice(0, MAX_PROBLEMS),
      signOff,
    };
    try {
      const [rejection] = (await sender.send([heartbeat])).rejected;
      if (rejection) throw new Error(`The server rejected it: ${rejection.pointer} ${rejection.detail}`);
      this.failing = false;
    } catch (error) {
      if (!this.failing) this.onFailure((error as Error).message);
      this.failing = true;
    }
  }
}
