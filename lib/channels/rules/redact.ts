import { unescape } from "node:querystring";
import type { Destination } from "./model";

/** Anything shorter is a word such as `api`, and hiding it would only garble the answer. */
const MIN_SECRET_LENGTH = 8;

/** Hides a channel's credentials in a receiver's answer, which often quotes the path or the key it was sent. */
export function redact(text: string, { url, secret }: Destination): string {
  const { pathname, search, username, password } = new URL(url);
  const basicAuth = username || password ? Buffer.from(unescape(`${username}:${password}`)).toString("base64") : "";
  const inUrl = [pathname, ...pathname.split("/"), ...search.split(/[?&=]/)].filter(
    (piece) => piece.length >= MIN_SECRET_LENGTH,
  );
  return [...inUrl, password, basicAuth, secret ?? ""]
    .flatMap((piece) => (piece ? [piece, unescape(piece)] : []))
    .sort((a, b) => b.length - a.length)
    .reduce((shown, piece) => shown.replaceAll(piece, "[hidden]"), text);
}
