// The application behind the server under test, as docs/pi-server.md describes it.
import { setImmediate } from "node:timers/promises";
import { ServerError, SessionNotFoundError } from "@earendil-works/pi-server";

/** @typedef {import("@earendil-works/pi-server").RoutedServerServiceAttachment} Endpoint */
/** @typedef {import("@earendil-works/pi-server").RoutedServerPresentation} Presentation */
/** @typedef {Parameters<Endpoint["invokeService"]>} Invocation */
/** @typedef {Invocation[2]} Context */
/** @typedef {{ id: string, topic: string, owner: object, next: () => void }} Subscription */

class Gate {
  isOpen = false;
  open = () => {};
  /** @type {Promise<undefined>} */
  opened = new Promise((resolve) => {
    this.open = () => {
      this.isOpen = true;
      resolve(undefined);
    };
  });
}

export class Fixture {
  /** @type {Map<string, Gate>} */
  #gates = new Map();
  /** @type {Set<Subscription>} */
  #subscriptions = new Set();
  #stopped = false;

  serverServices = {
    attachClient: (/** @type {Presentation} */ presentation) => this.#endpoint(null, presentation),
  };

  /** @param {string} id */
  async resolveSession(id) {
    if (id.startsWith("missing") || this.#gate(`end:${id}`).isOpen) throw new SessionNotFoundError();
    return { id, createdAt: 0, storageVersion: 1 };
  }

  /** @param {{ id: string }} metadata */
  async openSession({ id }) {
    // A real session is read from storage, so two connections can be opening it at once.
    await setImmediate();
    const end = this.#gate(`end:${id}`);
    return {
      terminated: end.opened,
      close: async () => end.open(),
      attachClient: async (/** @type {Context} */ context) => {
        if (id.startsWith("broken")) throw new Error("wireproof-secret");
        if (id.startsWith("slow")) await this.#pass(`ready:${id}`, false, context);
        return this.#endpoint(id);
      },
    };
  }

  /** Lets every waiting call go on, so that a shutdown can finish. */
  stop() {
    this.#stopped = true;
    for (const gate of this.#gates.values()) gate.open();
  }

  /** @param {string} name */
  #gate(name) {
    const gate = this.#gates.get(name) ?? new Gate();
    this.#gates.set(name, gate);
    if (this.#stopped) gate.open();
    return gate;
  }

  /**
   * @param {string} name
   * @param {boolean} abortable
   * @param {Context} context
   * @returns {Promise<string>}
   */
  #pass(name, abortable, { abortSignal }) {
    this.#gate(`started:${name}`).open();
    const gate = this.#gate(name);
    return new Promise((resolve, reject) => {
      const abort = () => {
        if (gate.isOpen) return;
        this.#gate(`aborted:${name}`).open();
        if (abortable) reject(abortSignal?.reason);
      };
      if (abortSignal?.aborted) abort();
      abortSignal?.addEventListener("abort", abort);
      void gate.opened.then(() => resolve(name));
    });
  }

  /**
   * @param {string | null} session
   * @param {Presentation} [presentation]
   * @returns {Endpoint}
   */
  #endpoint(session, presentation) {
    /** @type {Endpoint} */
    const endpoint = {
      invokeService: async ({ serviceId, member, args }, publish, context) => {
        if (serviceId === "fixture") return this.#call(member, [...args], session, context);
        if (serviceId === "pi.session-management" && presentation) {
          return void (await this.#manage(member, String(args[0]), presentation, context));
        }
        if (serviceId !== "$chord.service") throw new ServerError("service_not_found", "No such service");
        if (member === "subscribe") return this.#subscribe(args.map(String), endpoint, publish, context);
        if (member === "unsubscribe") return void this.#drop(endpoint, String(args[0]));
        throw new ServerError("service_member_not_found", "No such member");
      },
      release: () => {
        this.#drop(endpoint);
        if (session !== null) this.#gate(`released:${session}`).open();
      },
    };
    return endpoint;
  }

  /**
   * @param {string} member
   * @param {any[]} args
   * @param {string | null} session
   * @param {Context} context
   */
  #call(member, [first, count], session, context) {
    switch (member) {
      case "echo":
        return first;
      case "fill":
        return "x".repeat(first);
      case "where":
        return session;
      case "fail":
        throw first === undefined ? new Error("wireproof-secret") : new ServerError(first, "Asked to fail");
      case "open":
        return this.#gate(first).open();
      case "peek":
        return this.#gate(first).isOpen;
      case "wait":
      case "hold":
        return this.#pass(first, member === "wait", context);
      case "publish":
        for (const { topic, next } of this.#subscriptions) {
          if (topic === first) for (let sent = 0; sent < count; sent++) next();
        }
        return undefined;
      default:
        throw new ServerError("service_member_not_found", "No such member");
    }
  }

  /**
   * @param {string} member
   * @param {string} session
   * @param {Presentation} presentation
   * @param {Context} context
   */
  async #manage(member, session, presentation, context) {
    if (member === "attach") return presentation.attachSession(session, context);
    if (member === "detach") return presentation.detachSession(context);
    if (member === "release") return presentation.prepareSessionRemoval(session, context);
    if (member !== "remove") throw new ServerError("service_member_not_found", "No such member");
    await presentation.prepareSessionRemoval(session, context);
    this.#gate(`end:${session}`).open();
  }

  /**
   * @param {string[]} args
   * @param {Endpoint} owner
   * @param {Invocation[1]} publish
   * @param {Context} context
   */
  async #subscribe([id, topic, mode], owner, publish, context) {
    if (topic.startsWith("missing")) throw new ServerError("service_not_found", "No such topic");
    let sequence = 0;
    const next = () => {
      sequence += 1;
      void publish(id, { type: "state", member: "n", sequence, ops: [["r", sequence]] }, context);
    };
    const subscription = { id, topic, owner, next };
    this.#subscriptions.add(subscription);
    try {
      if (topic.startsWith("slow")) await this.#pass(`ready:${topic}`, true, context);
    } catch (error) {
      this.#subscriptions.delete(subscription);
      throw error;
    }
    const members = [{ name: "n", kind: "state", sequence: 0, ops: [["r", 0]] }];
    return { serviceId: topic, mode, instances: [{ members }] };
  }

  /**
   * @param {Endpoint} owner
   * @param {string} [id] Without it, all of the owner's subscriptions go.
   */
  #drop(owner, id) {
    for (const subscription of this.#subscriptions) {
      if (subscription.owner === owner && (id ?? subscription.id) === subscription.id) {
        this.#subscriptions.delete(subscription);
      }
    }
  }
}
