import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { applyAction, applyTime } from "@/lib/incidents/rules/actions";
import { applySignals, unopenedIncident } from "@/lib/incidents/rules/signals";
import { cleared, firing, MINUTE } from "./signals";

/** One incident kept in memory, with a clock that moves only when told to. */
class Life {
  now = new Date("2026-03-01T03:00:00Z");
  incident = unopenedIncident("id", firing({ time: this.now.getTime() }), this.now);
  parts = new Map();
  heard = [];
  timeline = [];

  get firing() {
    return [...this.parts.values()].filter((part) => part.state === "firing");
  }
  get events() {
    return this.heard.map(({ type }) => type.replace("incident.", ""));
  }
  keep(change) {
    if (!change) return this;
    this.incident = change.incident;
    for (const part of change.parts) this.parts.set(part.name, part);
    if (this.incident.state === "resolved") for (const part of this.firing) part.state = "dismissed";
    if (change.announcement) this.heard.push(change.announcement);
    this.timeline.push(...change.entries);
    return this;
  }
  signal(...signals) {
    const timed = signals.map((signal) => ({ ...signal, time: this.now.getTime() - (signal.age ?? 0) }));
    return this.keep(applySignals(this.incident, [...this.parts.values()], timed, this.now));
  }
  act(action, fields = {}) {
    return this.keep(applyAction(this.incident, this.firing, { action, ...fields }, "ada", this.now));
  }
  mute(minutes = 60) {
    return this.act("mute", { reason: "known", until: new Date(this.now.getTime() + minutes * MINUTE) });
  }
  wait(minutes) {
    this.now = new Date(this.now.getTime() + minutes * MINUTE);
    return this.keep(applyTime(this.incident, this.firing, this.now));
  }
}

const critical = (fields) => firing({ severity: "critical", title: "Shuffle mismatched", ...fields });

describe("grouping", () => {
  it("speaks with the worst firing part, and resolves only when all have cleared", () => {
    const life = new Life().signal(firing({ part: "a" })).signal(critical({ part: "b" }));
    expect(life.incident).toMatchObject({ severity: "critical", title: "Shuffle mismatched", firingParts: 2 });
    expect(life.signal(cleared({ part: "b" })).incident).toMatchObject({ state: "open", severity: "warning" });
    expect(life.signal(cleared({ part: "a" })).events).toEqual(["opened", "escalated", "downgraded", "resolved"]);
    expect(life.heard.at(-1).routedSeverity).toBe("critical");
  });

  it("is resolved neither by silence nor by a healthy neighbour", () => {
    const life = new Life().signal(firing({ part: "stuck" })).signal(cleared({ part: "healthy" }));
    expect(life.wait(100_000).incident.state).toBe("open");
  });

  it("remembers, without paging, what began and ended in one batch", () => {
    const life = new Life().signal(firing(), cleared());
    expect(life.incident).toMatchObject({ state: "resolved", episodes: 1 });
    expect(life.events).toEqual([]);
  });

  it("keeps its owner when one part recovers as another fails", () => {
    const life = new Life().signal(firing({ part: "a" })).act("acknowledge");
    expect(life.signal(cleared({ part: "a" }), firing({ part: "b" })).incident.state).toBe("acknowledged");
  });
});

describe("after a person resolves", () => {
  const resolved = () => new Life().signal(critical()).act("resolve");

  it("regresses on newer evidence, or on another part", () => {
    expect(resolved().wait(1).signal(critical()).incident).toMatchObject({
      state: "open",
      episodes: 2,
      firingParts: 1,
    });
    expect(resolved().signal(firing({ part: "other" })).events).toEqual(["opened", "resolved", "opened"]);
  });

  it("ignores the same evidence judged again, and an improvement", () => {
    expect(resolved().signal(critical()).incident.state).toBe("resolved");
    expect(resolved().wait(1).signal(firing()).incident.state).toBe("resolved");
  });

  it("takes notes and nothing else", () => {
    const life = resolved().act("acknowledge").mute().act("note", { text: "bad disk" });
    expect(life.incident.state).toBe("resolved");
    expect(life.timeline.at(-1)).toEqual({ kind: "note", text: "bad disk", actor: "ada" });
  });
});

describe("acknowledged", () => {
  it("stays so through more evidence, even when that is worse", () => {
    const life = new Life()
      .signal(firing())
      .act("acknowledge")
      .signal(critical({ part: "1" }));
    expect(life.incident).toMatchObject({ state: "acknowledged", stateChangedBy: "ada", severity: "critical" });
  });

  it("reopens once for an urgent part", () => {
    const life = new Life()
      .signal(critical())
      .act("acknowledge")
      .signal(critical({ urgent: true }));
    expect(life.events).toEqual(["opened", "acknowledged", "reopened"]);
    expect(life.act("acknowledge").signal(critical({ urgent: true })).incident.state).toBe("acknowledged");
  });
});

