import { NextResponse, type NextRequest } from "next/server";
import { SESSION_COOKIE } from "@/lib/shared/session-cookie";

function contentSecurityPolicy(nonce: string): string {
  // React's development build rebuilds server stack traces with eval.
  const devOnly = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${devOnly}`,
    // Charts position their parts with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Pages hold no data, and the API checks the session itself. This only spares a stranger the empty frame. */
function isStranger({ cookies, headers, nextUrl }: NextRequest): boolean {
  return nextUrl.pathname !== "/sign-in" && !cookies.has(SESSION_COOKIE) && !headers.has("authorization");
}

export function proxy(request: NextRequest): NextResponse {
  if (isStranger(request)) {
    const next = request.nextUrl.pathname + request.nextUrl.search;
    return NextResponse.redirect(new URL(`/sign-in?${new URLSearchParams({ next })}`, request.url));
  }
  const policy = contentSecurityPolicy(btoa(crypto.randomUUID()));
  // Next finds the nonce for its own scripts in the request's copy of the header.
  const headers = new Headers(request.headers);
  headers.set("content-security-policy", policy);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set("content-security-policy", policy);
  response.headers.set("referrer-policy", "same-origin");
  response.headers.set("x-content-type-options", "nosniff");
  return response;
}

// Never match /api: Next buffers a matched request's body, and silently cuts it at 10 MB.
export const config = { matcher: "/((?!api/|_next/|icon\\.svg).*)" };
