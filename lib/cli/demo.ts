import { Command } from "commander";
import { serverAddress } from "./server-address";

export const demoCommand = new Command("demo")
  .description("send a day of demo reports to a running server")
  .option("--remove", "remove the demo data instead")
  .action(async ({ remove }: { remove?: boolean }) => {
    const { DEMO_PAGE, removeDemo, sendDemo } = await import("@/lib/demo/send");
    await (remove ? removeDemo() : sendDemo());
    console.log(remove ? "The demo data is removed." : `See them at ${serverAddress().url}${DEMO_PAGE}`);
  });
