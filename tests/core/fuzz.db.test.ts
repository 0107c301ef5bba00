import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { areas } from "@/lib/areas";
import { endpoints } from "@/lib/server/features";
import { testServer } from "../support/server";
import { mixedRound } from "../support/workload";

const api = await testServer();
const seed = Number(process.env.FUZZ_SEED ?? 1);
const now = Date.now();

const ODD_TEXTS = [
  "",
  " ",
  "\0",
  "\ud800",
  "__proto__",
  "constructor",
  "'; --",
  "%",
  "\\",
  "a\nb",
  "../..",
  "😀".repeat(256),
];
const ODD_NUMBERS = [0, -1, 1, 2, 0.5, 1000, 2 ** 31 - 1, -(2 ** 31), 2 ** 32, 2 ** 53, 1e308];
const ODD_DIGITS = ["9223372036854775807", "-9223372036854775808", "99999999999999999999", "0001-01-01T00:00:00Z"];
const oddText = fc.constantFrom(...ODD_TEXTS, ...ODD_DIGITS, ...ODD_NUMBERS.map(String));
const oddValue = fc.oneof(oddText, fc.constantFrom(...ODD_NUMBERS, true, false, null), fc.jsonValue({ maxDepth: 1 }));

/** Values that fit a JSON schema more often than not, so that they get past validation and into the rules. */
function fitting(schema: any): fc.Arbitrary<unknown> {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map(fitting));
  if ("const" in schema || schema.enum) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.type === "array") return fc.array(fitting(schema.items ?? {}), { maxLength: 3 });
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([key, field]) => [key, fitting(field)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
  }
  if (schema.type === "object")
    return fc.dictionary(oddText, fitting(schema.additionalProperties ?? {}), { maxKeys: 2 });
  if (schema.type === "boolean") return fc.boolean();
  if (["integer", "number"].includes(schema.type)) return fc.oneof(fc.nat(3), fc.constantFrom(...ODD_NUMBERS));
  return schema.type === "string" ? fc.oneof(fc.constantFrom("a", "trips_REALTIME"), oddText) : oddValue;
}

const inputOf = (schema: z.ZodType) => z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) as any;

async function expectNoFailure(records: unknown[]) {
  const { status, body } = await api.request("POST", "/ingest", records);
  expect([200, 422]).toContain(status);
  const failed = body.rejected.filter(({ detail }: any) => detail.includes("shufflewatch failed"));
  expect(failed.map(({ index }: any) => records[index])).toEqual([]);
  return body.accepted;
}

test("no change to a field of a good record fails the server", async () => {
  const { records } = mixedRound(0, now - 3_600_000);
  const fieldsOf = new Map<unknown, any>(
    areas.flatMap((area) => area.records.map((schema) => [schema.shape.type.value, inputOf(schema).properties])),
  );
  const changed = fc.constantFrom(...(records as any[])).chain((record) => {
    const fields = fieldsOf.get(record.type);
    return fc
      .constantFrom(...Object.keys(fields))
      .chain((key) => fitting(fields[key]).map((value) => ({ ...record, seq: undefined, [key]: value })));
  });
  await api.ingest(records);
  const batches = fc.sample(fc.array(changed, { minLength: 100, maxLength: 100 }), { seed, numRuns: 12 });
  let accepted = 0;
  for (const batch of batches)
    accepted += await expectNoFailure(batch.map((record) => ({ ...record, cluster: "changed" })));
  expect(accepted).toBeGreaterThan(100);
});

test.for(areas.flatMap(({ records }) => records.map((schema) => [schema.shape.type.value, schema] as const)))(
  "no %s fails the server",
  async ([, schema]) => {
    const records = fc.sample(fitting(inputOf(schema)), { seed, numRuns: 300 });
    await expectNoFailure(records.map((record) => ({ ...(record as object), time: undefined })));
  },
);

test("no body fails the server", async () => {
  const body = fc.oneof(
    fc.uint8Array().map(Buffer.from),
    fc.json(),
    fc.string({ unit: fc.constantFrom(...'[]{},:"\\1\n') }),
  );
  const headers = fc.constantFrom<Record<string, string>>(
    {},
    { "content-type": "application/x-ndjson" },
    { "content-encoding": "gzip" },
  );
  for (const [bytes, given] of fc.sample(fc.tuple(body, headers), { seed, numRuns: 200 })) {
    expect([200, 400, 422], String(bytes)).toContain((await api.request("POST", "/ingest", bytes, given)).status);
  }
});

// Those that would send to the fuzzed address are left out.
const callable = endpoints.filter(({ method, path }) => method === "GET" || !path.startsWith("/channels"));

test("no path, query or body fails an endpoint", async () => {
  const [incident] = (await api.get("/incidents", { cluster: "round-0" })).items;
  const [checkpoint] = (await api.get("/migrations", { cluster: "round-0" })).items;
  const failures: string[] = [];
  for (const { method, path, query, body } of callable.toSorted(
    (a, b) => +(a.method === "DELETE") - +(b.method === "DELETE"),
  )) {
    const id = path.startsWith("/incidents") ? incident.id : checkpoint.id;
    const real: Record<string, string> = {
      cluster: "round-0",
      appId: "app",
      table: "trips_REALTIME",
      broker: "broker-0",
      id,
    };
    const keys = Object.keys(query ? inputOf(query).properties : {});
    const call = fc.record({
      oddParam: fc.oneof(fc.constant(-1), fc.nat(3)),
      odd: oddText,
      query: keys.length > 0 ? fc.dictionary(fc.constantFrom(...keys), oddText, { maxKeys: 2 }) : fc.constant({}),
      body: method === "GET" ? fc.constant(undefined) : body ? fitting(inputOf(body)) : oddValue,
    });
    for (const given of fc.sample(call, { seed, numRuns: 25 })) {
      let at = 0;
      const filled = path.replaceAll(/\{(\w+)\}/g, (_, name) =>
        encodeURIComponent(at++ === given.oddParam ? given.odd.toWellFormed() : (real[name] ?? "0")),
      );
      const url = `${filled}?${new URLSearchParams(given.query)}`;
      const { status } = await api.request(method, url, given.body);
      if (status >= 500) failures.push(`${status} ${method} ${url} ${JSON.stringify(given.body)}`);
    }
  }
  expect(failures).toEqual([]);
}, 180_000);
