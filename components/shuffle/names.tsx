import type { ReactNode } from "react";
import { NO_VALUE } from "@/components/ui";

/** Users' names in a table cell, cut short so that a long one cannot squeeze the other columns. */
export function Names({ text }: { text: string }): ReactNode {
  if (text === "") return NO_VALUE;
  return (
    <span title={text} className="line-clamp-2 max-w-56 min-w-28 wrap-anywhere">
      {text}
    </span>
  );
}
