"use client";

import { useEffect, useState, type ReactNode } from "react";
import { formatAge, formatTime, type Instant } from "./format";

const TICK_MS = 15_000;

/** The current time, moving on by itself even when polling brings nothing new. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}

interface TimeProps {
  value: Instant | null | undefined;
}

/** An absolute time with its zone; UTC on hover. */
export function Time({ value }: TimeProps): ReactNode {
  const utc = value === null || value === undefined ? undefined : new Date(value).toJSON();
  return (
    <time dateTime={utc} title={utc} className="whitespace-nowrap tabular-nums">
      {formatTime(value)}
    </time>
  );
}

/** "12 min ago"; the absolute time on hover. */
export function Ago({ value }: TimeProps): ReactNode {
  const now = useNow();
  if (value === null || value === undefined) return "never";
  return (
    <time dateTime={new Date(value).toJSON()} title={formatTime(value)} className="whitespace-nowrap">
      {formatAge(value, now)}
    </time>
  );
}
