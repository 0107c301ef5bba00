import assert from "node:assert/strict";

/** A client of the public API. A string or Buffer body goes as it is, and anything else as JSON. */
export function createClient(url: string, token: string) {
  async function request(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const isRaw = body === undefined || typeof body === "string" || Buffer.isBuffer(body);
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      redirect: "manual",
      headers: { ...(token && { authorization: `Bearer ${token}` }), "content-type": "application/json", ...headers },
      body: isRaw ? (body as BodyInit) : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /[/+]json\b/.test(response.headers.get("content-type") ?? "");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : null };
  }

  async function succeed(method: string, path: string, body?: unknown) {
    const reply = await request(method, path, body);
    assert.ok(reply.status < 300, `${method} ${path}: ${reply.text.slice(0, 500)}`);
    return reply.body;
  }

  return {
    url,
    token,
    request,
    get: (path: string, query?: Record<string, string>) =>
      succeed("GET", query ? `${path}?${new URLSearchParams(query)}` : path),
    post: (path: string, body: unknown = {}) => succeed("POST", path, body),
    put: (path: string, body: unknown) => succeed("PUT", path, body),
    delete: (path: string) => succeed("DELETE", path),
    as: (otherToken: string) => createClient(url, otherToken),
    /** Sends records and expects none to be rejected. */
    async ingest(records: unknown) {
      const result = await succeed("POST", "/ingest", records);
      assert.deepEqual(result.rejected, []);
      return result;
    },
    /** Every page of a list. */
    async list(path: string, query: Record<string, string> = {}) {
      const items: any[] = [];
      for (let cursor = ""; ;) {
        const page = await succeed("GET", `${path}?${new URLSearchParams({ limit: "1000", ...query, cursor })}`);
        items.push(...page.items);
        if (!page.next) return items;
        cursor = page.next;
      }
    },
  };
}

export type Client = ReturnType<typeof createClient>;
