import { Command } from "commander";
import { callServer } from "./call-server";

export const signInCommand = new Command("sign-in")
  .description("print a link that signs one browser in as the admin")
  .action(async () => console.log((await callServer<{ url: string }>("POST", "/session/links")).url));
