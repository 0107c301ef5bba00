import { RadioTower } from "lucide-react";
import type { ReactNode } from "react";
import { EXAMPLE_RECORDS } from "@/components/shuffle/examples";
import { ButtonLink, Card, CodeBlock, ingestCurl, PageHeader } from "@/components/ui";

const WATCHES = [
  {
    title: "Celeborn shuffles",
    text: "Compares what mappers wrote with what readers got, and names the output that was lost or doubled.",
  },
  {
    title: "Pinot routing",
    text: "Reruns segment pruning for each query, and shows when a broker asks for more segments than it needs.",
  },
  {
    title: "Spark checkpoints",
    text: "Reads offset logs, and checks that a query keeps its place when it moves from V1 to V2.",
  },
];

export function FirstRun(): ReactNode {
  return (
    <>
      <PageHeader
        title="Welcome to shufflewatch"
        description="Nothing has reported yet, so nothing is being checked."
      />
      <div className="grid gap-4 md:grid-cols-2">
        <Card title="Connect your platform">
          <p className="text-muted">
            Attach the agent or run a collector. Sources has the command for each, and shows when it reports.
          </p>
          <ButtonLink href="/sources" variant="primary" icon={RadioTower}>
            Set up a source
          </ButtonLink>
        </Card>
        <Card title="Or look around first">
          <p className="text-muted">
            Load a made-up day with every kind of fault. It stays apart from real data, and one button removes it.
          </p>
          <CodeBlock code="shufflewatch demo" />
          <p className="text-xs text-muted">
            In a checkout, start the server with <code>npm start -- --demo</code>.
          </p>
        </Card>
      </div>
      <Card title="What it checks">
        <dl className="grid gap-6 md:grid-cols-3">
          {WATCHES.map(({ title, text }) => (
            <div key={title}>
              <dt className="font-medium">{title}</dt>
              <dd className="mt-1 text-muted">{text}</dd>
            </div>
          ))}
        </dl>
      </Card>
      <Card
        title="Anything that can post JSON can report"
        description="Make an ingest token under Settings, and put it in SHUFFLEWATCH_TOKEN."
      >
        <CodeBlock code={ingestCurl(window.location.origin, EXAMPLE_RECORDS)} />
      </Card>
    </>
  );
}
