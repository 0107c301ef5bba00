const HERE = "http://here.invalid";

/** The path to go to after signing in. Anything a browser would read as another site gives the overview. */
export function localPath(next: string | undefined): string {
  if (!next || !URL.canParse(next, HERE)) return "/";
  const { origin, pathname, search, hash } = new URL(next, HERE);
  return origin === HERE && !pathname.startsWith("//") ? pathname + search + hash : "/";
}
