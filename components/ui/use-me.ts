"use client";

import type { getMe } from "@/lib/auth/api";
import type { ReplyOf } from "@/lib/http/endpoint";
import { useApi } from "./use-api";

interface Me {
  name: string | undefined;
  canRespond: boolean;
  isAdmin: boolean;
}

/** Who is signed in. Pages use it to offer only what will work; the server does the enforcing. */
export function useMe(): Me {
  const { data } = useApi<ReplyOf<typeof getMe>>("/me", undefined, { pollMs: false });
  const isAdmin = data?.scope === "admin";
  return { name: data?.name, canRespond: isAdmin || data?.scope === "respond", isAdmin };
}
