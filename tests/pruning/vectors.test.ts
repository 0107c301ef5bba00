import { describe, expect, test } from "vitest";
import { segmentInterval } from "@/lib/routing/rules/pruning";
import vectors from "../vectors/pinot/pruning.json";
import { indexOfRecords, namesOf, planSql } from "./support";

const asText = ({ min, max }) => [String(min), String(max)];

describe("the intervals that Pinot holds", () => {
  test.each(Object.entries(vectors.tables))("%s", (_, { segments, intervals }) => {
    for (const [name, fields] of Object.entries(segments))
      expect(asText(segmentInterval(fields))).toEqual(intervals[name]);
  });
});

describe("the segments that Pinot selects", () => {
  test.each(vectors.cases)("$id $sql", ({ table, sql, nowMs, error, filter, intervals, selected }) => {
    const { timeColumn, brokerTimeZone, segments } = vectors.tables[table];
    const schema = { timeColumn, brokerTimeZone, columns: vectors.otherColumns, timePruner: true };
    const plan = planSql(sql, schema, { now: Number(nowMs ?? 0) });
    if (error) return expect(plan).toMatchObject({ ok: false, kind: "rejected" });

    expect(plan.detail).toBeUndefined();
    expect(plan.windows?.map(asText) ?? null).toEqual(filter === "false" ? [] : intervals);
    const index = indexOfRecords(segments);
    expect(namesOf(index.list(plan.windows))).toEqual(selected.toSorted());
    expect(index.count(plan.windows)).toBe(selected.length);
  });
});
