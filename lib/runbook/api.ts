import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { endpoint } from "@/lib/http/endpoint";
import { packageRoot } from "@/lib/package-root";
import { RUNBOOK_AREAS } from "@/lib/shared/runbooks";

export const getRunbook = endpoint({
  method: "GET",
  path: "/runbooks/{area}",
  scope: "read",
  summary: "Read an area's runbook, as Markdown",
  params: z.object({ area: z.enum(RUNBOOK_AREAS, "has no runbook") }),
  handle: async ({ params }) => ({
    markdown: await readFile(join(packageRoot, "docs/runbook", `${params.area}.md`), "utf8"),
  }),
});
