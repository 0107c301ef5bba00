// Preloaded into the installed product. It refuses any connection beyond this machine, and says so on standard error.
const { Socket } = process.getBuiltinModule("node:net");
const { writeSync } = process.getBuiltinModule("node:fs");

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [target, hostArgument] = args.flat();
  const host = typeof target === "object" ? target.host : hostArgument;
  if (host === "127.0.0.1") return connect.apply(this, args);
  writeSync(2, `CALLED HOME: ${host}\n`);
  throw new Error(`Refused a connection to ${host}.`);
};
