import { destination, pino, stdTimeFunctions } from "pino";

/** One JSON object a line, on standard error. Never pass it a token, a header or a channel's URL. */
export const log = pino(
  { base: null, timestamp: stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
  destination({ fd: 2, sync: true }).on("error", () => {
    // A full disk under the log must not stop the server.
  }),
);
