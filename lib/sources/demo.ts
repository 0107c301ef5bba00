const HALF_DAY_SECONDS = 12 * 3600;

/** Nothing repeats these heartbeats, so the sources that are meant to stay healthy state a long interval. */
export function* demoRecords(now: number): Iterable<object> {
  const heartbeat = { type: "agent.heartbeat", time: now, version: "0.1.0", intervalSeconds: HALF_DAY_SECONDS };
  for (const site of ["east", "west"]) {
    const cluster = `demo:${site}`;
    yield {
      ...heartbeat,
      cluster,
      kind: "pinot",
      name: `pinot-${site}`,
      detail: `http://controller.${site}.example:9000`,
    };
    yield {
      ...heartbeat,
      cluster,
      kind: "logs",
      name: `broker-${site}-0`,
      detail: "/opt/pinot/logs/pinot-all.log",
    };
  }
  yield {
    ...heartbeat,
    cluster: "demo:east",
    kind: "checkpoints",
    name: "lake-checkpoints",
    detail: "s3://lake/checkpoints",
    problems: ["Cannot read s3://lake/checkpoints/payments: access is denied."],
  };
  yield {
    ...heartbeat,
    cluster: "demo:east",
    kind: "jvm",
    name: "app-20260310060000-0041",
    intervalSeconds: 30,
    signOff: true,
  };
  // This one goes silent about half a minute after the demo is loaded.
  yield {
    ...heartbeat,
    cluster: "demo:west",
    kind: "logs",
    name: "broker-west-1",
    detail: "/opt/pinot/logs/pinot-all.log",
    intervalSeconds: 1,
  };
}
