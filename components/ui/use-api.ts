"use client";

import {
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useState } from "react";
import { request, withParams, type ApiRequest, type Params } from "./request";

const POLL_MS = 10_000;
const PAGE_SIZE = 50;
// A server that hangs must show up as stale data, not as a refresh that never ends.
const READ_TIMEOUT_MS = 30_000;

interface ReadOptions {
  enabled?: boolean;
  /** How often to refresh; false for what cannot change. */
  pollMs?: number | false;
}

/** Reads and polls an endpoint. While only `params` change, the last reply stays on screen. */
export function useApi<Reply>(path: string, params?: Params, options: ReadOptions = {}): UseQueryResult<Reply> {
  return useQuery<Reply>({
    queryKey: [path, params],
    queryFn: ({ signal }) => request({ path, params }, AbortSignal.any([signal, AbortSignal.timeout(READ_TIMEOUT_MS)])),
    placeholderData: (previous, previousQuery) => (previousQuery?.queryKey[0] === path ? previous : undefined),
    refetchInterval: options.pollMs ?? POLL_MS,
    enabled: options.enabled,
  });
}

export interface ListPage {
  items: unknown[];
  next: string | null;
}

export interface ApiList<Page extends ListPage> {
  query: UseQueryResult<Page>;
  pageNumber: number;
  toPrevious?: () => void;
  toNext?: () => void;
}

/** Reads a cursor list a page at a time, so that polling costs the same however far one has paged. */
export function useApiList<Page extends ListPage>(path: string, params?: Params, options?: ReadOptions): ApiList<Page> {
  const listId = withParams(path, params);
  const [trail, setTrail] = useState({ listId, cursors: [] as string[] });
  if (trail.listId !== listId) setTrail({ listId, cursors: [] });
  const { cursors } = trail;

  const query = useApi<Page>(path, { limit: PAGE_SIZE, ...params, cursor: cursors.at(-1) }, options);
  const next = query.data?.next;
  const toNext = (cursor: string): void => {
    if (!query.isPlaceholderData) setTrail({ listId, cursors: [...cursors, cursor] });
  };
  return {
    query,
    pageNumber: cursors.length + 1,
    toPrevious: cursors.length > 0 ? () => setTrail({ listId, cursors: cursors.slice(0, -1) }) : undefined,
    toNext: next ? () => toNext(next) : undefined,
  };
}

/** Sends a request (POST unless it says otherwise), then refreshes everything on screen. */
export function useApiMutation<Input = void, Reply = unknown>(
  toRequest: (input: Input) => ApiRequest,
): UseMutationResult<Reply, Error, Input> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input: Input) => request<Reply>({ method: "POST", ...toRequest(input) }),
    onSuccess: () => void client.invalidateQueries(),
  });
}
