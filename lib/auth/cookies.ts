import { parse, serialize } from "cookie";
import { settings } from "@/lib/settings";

export function readCookie(request: Request, name: string): string | undefined {
  return parse(request.headers.get("cookie") ?? "")[name];
}

/** `Lax` and not `Strict`, so that a link in a notification opens signed in. An age of 0 removes the cookie. */
export function cookieHeader(name: string, value: string, maxAgeSeconds: number): [string, string] {
  const secure = settings().publicUrl.startsWith("https:");
  return [
    "set-cookie",
    serialize(name, value, { httpOnly: true, sameSite: "lax", secure, path: "/", maxAge: maxAgeSeconds }),
  ];
}
