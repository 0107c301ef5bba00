"use client";

import { Upload } from "lucide-react";
import type { FormEvent, ReactNode } from "react";
import { Button, ButtonLink, Card, ErrorNotice, Notice, TextField, useApiMutation, withParams } from "@/components/ui";
import type { ReplyOf } from "@/lib/http/endpoint";
import type { postLog } from "@/lib/sources/upload";
import { useRealCluster } from "./real-cluster";

type Result = ReplyOf<typeof postLog>;

export function LogUpload(): ReactNode {
  const cluster = useRealCluster();
  const upload = useApiMutation<FormData, Result>((form) => {
    const file = form.get("file") as File;
    const text = (key: string): string => String(form.get(key)).trim();
    const params = {
      cluster: text("cluster"),
      timeZone: text("timeZone"),
      broker: text("broker"),
      appId: text("appId"),
    };
    return { path: "/logs", params: { ...params, fileName: file.name }, body: file };
  });
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    upload.mutate(new FormData(event.currentTarget));
  }
  return (
    <Card
      title="Upload a log"
      description="A Spark driver, executor or event log, a Flink log or a Pinot query log, plain or gzipped, up to 1 GiB. The file itself is not kept."
    >
      <form onSubmit={submit} className="space-y-4">
        <TextField label="Log file" type="file" name="file" required />
        <div className="grid gap-4 sm:grid-cols-2 lg:grid-cols-4">
          <TextField
            key={cluster}
            label="Cluster of the log"
            name="cluster"
            defaultValue={cluster}
            placeholder="default"
          />
          <TextField label="Time zone" name="timeZone" defaultValue="UTC" hint="Of the machine that wrote the log." />
          <TextField label="Broker" name="broker" hint="For Pinot, whose log does not name it." />
          <TextField label="Application id" name="appId" hint="For a Spark or Flink excerpt without it." />
        </div>
        <Button type="submit" variant="primary" icon={Upload} busy={upload.isPending}>
          Upload
        </Button>
      </form>
      <ErrorNotice error={upload.error} />
      <div role="status">{upload.data && <Outcome result={upload.data} />}</div>
    </Card>
  );
}

function Outcome({ result }: { result: Result }): ReactNode {
  const { cluster, range, failures, rejected, shuffleReads, queries, summary } = result;
  const [headline, ...details] = summary;
  const unremarkable = shuffleReads + queries === 0 ? "unknown" : "info";
  const links = (
    <>
      {shuffleReads > 0 && <ButtonLink href={withParams("/shuffles", { cluster, ...range })}>See shuffles</ButtonLink>}
      {queries > 0 && (
        <ButtonLink href={withParams("/routing", { cluster, tab: "queries", ...range })}>See queries</ButtonLink>
      )}
    </>
  );
  return (
    <Notice tone={failures > 0 ? "broken" : rejected > 0 ? "warning" : unremarkable} title={headline} action={links}>
      {details.map((line, index) => (
        <p key={index} className="wrap-anywhere">
          {line}
        </p>
      ))}
    </Notice>
  );
}
