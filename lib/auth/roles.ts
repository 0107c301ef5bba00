/** The scopes of an admin, a responder and a viewer, widest first. */
const ROLES = ["admin", "respond", "read"] as const;

export type Role = (typeof ROLES)[number];
export type Claims = Record<string, unknown>;

export interface RoleRules {
  /** A claim's name, or a path into one, such as `realm_access.roles`. */
  groupsClaim: string;
  /** Each entry is a group, `email:ada@example.com`, `email:*@example.com`, or `*` for anyone. */
  members: Record<Role, string[]>;
}

/** The widest role that the rules give this person. With none, they may not sign in. */
export function roleOf(claims: Claims, { groupsClaim, members }: RoleRules): Role | undefined {
  const nested = groupsClaim.split(".").reduce<unknown>((value, key) => (value as Claims | undefined)?.[key], claims);
  const groups = [claims[groupsClaim] ?? nested].flat();
  // Some providers let people type in any address.
  const email = claims.email_verified === true && typeof claims.email === "string" ? claims.email.toLowerCase() : null;
  const addresses = email ? [`email:${email}`, `email:*${email.slice(email.lastIndexOf("@"))}`] : [];
  const fits = (entry: string): boolean =>
    entry === "*" || (entry.startsWith("email:") ? addresses.includes(entry.toLowerCase()) : groups.includes(entry));
  return ROLES.find((role) => members[role].some(fits));
}
