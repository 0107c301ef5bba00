import type { ReactNode } from "react";
import { Button, CodeBlock, Dialog, Notice } from "@/components/ui";

interface SecretDialogProps {
  title: string;
  label: string;
  secret: string;
  onClose: () => void;
  /** How to use it. */
  children: ReactNode;
}

export function SecretDialog({ title, label, secret, onClose, children }: SecretDialogProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <Notice tone="warning">Copy it now. It is not shown again.</Notice>
      <CodeBlock label={label} code={secret} />
      <p className="text-muted">{children}</p>
      <div className="flex justify-end">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
