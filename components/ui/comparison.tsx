import clsx from "clsx";
import { Equal, EqualNot } from "lucide-react";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./tone";

export interface ComparisonRow {
  label: string;
  expected: ReactNode;
  observed: ReactNode;
  /** Leave out where one side is not known. */
  differs?: boolean;
  /** How far apart they are, such as "+576". */
  difference?: ReactNode;
}

interface ComparisonProps {
  rows: ComparisonRow[];
  expectedLabel?: string;
  observedLabel?: string;
  /** What a difference means here. */
  tone?: Tone;
}

function Difference({ row, tone }: { row: ComparisonRow; tone: Tone }): ReactNode {
  if (row.differs === undefined) return <span className="text-muted">{row.difference ?? "Cannot tell"}</span>;
  const Icon = row.differs ? EqualNot : Equal;
  return (
    <span className={clsx("inline-flex items-center gap-1", row.differs ? TONES[tone].text : "text-muted")}>
      <Icon aria-hidden className="size-3.5 shrink-0" />
      {row.differs ? (row.difference ?? "Differs") : "Same"}
    </span>
  );
}

/** Expected beside observed, with the difference. */
export function Comparison(props: ComparisonProps): ReactNode {
  const { rows, expectedLabel = "Expected", observedLabel = "Observed", tone = "broken" } = props;
  return (
    <div tabIndex={0} className="overflow-x-auto rounded-lg border">
      <table className="w-full text-right tabular-nums max-sm:text-xs [&_:is(td,th)]:px-1 max-sm:[&_tr>:first-child]:pl-2 max-sm:[&_tr>:last-child]:pr-2 [&_:is(td,th)]:py-2 sm:[&_:is(td,th)]:px-3">
        <thead className="bg-subtle/60 text-xs text-muted">
          <tr>
            <td />
            {[expectedLabel, observedLabel, "Difference"].map((label) => (
              <th key={label} scope="col" className="font-medium">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.label} className="border-t">
              <th scope="row" className="text-left font-normal text-muted">
                {row.label}
              </th>
              <td>{row.expected}</td>
              <td className={clsx(row.differs && ["font-semibold", TONES[tone].text])}>{row.observed}</td>
              <td>
                <Difference row={row} tone={tone} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
