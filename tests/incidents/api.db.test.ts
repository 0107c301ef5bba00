import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { db, Prisma } from "@/lib/db/client";
import { backsIncident } from "@/lib/incidents/evidence";
import { incidentsFeature } from "@/lib/incidents/feature";
import { releaseDue } from "@/lib/incidents/store/actions";
import { runWork } from "@/lib/work";
import { newCluster, testServer } from "../support/server";
import { cleared, firing, MINUTE } from "./signals";
import { push } from "./support";

const api = await testServer();

async function only(cluster) {
  const incidents = await api.list("/incidents", { cluster });
  expect(incidents).toHaveLength(1);
  return incidents[0];
}

it("tells an incident's story, with who did what", async () => {
  const cluster = newCluster();
  const ada = api.as((await api.post("/tokens", { name: "ada", scope: "respond" })).token);
  await push(firing({ cluster, time: Date.now() - 1000 }));
  const { id } = await only(cluster);
  expect(await ada.post(`/incidents/${id}/acknowledge`)).toMatchObject({
    state: "acknowledged",
    stateChangedBy: "ada",
  });
  await ada.post(`/incidents/${id}/notes`, { text: "Bad disk on worker 3" });
  await api.post(`/incidents/${id}/resolve`);
  expect((await ada.request("POST", `/incidents/${id}/acknowledge`)).status).toBe(409);
  await push(firing({ cluster, part: "1" }));

  expect(await only(cluster)).toMatchObject({ id, state: "open", regressions: 1, firingParts: 1, reports: 2 });
  expect(await api.list(`/incidents/${id}/parts`, { limit: "1" })).toMatchObject([
    { state: "firing" },
    { state: "dismissed" },
  ]);
  const timeline = (await api.list(`/incidents/${id}/timeline`, { limit: "3" })).reverse();
  expect(timeline.map(({ kind, actor }) => (actor ? `${kind} by ${actor}` : kind))).toEqual([
    ...["opened", "firing", "acknowledged by ada", "note by ada", "resolved by admin", "regressed", "firing"],
  ]);
});

it("finds the worst of many parts without being told of them again", async () => {
  const cluster = newCluster();
  const part = (index, make = firing) =>
    make({ cluster, part: `p${index}`, severity: index < 2 ? "critical" : "warning" });
  await push(...Array.from({ length: 300 }, (_, index) => part(index)));
  await push(part(0, cleared));
  expect(await only(cluster)).toMatchObject({ severity: "critical", firingParts: 299 });
  await push(part(1, cleared));
  expect(await only(cluster)).toMatchObject({ severity: "warning", state: "open" });
  await push(...Array.from({ length: 300 }, (_, index) => part(index, cleared)));
  expect(await only(cluster)).toMatchObject({ state: "resolved", firingParts: 0 });
});

it("opens one incident for racing writers, and none for a rolled-back one or a recovery", async () => {
  const cluster = newCluster();
  const failing = runWork(async (work) => {
    work.signals.push(firing({ cluster, key: "lost" }));
    throw new Error("disk full");
  });
  await expect(failing).rejects.toThrow("disk full");
  await push(cleared({ cluster, key: "healthy" }));
  await Promise.all(Array.from({ length: 8 }, (_, part) => push(firing({ cluster, part: String(part) }))));
  expect(await only(cluster)).toMatchObject({ firingParts: 8, regressions: 0 });
});

it("stores any text that an agent can send", async () => {
  const cluster = newCluster();
  await push(firing({ cluster, part: "😀".repeat(2000), title: "50% of \0 and \ud83d" }));
  expect((await api.list("/incidents", { cluster, q: "50% OF" }))[0].title).toBe("50% of \ufffd and \ufffd");
  expect(await api.list("/incidents", { cluster, q: "5_%" })).toEqual([]);
});

it("acts in bulk, ends mutes, and lists the worst first with counts over all pages", async () => {
  const cluster = newCluster();
  await push(
    ...["a", "b", "c", "d"].map((key) =>
      firing({ cluster, key, title: key, severity: key === "c" ? "critical" : "warning" }),
    ),
  );
  const ids = Object.fromEntries((await api.list("/incidents", { cluster })).map(({ title, id }) => [title, id]));
  const mute = { action: "mute", reason: "migration tonight", until: Date.now() + MINUTE };
  expect(await api.post("/incidents/bulk", { ids: [ids.a], action: "resolve" })).toEqual({ changed: 1, skipped: 0 });
  expect(await api.post("/incidents/bulk", { ids: [ids.a, ids.b, randomUUID()], ...mute })).toEqual({
    changed: 1,
    skipped: 2,
  });

  expect((await api.list("/incidents", { cluster, limit: "1" })).map(({ title }) => title)).toEqual([
    "c",
    "d",
    "b",
    "a",
  ]);
  expect(await api.get("/incidents", { cluster, state: "active", limit: "1" })).toMatchObject({
    total: 3,
    counts: { open: 2, acknowledged: 0, muted: 1, resolved: 1 },
    byArea: { shuffle: { critical: 1, warning: 1, muted: 1 }, routing: { critical: 0, warning: 0 } },
  });
  await releaseDue(new Date(mute.until));
  expect(await api.get(`/incidents/${ids.b}`)).toMatchObject({ state: "open", muteReason: null });
});

it("lists damage that got through before newer damage that was stopped", async () => {
  const cluster = newCluster();
  await push(firing({ cluster, key: "a", title: "got through", severity: "critical", urgent: true }));
  await push(firing({ cluster, key: "b", title: "stopped", severity: "critical" }));
  expect(await api.list("/incidents", { cluster, limit: "1" })).toMatchObject([
    { title: "got through" },
    { title: "stopped" },
  ]);
});

it("names what is wrong with a request", async () => {
  const cluster = newCluster();
  await push(firing({ cluster }));
  const mute = async (body) =>
    (await api.request("POST", `/incidents/${(await only(cluster)).id}/mute`, body)).body.detail;
  expect(await mute({ reason: " ", until: Date.now() + MINUTE })).toBe("reason: must not be empty");
  expect(await mute({ reason: "x" })).toBe("until: is required");
  expect(await mute({ reason: "x", until: "2020-01-01T00:00:00Z" })).toBe("until: must be in the future");
  for (const id of ["nope", randomUUID()])
    expect((await api.request("POST", `/incidents/${id}/resolve`)).status).toBe(404);
  for (const query of ["cursor=x", "state=odd"])
    expect((await api.request("GET", `/incidents?${query}`)).status).toBe(400);
});

it("keeps evidence for as long as its incident, and an unresolved incident for ever", async () => {
  const [cluster, open, resolved] = [newCluster(), randomUUID(), randomUUID()];
  await push(
    firing({ cluster, key: "open", subjectId: open }),
    firing({ cluster, subjectId: resolved }),
    cleared({ cluster }),
  );
  const isBacking = async (id) => (await db().$queryRaw`SELECT ${backsIncident(Prisma.sql`${id}::uuid`)} AS is`)[0].is;
  await incidentsFeature.prune({ records: new Date(Date.now() - MINUTE) });
  expect([await isBacking(open), await isBacking(resolved)]).toEqual([true, true]);
  await incidentsFeature.prune({ records: new Date(Date.now() + MINUTE) });
  expect([await isBacking(open), await isBacking(resolved)]).toEqual([true, false]);
  expect((await only(cluster)).state).toBe("open");
});
