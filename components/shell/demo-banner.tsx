"use client";

import { FlaskConical } from "lucide-react";
import { useParams, useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { Button, FormDialog, useApiMutation, useClusters, useMe, useScope } from "@/components/ui";
import { isDemoCluster } from "@/lib/shared/demo-clusters";

export function DemoBanner(): ReactNode {
  const router = useRouter();
  const scope = useScope();
  const { isAdmin } = useMe();
  const inPath = useParams<{ cluster?: string }>().cluster;
  const hasDemo = useClusters().data?.items.some(({ demo }) => demo);
  const [isConfirming, setIsConfirming] = useState(false);
  const removal = useApiMutation(() => ({ method: "DELETE", path: "/demo" }));
  const cluster = inPath ? decodeURIComponent(inPath) : scope.cluster;
  if (!hasDemo || !isDemoCluster(cluster ?? "")) return null;

  function leaveDemo(): void {
    setIsConfirming(false);
    router.push("/");
  }

  return (
    <div className="flex min-h-9 min-w-0 items-center gap-2 rounded-lg bg-accent-soft py-1 pr-1 pl-2.5 max-md:order-last max-md:w-full">
      <FlaskConical aria-hidden className="size-4 shrink-0 text-accent" />
      <p className="grow pr-2">
        <strong className="font-semibold text-accent">Demo data.</strong>{" "}
        <span className="max-xl:hidden">Made up, and kept apart from real reports.</span>
      </p>
      {isAdmin && (
        <Button small onClick={() => setIsConfirming(true)}>
          Remove demo data
        </Button>
      )}
      {isConfirming && (
        <FormDialog
          title="Remove the demo data?"
          submitLabel="Remove"
          danger
          status={removal}
          onSubmit={() => removal.mutate(undefined, { onSuccess: leaveDemo })}
          onClose={() => setIsConfirming(false)}
        >
          <p>
            This deletes every cluster whose name starts with <code>demo:</code>, with its reports and incidents. Real
            data stays.
          </p>
        </FormDialog>
      )}
    </div>
  );
}
