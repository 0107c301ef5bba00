import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { shellQuote } from "@/components/ui/curl";
import { formatAge, formatBytes, formatDifference, formatSize, formatTime } from "@/components/ui/format";
import { withParams } from "@/components/ui/request";
import { encodePath } from "@/lib/shared/paths";

const plain = (text: string) => text.replaceAll("\u00a0", " ");

describe("numbers", () => {
  it("keep every digit of a 64-bit value", () => {
    expect(plain(formatBytes("9223372036854775807"))).toBe("9,223,372,036,854,775,807 B");
    expect(formatDifference("9007199254740992", "9007199254740993")).toBe("+1");
  });

  it.each([
    [0, "0 B"],
    [1023, "1,023 B"],
    [1536, "1.5 KiB"],
    ["9223372036854775807", "8 EiB"],
  ])("round the size %s to %s", (bytes, text) => {
    expect(plain(formatSize(bytes))).toBe(text);
  });
});

describe("times", () => {
  it("say how long ago, or how far ahead", () => {
    const now = Date.UTC(2026, 2, 1);
    expect([now - 59_000, now - 5_400_000, now + 120_000].map((time) => plain(formatAge(time, now)))).toEqual([
      "just now",
      "1 h ago",
      "in 2 min",
    ]);
  });

  it("name another year, and show a number that is no date as it is", () => {
    expect(formatTime("2020-06-15T12:00:00Z")).toContain("2020");
    expect(formatTime(9e15)).toBe("9000000000000000");
  });
});

describe("users' text", () => {
  it("stays one path segment or one parameter", () => {
    expect(encodePath`/shuffles/${"a/b?c"}/${0}`).toBe("/shuffles/a%2Fb%3Fc/0");
    expect(withParams("/x", { q: "a&b=c", empty: "", none: undefined, zero: 0 })).toBe("/x?q=a%26b%3Dc&zero=0");
  });

  it("stays one shell word", () => {
    const text = `it's "$HOME" \`echo x\` \\ \n;`;
    expect(execFileSync("sh", ["-c", `printf %s ${shellQuote(text)}`], { encoding: "utf8" })).toBe(text);
  });
});
