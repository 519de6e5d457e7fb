// What is mutated, and where the work is kept.
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CANDIDATE = join(ROOT, "candidates/pi-npm");
export const PROGRAM = process.env.WIREPROOF ?? join(ROOT, "build/wireproof");

/**
 * `files` leaves out the socket transports and test helpers, which hold no rule of the protocol.
 * @type {Record<string, {files: string[], exports: Record<string, string>, cases: string[]}>}
 */
export const PACKAGES = {
  "pi-protocol": {
    files: ["cbor/*.js", "codec.js", "framing.js", "protocol.js"],
    exports: { "": "index.js" },
    // Only a server calls the package's checks of a version and a server id.
    cases: ["pi/cbor/", "pi/frame/", "pi/envelope/", "pi/server/handshake/accepted", "pi/server/handshake/version-7"],
  },
  "pi-server": {
    files: ["errors.js", "server.js", "session-router.js"],
    exports: { "": "index.js", "/unix": "transports/unix/index.js" },
    cases: ["pi/server/"],
  },
  "pi-client": {
    files: ["client.js", "connection.js", "errors.js", "promise.js"],
    exports: { "": "index.js", "/unix": "unix.js" },
    cases: ["pi/client/"],
  },
};

/** @param {string} name */
export const workFolder = (name) => join(ROOT, "build/mutation", name);

/** The packages named on the command line, or all. */
export function chosenPackages() {
  const names = process.argv.slice(2);
  const unknown = names.find((name) => !(name in PACKAGES));
  if (unknown) throw new Error(`There is no package ${unknown}; choose from ${Object.keys(PACKAGES).join(", ")}`);
  return names.length > 0 ? names : Object.keys(PACKAGES);
}
