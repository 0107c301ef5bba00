import type { IncomingMessage } from "node:http";
import type { z } from "zod";
import type { Caller, Scope } from "@/lib/auth/caller";

export interface Call<Params = unknown, Query = unknown, Body = unknown> {
  params: Params;
  query: Query;
  body: Body;
  caller: Caller;
  request: Request;
  /** For reading the body, which through `request` would cost more than the rest of a small call. */
  incoming: IncomingMessage;
}

export interface Endpoint<Params = unknown, Query = unknown, Body = unknown, Reply = unknown> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under `/api/v1`, with parameters in braces. */
  path: string;
  /** The least that a caller needs. Only the ways to sign in are `open`. */
  scope: Scope | "open";
  summary: string;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  /** Without it, the handler reads `incoming` itself. */
  body?: z.ZodType<Body>;
  /** A `Response` goes out as it is, nothing as 204, and anything else as JSON. */
  handle(call: Call<Params, Query, Body>): Promise<Reply> | Reply;
}

export const endpoint = <Params, Query, Body, Reply>(
  definition: Endpoint<Params, Query, Body, Reply>,
): Endpoint<Params, Query, Body, Reply> => definition;

/** A value as it is after JSON. */
export type Json<Value> = Value extends Date | bigint
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Json<Value[Key]> }
    : Value;

export type ReplyOf<Definition extends Endpoint> = Json<Awaited<ReturnType<Definition["handle"]>>>;
