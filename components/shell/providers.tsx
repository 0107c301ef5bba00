"use client";

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { useState, type ReactNode } from "react";
import { ApiError, withParams } from "@/components/ui/request";

const MAX_RETRIES = 1;

function signInWhenUnauthorized(error: Error): void {
  const { pathname, search, hash } = window.location;
  if (error instanceof ApiError && error.status === 401 && pathname !== "/sign-in") {
    window.location.replace(withParams("/sign-in", { next: pathname + search + hash }));
  }
}

function createQueryClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({ onError: signInWhenUnauthorized }),
    mutationCache: new MutationCache({ onError: signInWhenUnauthorized }),
    // By default requests pause while the browser is offline, which would leave old data looking current.
    defaultOptions: {
      queries: {
        networkMode: "always",
        staleTime: 2000,
        retry: (failures, error) => failures < MAX_RETRIES && !(error instanceof ApiError && error.status < 500),
      },
      mutations: { networkMode: "always" },
    },
  });
}

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createQueryClient);
  return (
    <NuqsAdapter>
      <QueryClientProvider client={client}>{children}</QueryClientProvider>
    </NuqsAdapter>
  );
}
