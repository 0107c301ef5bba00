import { once } from "node:events";
import type { Server } from "node:http";
import { settings } from "@/lib/settings";
import { UserError } from "@/lib/user-error";

export async function listen(server: Server): Promise<void> {
  const { host, port } = settings();
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(
      code === "EADDRINUSE"
        ? `Port ${port} is taken. Stop what is using it, or set PORT to a free one.`
        : `Cannot listen on ${host}, port ${port} (${code}). Check SHUFFLEWATCH_HOST and PORT.`,
    );
  }
}
