"use client";

import { Children, isValidElement, type ComponentProps, type ReactNode } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { AppLink, Card, CodeBlock, useScrollToHash } from "@/components/ui";

const OTHER_RUNBOOK = /^(?:\.\/)?([\w-]+)\.md(#.*)?$/;

function textOf(node: ReactNode): string {
  return Children.toArray(node)
    .map((child) => (isValidElement<{ children?: ReactNode }>(child) ? textOf(child.props.children) : String(child)))
    .join("");
}

/** A section's anchor is its heading, which is the code that findings link to. */
function anchorOf(heading: string): string {
  return heading.replaceAll(/\W+/g, "-");
}

function SectionHeading({ children }: ComponentProps<"h2">): ReactNode {
  const id = anchorOf(textOf(children));
  return (
    <h2
      id={id}
      tabIndex={-1}
      className="mt-6 border-t pt-5 text-base font-semibold outline-none first:mt-0 first:border-0 first:pt-0 focus:text-accent"
    >
      {children}
    </h2>
  );
}

function RunbookLink({ href = "", children }: ComponentProps<"a">): ReactNode {
  const [, area, hash = ""] = OTHER_RUNBOOK.exec(href) ?? [];
  if (area) return <AppLink href={`/runbook/${area}${hash}`}>{children}</AppLink>;
  if (href.startsWith("#") || URL.canParse(href)) {
    return (
      <a href={href} rel="noreferrer" className="link">
        {children}
      </a>
    );
  }
  // The rest of the manual is not served, so name the file.
  return (
    <>
      {children} (<code>{new URL(href, "file:///docs/runbook/").pathname.slice(1)}</code>)
    </>
  );
}

const COMPONENTS: Components = {
  h1: () => null,
  h2: SectionHeading,
  h3: ({ children }) => <h3 className="font-semibold">{children}</h3>,
  a: RunbookLink,
  pre: ({ children }) => <CodeBlock code={textOf(children).trimEnd()} />,
  code: ({ children }) => <code className="rounded bg-subtle px-1 py-0.5 wrap-anywhere">{children}</code>,
  ul: ({ children }) => <ul className="list-disc space-y-1 pl-5">{children}</ul>,
  ol: ({ children }) => <ol className="list-decimal space-y-1 pl-5">{children}</ol>,
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto">
      <table className="w-full text-left [&_:is(td,th)]:border-b [&_:is(td,th)]:py-2 [&_:is(td,th)]:pr-4">
        {children}
      </table>
    </div>
  ),
};

export function RunbookText({ markdown }: { markdown: string }): ReactNode {
  useScrollToHash();
  const headings = [...markdown.matchAll(/^## (.+)$/gm)].map(([, heading]) => heading.replaceAll("`", "").trim());
  return (
    <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,52rem)_17rem]">
      <Card className="leading-relaxed sm:p-6">
        <Markdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
          {markdown}
        </Markdown>
      </Card>
      <nav aria-label="Sections" className="sticky top-4 max-h-[calc(100dvh-2rem)] overflow-y-auto px-1 max-xl:hidden">
        {headings.map((heading) => (
          <a
            key={heading}
            href={`#${anchorOf(heading)}`}
            className="block truncate py-1 text-xs text-muted hover:text-accent"
          >
            {heading}
          </a>
        ))}
      </nav>
    </div>
  );
}
