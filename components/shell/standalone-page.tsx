import type { ReactNode } from "react";
import { Logo } from "./logo";

/** The frame of pages that are seen without the navigation. */
export function StandalonePage({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col items-center justify-center gap-6 p-4 pb-24">
      <title>{`${title} · shufflewatch`}</title>
      <Logo />
      <div className="w-full space-y-4 rounded-xl border bg-surface p-6 shadow-xs">
        <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
        {children}
      </div>
    </main>
  );
}
