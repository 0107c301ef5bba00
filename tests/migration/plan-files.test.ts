import { expect, test } from "vitest";

import { readPlans } from "@/lib/migration/plan-files/read-plans";
import { FORMAT_VERSION, NAMING_FLAG, relevantSettings, UPGRADE_FLAG } from "@/lib/shared/spark-settings";

const plan = {
  location: "s3a://lake/orders",
  engine: { canUpgrade: true },
  sourceNames: ["orders", null],
  config: { [FORMAT_VERSION]: "2", [UPGRADE_FLAG]: "true", [NAMING_FLAG]: "false" },
};
const json = JSON.stringify(plan);

test.each([
  ["one JSON object", `\uFEFF${JSON.stringify(plan, null, 2)}`],
  ["a JSON list", `[${json}]`],
  [
    "CSV",
    'location,source_names,can_upgrade,format_version,upgrade_flag,naming_flag\ns3a://lake/orders/,"orders, -",true,2,true,false\n',
  ],
  [
    "a European spreadsheet with a title",
    '\uFEFFPlans for March;;\r\n;;\r\nLocation ;Source Names;Can upgrade;Format version;Upgrade flag;Naming flag;Owner\r\n s3a://lake/orders;"orders; (unnamed)";YES;2,0;TRUE;0;Ann\r\n;;;;;;\r\n',
  ],
  [
    "tabs, with Spark's keys as headers",
    `location\tnames\tcan_upgrade\t${FORMAT_VERSION}\t${UPGRADE_FLAG}\t${NAMING_FLAG}\ns3a://lake/orders\torders,-\t1\t2\ttrue\tfalse`,
  ],
])("reads %s", (_, text) => {
  const { plans, rejected } = readPlans(text);
  expect(rejected).toEqual([]);
  expect(plans.map((entry) => ({ ...entry.plan, config: relevantSettings(entry.plan.config) }))).toEqual([plan]);
});

test("a bad line or row is named, and costs no other", () => {
  const lines = readPlans(`${json}\r\n\r\n{"location":\r\n{"location":"a"}\r\n`);
  expect(lines.plans).toHaveLength(1);
  expect(lines.rejected.map(({ where }) => where)).toEqual(["Line 3", "Line 4"]);

  const rows = readPlans("location,can_upgrade,source_names\na,maybe,x\nb,true,x,y\nc,true,\nd,,x");
  expect(rows).toMatchObject({ plans: [{ where: "Row 5" }], blank: 1 });
  expect(rows.rejected).toEqual([
    { where: "Row 2", detail: 'can_upgrade is "maybe". Write true or false.' },
    { where: "Row 3", detail: expect.stringContaining("more cells than the header") },
  ]);
});

test.each([
  ["", /empty/],
  ['{\n"sourceNames": [a]\n}', /not valid JSON/],
  ["path,owner\na,b", /columns location and source_names/],
  ['location,source_names\na,"b', /CSV cannot be read/],
  ["l\0o\0c\0", /not UTF-8/],
])("refuses %j with its cause", (text, cause) => expect(() => readPlans(text)).toThrow(cause));
