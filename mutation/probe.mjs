// Loaded ahead of the instrumented package. Notes each mutant that a run reaches, at once, since the
// adapter may be killed rather than exit.
import { appendFileSync } from "node:fs";
import { createRequire } from "node:module";

// The CommonJS packages in the bundle load Node's own modules through this.
globalThis.require = createRequire(import.meta.url);

const log = process.env.REACHED_LOG;
if (log) {
  // As a prototype, the proxy sees only the first count of each mutant.
  const firstCount = new Proxy({}, {
    set(_, id, value, receiver) {
      appendFileSync(log, `${String(id)}\n`);
      return Reflect.defineProperty(receiver, id, { value, writable: true, enumerable: true, configurable: true });
    },
  });
  const counts = Object.create(firstCount);
  Object.assign(globalThis, { __stryker__: { mutantCoverage: { static: counts, perTest: {} } } });
}
