"use client";

import { useState, type ReactNode } from "react";
import { Button, FormDialog, useApiMutation } from "@/components/ui";

interface DeleteButtonProps {
  verb: string;
  name: string;
  path: string;
  /** What follows from it. */
  children: ReactNode;
}

export function DeleteButton({ verb, name, path, children }: DeleteButtonProps): ReactNode {
  const [isConfirming, setIsConfirming] = useState(false);
  const removal = useApiMutation(() => ({ method: "DELETE", path }));
  const close = (): void => setIsConfirming(false);
  return (
    <>
      <Button small onClick={() => setIsConfirming(true)}>
        {verb}
      </Button>
      {isConfirming && (
        <FormDialog
          title={`${verb} ${name}?`}
          submitLabel={verb}
          danger
          status={removal}
          onSubmit={() => removal.mutate(undefined, { onSuccess: close })}
          onClose={close}
        >
          <p>{children}</p>
        </FormDialog>
      )}
    </>
  );
}
