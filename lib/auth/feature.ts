import type { Feature } from "@/lib/area";
import { db } from "@/lib/db/client";
import { authEndpoints } from "./api";

export const authFeature: Feature = {
  endpoints: authEndpoints,
  async prune(): Promise<number> {
    const expired = { where: { expiresAt: { lt: new Date() } } };
    return (await db().session.deleteMany(expired)).count + (await db().signInCode.deleteMany(expired)).count;
  },
};
