"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import clsx from "clsx";
import { CloudOff, Inbox, RefreshCw, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ButtonLink } from "./button";
import { CodeBlock } from "./code";
import { ingestCurl } from "./curl";
import { ApiError } from "./request";
import { Notice } from "./status";
import { Time } from "./time";

export function LoadingState(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="space-y-3 py-4 motion-safe:animate-pulse">
      {["w-2/5", "w-full", "w-11/12", "w-3/4"].map((width) => (
        <div key={width} className={clsx("h-4 rounded bg-line", width)} />
      ))}
    </div>
  );
}

interface MessageProps {
  icon: ReactNode;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

function Message({ icon, title, action, children }: MessageProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-xl flex-col items-center gap-1.5 py-8 text-center">
      <div className="mb-1.5 grid size-10 place-items-center rounded-full bg-subtle text-muted *:size-5">{icon}</div>
      <p className="font-semibold">{title}</p>
      {children && <div className="max-w-full text-muted">{children}</div>}
      {action && <div className="mt-2.5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

interface EmptyStateProps extends Omit<MessageProps, "icon"> {
  /** Example records. They are shown as the curl command that would fill the page. */
  records?: object[];
}

export function EmptyState({ records, ...message }: EmptyStateProps): ReactNode {
  return (
    <>
      <Message icon={<Inbox aria-hidden />} {...message} />
      {records && (
        <div className="mx-auto max-w-3xl pb-6">
          <CodeBlock label="Send a first report" code={ingestCurl(window.location.origin, records)} />
        </div>
      )}
    </>
  );
}

export function FailedState({ error, onRetry }: { error: Error; onRetry: () => void }): ReactNode {
  const isMissing = error instanceof ApiError && error.status === 404;
  return (
    <div role="alert">
      <Message
        icon={isMissing ? <SearchX aria-hidden /> : <CloudOff aria-hidden className="text-broken" />}
        title={isMissing ? "Not found" : "Could not load this"}
        action={
          isMissing ? (
            <ButtonLink href="/">Go to the overview</ButtonLink>
          ) : (
            <Button icon={RefreshCw} onClick={onRetry}>
              Try again
            </Button>
          )
        }
      >
        {error.message}
      </Message>
    </div>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Shows a query as loading, failed or loaded. Data outlives a failed refresh, and is then labelled stale. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data === undefined) {
    return query.error ? <FailedState error={query.error} onRetry={() => void query.refetch()} /> : <LoadingState />;
  }
  return (
    <div
      aria-busy={query.isPlaceholderData}
      className="space-y-4 transition-opacity aria-busy:opacity-60 aria-busy:delay-300"
    >
      {query.error && (
        <div role="status">
          <Notice tone="warning">
            <strong className="font-semibold">Stale</strong> since <Time value={query.dataUpdatedAt} />.{" "}
            {query.error.message}
          </Notice>
        </div>
      )}
      {children(query.data)}
    </div>
  );
}