describe("muted", () => {
  const muted = () => new Life().signal(firing({ magnitude: 100 })).mute();

  it("survives more of the same, and ends on time", () => {
    const life = muted()
      .signal(firing({ magnitude: 199 }))
      .wait(59);
    expect(life.incident).toMatchObject({ state: "muted", muteReason: "known" });
    expect(life.wait(1).events).toEqual(["opened", "muted", "reopened"]);
  });

  it.each([
    ["severity", critical()],
    ["magnitude", firing({ magnitude: 200 })],
    ["spreading", firing({ part: "1", magnitude: 100 })],
    ["urgency", firing({ urgent: true })],
  ])("returns when it gets worse by %s", (_, signal) => {
    expect(muted().signal(signal).incident).toMatchObject({ state: "open", mutedUntil: null });
  });

  it("stays muted when it flaps", () => {
    const life = muted()
      .signal(cleared())
      .wait(1)
      .signal(firing({ magnitude: 100 }));
    expect(life.events).toEqual(["opened", "muted", "resolved"]);
    expect(life.wait(60).events.at(-1)).toBe("opened");
  });
});

describe("who is paged", () => {
  const held = (fields) => critical({ holdMs: 5 * MINUTE, ...fields });

  it("waits out a hold, which more evidence does not extend, and then tells the severity of that moment", () => {
    const life = new Life()
      .signal(held())
      .wait(4)
      .signal(held({ severity: "warning" }));
    expect(life.events).toEqual([]);
    expect(life.wait(1).heard).toMatchObject([{ type: "incident.opened", routedSeverity: "warning" }]);
  });

  it("holds an escalation too", () => {
    const life = new Life().signal(firing()).signal(held({ part: "1" }));
    expect(life.events).toEqual(["opened"]);
    expect(life.wait(5).events).toEqual(["opened", "escalated"]);
  });

  it("waits for nothing when urgent", () => {
    expect(new Life().signal(held()).signal(held({ urgent: true })).events).toEqual(["opened"]);
  });

  it("pages nobody for what a person took during the hold", () => {
    expect(new Life().signal(held()).act("acknowledge").wait(10).act("resolve").events).toEqual([]);
  });

  it.each([
    ["a known false alarm", { quiet: true }],
    ["old evidence", { age: 61 * MINUTE, urgent: true }],
    ["demo data", { cluster: "demo:east" }],
  ])("opens but pages nobody for %s", (_, fields) => {
    const life = new Life().signal(critical(fields)).wait(60);
    expect(life.incident).toMatchObject({ state: "open", quiet: true });
    expect(life.act("acknowledge").act("resolve").events).toEqual([]);
  });

  it("pages when fresh evidence joins old, and not when old joins an acknowledged incident", () => {
    const life = new Life()
      .signal(firing({ age: 120 * MINUTE }))
      .signal(firing())
      .act("acknowledge");
    expect(life.signal(critical({ part: "1", urgent: true, age: 120 * MINUTE })).events).toEqual([
      "opened",
      "acknowledged",
    ]);
  });
});

it("keeps its totals and its story straight under any sequence of steps", () => {
  const signal = fc.record({
    part: fc.constantFrom("a", "b", "c"),
    state: fc.constantFrom("firing", "cleared"),
    severity: fc.constantFrom("warning", "critical"),
    magnitude: fc.nat(5),
    holdMs: fc.constantFrom(0, 5 * MINUTE),
    age: fc.constantFrom(0, 0, 120 * MINUTE),
    quiet: fc.constantFrom(false, false, true),
    urgent: fc.constantFrom(false, false, true),
  });
  const step = fc.oneof(
    fc.array(signal, { minLength: 1, maxLength: 3 }).map((signals) => (life) => life.signal(...signals.map(firing))),
    fc.constantFrom("acknowledge", "resolve", "reopen").map((action) => (life) => life.act(action)),
    fc.nat(10).map((minutes) => (life) => life.wait(minutes)),
    fc.constant((life) => life.mute(8)),
  );
  const property = fc.property(fc.array(step, { maxLength: 40, size: "max" }), (steps) => {
    const life = new Life();
    for (const take of steps) {
      const { incident, firing: parts, events } = take(life);
      expect(incident.firingParts).toBe(parts.length);
      expect(incident.magnitude).toBe(parts.reduce((sum, part) => sum + part.magnitude, 0));
      expect(incident.state === "resolved").toBe(parts.length === 0);
      if (parts.length > 0)
        expect(incident.severity === "critical").toBe(parts.some((part) => part.severity === "critical"));
      const isTold = events.length > 0 && events.at(-1) !== "resolved";
      if (incident.state === "resolved") expect(isTold).toBe(false);
      if (incident.state === "open" && parts.some((part) => part.pageAt && part.pageAt <= life.now))
        expect(isTold).toBe(true);
    }
    life.events.forEach((event, index) =>
      expect(event === "opened").toBe(index === 0 || life.events[index - 1] === "resolved"),
    );
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
