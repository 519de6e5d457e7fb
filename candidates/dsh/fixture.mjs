// The fixture of docs/mux-roles.md, as a Remote service of dsh.
import { RemoteError, TypertRemoteService } from "@deepseek-ai/dsh-typert-protocol";
import { codec, descriptor, parameter } from "./descriptors.mjs";

/** @type {Map<string, PromiseWithResolvers<void>>} */
const gates = new Map();

/** @param {string} name */
function gate(name) {
  const found = gates.get(name) ?? Promise.withResolvers();
  gates.set(name, found);
  return found;
}

/** Lets every held call go, so that none outlives its case. */
export function resetGates() {
  for (const held of gates.values()) held.resolve();
  gates.clear();
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
function waitForGate(name, signal) {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    gate(name).promise.then(resolve);
  });
}

class Fixture extends TypertRemoteService {
  /**
   * @param {any[][]} steps
   * @param {AbortSignal} signal
   */
  async *run(steps, signal) {
    const uplink = this.ctx.invocation.uplink()[Symbol.asyncIterator]();
    const lastGates = [];
    try {
      for (const [step, first, second] of steps) {
        if (step === "yield") yield first;
        else if (step === "wait") await waitForGate(first, signal);
        else if (step === "open") gate(first).resolve();
        else if (step === "finally") lastGates.push(gate(first));
        else if (step === "release") await uplink.return();
        else if (step === "fail") throw new RemoteError(first, "asked to fail", second);
        else if (step === "read" || step === "echo") {
          for (let next = await uplink.next(); !next.done; next = await uplink.next()) {
            yield next.value;
            if (step === "read") break;
          }
        } else throw new Error("asked to throw");
      }
    } finally {
      for (const last of lastGates) last.resolve();
    }
  }

  /**
   * @param {unknown} _gate the gateway has already waited for it
   * @param {any[][]} steps
   * @param {AbortSignal} signal
   */
  late(_gate, steps, signal) {
    return this.run(steps, signal);
  }

  unary() {
    return null;
  }
}

/** @param {unknown} value */
function onlyText(value) {
  if (typeof value !== "string") throw new TypeError("not text");
  return value;
}

/** @param {any} ctx */
export function installFixture(ctx) {
  new Fixture(ctx, "fixture");
  // The gateway resolves a lookup parameter while the stream is still opening.
  ctx.typert.lookups.register("fixtureGate", {
    parameter: "fixtureGate",
    wire: "gate",
    hostTypeSymbol: "wireproof#Gate",
    wireTypeSymbol: "wireproof#Value",
    resolve: (/** @type {string} */ name) => gate(name).promise.then(() => name),
  });
  const steps = parameter("steps");
  const heldGate = { ...parameter("gate"), source: "lookup", lookup: "fixtureGate" };
  const textUplink = { implementation: "run", uplink: { codec: codec(onlyText) } };
  ctx.typert.register({
    package: "wireproof",
    face: "host",
    schemas: [],
    invocations: [
      descriptor("fixture/run", { parameters: [steps] }),
      descriptor("fixture/text", { parameters: [steps], ...textUplink }),
      descriptor("fixture/late", { parameters: [heldGate, steps] }),
      descriptor("fixture/unary", { mode: undefined }),
    ],
  });
}
