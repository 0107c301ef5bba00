import Link from "next/link";
import type { ReactNode } from "react";
import { StandalonePage } from "@/components/shell/standalone-page";

export default function NotFound(): ReactNode {
  return (
    <StandalonePage title="Page not found">
      <p className="text-muted">
        Nothing lives at this address.{" "}
        <Link href="/" className="link">
          Go to the overview
        </Link>
        .
      </p>
    </StandalonePage>
  );
}
