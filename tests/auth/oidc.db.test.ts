import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { oidcSettings } from "@/lib/auth/oidc-settings";
import { roleOf } from "@/lib/auth/roles";
import { testServer } from "../support/server";
import { startProvider } from "./provider";

const provider = await startProvider();
afterAll(provider.close);
const api = await testServer(provider.env);
provider.admit(api.url);

/** Keeps cookies, and follows redirects only when told to. */
function newBrowser() {
  const jar = new Map();
  async function visit(url, form) {
    const headers = { cookie: [...jar].map((pair) => pair.join("=")).join("; ") };
    const response = await fetch(url, {
      redirect: "manual",
      headers,
      ...(form && { method: "POST", body: new URLSearchParams(form) }),
    });
    for (const cookie of response.headers.getSetCookie()) jar.set(...cookie.match(/^(.*?)=([^;]*)/).slice(1));
    const location = response.headers.get("location");
    return { location: location && new URL(location, url).href, text: await response.text() };
  }
  /** Goes through the provider's login and consent forms, and stops at the address that it sends the browser back to. */
  async function logIn(login, next = "/") {
    let { location } = await visit(`${api.url}/api/v1/session/oidc?${new URLSearchParams({ next })}`);
    while (!location.startsWith(api.url)) {
      const page = await visit(location);
      const prompt = page.text.match(/name="prompt" value="(\w+)"/)?.[1];
      location = page.location ?? (await visit(location, { prompt, login, password: "any" })).location;
    }
    return location;
  }
  return { visit, logIn, me: async () => JSON.parse((await visit(`${api.url}/api/v1/me`)).text) };
}

it.each([
  ["ada", "ada@example.com", "admin"],
  ["grace", "grace@example.com", "respond"],
  ["edsger", "edsger@partner.example", "read"],
])("signs %s in with the widest role that fits, and returns to the page asked for", async (login, name, scope) => {
  const browser = newBrowser();
  const { location } = await browser.visit(await browser.logIn(login, "/incidents/7?tab=é"));
  expect(location).toBe(`${api.url}/incidents/7?tab=%C3%A9`);
  expect(await browser.me()).toEqual({ name, scope });
});

it.each(["stranger", "mallory"])("turns away %s, whom no rule fits", async (login) => {
  const browser = newBrowser();
  expect((await browser.visit(await browser.logIn(login))).location).toContain("/sign-in?problem=no_role");
  expect((await browser.me()).status).toBe(401);
});

it("finishes only in the browser that began, and only with the provider's own code", async () => {
  const [browser, other] = [newBrowser(), newBrowser()];
  const callback = await browser.logIn("ada");
  expect((await other.visit(callback)).location).toContain("problem=expired");
  expect((await browser.visit(callback.replace("code=", "code=x"))).location).toContain("problem=provider");
  expect([(await other.me()).status, (await browser.me()).status]).toEqual([401, 401]);
});

it.each(["https://elsewhere.example", "//elsewhere.example", "/\\elsewhere.example", "@elsewhere.example"])(
  "stays on this site when asked for %s",
  async (next) => {
    const browser = newBrowser();
    const { location } = await browser.visit(await browser.logIn("ada", next));
    expect(new URL(location).origin).toBe(api.url);
  },
);

it("reads groups from a nested claim or a namespaced one", () => {
  const members = { admin: [], respond: ["on-call"], read: [] };
  expect(roleOf({ realm_access: { roles: ["on-call"] } }, { members, groupsClaim: "realm_access.roles" })).toBe(
    "respond",
  );
  expect(
    roleOf({ "https://example.com/group": "on-call" }, { members, groupsClaim: "https://example.com/group" }),
  ).toBe("respond");
});

it("refuses settings that would let nobody in", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const role of ["ADMINS", "RESPONDERS", "VIEWERS"]) vi.stubEnv(`SHUFFLEWATCH_OIDC_${role}`, "");
  expect(oidcSettings).toThrow(/Say who may sign in/);
});
