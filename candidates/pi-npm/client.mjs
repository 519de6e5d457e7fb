// The pi-client role: upstream's client on its Unix transport.
import { Client, ServerError } from "@earendil-works/pi-client";
import { createUnixTransportFactory } from "@earendil-works/pi-client/unix";
import { ProtocolValidationError } from "@earendil-works/pi-protocol";
import { fromNotation, toNotation } from "./notation.mjs";

/** @typedef {import("./main.mjs").Operation} Operation */

/** @param {unknown} error */
const codeOf = (error) => (error instanceof ServerError ? error.code : undefined);

/** One client, with its calls and subscriptions under Wireproof's names. */
class Caller {
  /** @type {Map<string, AbortController>} */
  calls = new Map();
  /** @type {Map<string, { dispose(): Promise<void> }>} */
  subscriptions = new Map();

  /**
   * @param {import("./main.mjs").Request} request
   * @param {import("./main.mjs").Emit} emit
   */
  constructor({ url, serverId, limits }, emit) {
    this.emit = emit;
    const transportFactory = createUnixTransportFactory({ path: url.slice("unix:".length), ...limits });
    this.client = new Client({ serverId, transportFactory, ...limits });
    this.client.onConnectionStateChange(({ state, error }) => {
      if (state === "connected") this.emit({ event: state });
      if (state !== "disconnected") return;
      this.emit({ event: state, code: codeOf(error), protocolError: error instanceof ProtocolValidationError });
    });
  }

  /**
   * @param {string} event
   * @param {string} name
   * @param {unknown} [value]
   */
  report(event, name, value) {
    this.emit({ event, name, value: value === undefined ? undefined : toNotation(value) });
  }

  /**
   * @param {import("./main.mjs").Request} request
   * @param {(signal: AbortSignal) => Promise<void>} run
   */
  begin({ name, aborted }, run) {
    const controller = new AbortController();
    this.calls.set(name, controller);
    if (aborted) controller.abort();
    run(controller.signal).catch((error) => this.emit({ event: "failed", name, code: codeOf(error) }));
  }
}

/** @type {Caller} */
let current;

/** @type {Record<string, Operation>} */
export const operations = {
  "pi-client.start": (request, emit) => void (current = new Caller(request, emit)),
  // The state listener reports how it went.
  "pi-client.connect": () => void current.client.connect().catch(() => {}),
  "pi-client.disconnect": () => current.client.disconnect(),
  "pi-client.abort": ({ name }) => current.calls.get(name)?.abort(),
  "pi-client.route": () => current.emit({ event: "route", value: toNotation(current.client.attachment ?? null) }),

  "pi-client.call"(request) {
    const caller = current;
    const call = fromNotation(request.value);
    caller.begin(request, async (signal) => {
      caller.report("result", request.name, await caller.client.request(request.target, call, signal));
    });
  },

  "pi-client.subscribe"(request) {
    const caller = current;
    const { name, target, service, mode } = request;
    /** @param {unknown} update */
    const listener = (update) => caller.report("update", name, update);
    caller.begin(request, async (signal) => {
      const subscription = await caller.client.subscribeService(target, service, mode, listener, signal);
      caller.subscriptions.set(name, subscription);
      caller.report("result", name, subscription.snapshot);
      subscription.start();
    });
  },

  "pi-client.unsubscribe"({ name }) {
    const caller = current;
    const done = () => caller.report("unsubscribed", name);
    Promise.resolve(caller.subscriptions.get(name)?.dispose()).then(done, done);
  },

  async "pi-client.stop"() {
    current.emit = () => {};
    await current.client.dispose();
  },
};
