export const MINUTE = 60_000;

export function firing(fields = {}) {
  return {
    area: "shuffle",
    cluster: "east",
    key: "app-1",
    part: "0",
    state: "firing",
    severity: "warning",
    title: "Shuffle 0 failed",
    advice: "Rerun the job.",
    href: "/shuffles/east/app-1/0",
    subjectId: "00000000-0000-8000-8000-000000000001",
    time: Date.now(),
    ...fields,
  };
}

export const cleared = (fields = {}) => firing({ state: "cleared", ...fields });
