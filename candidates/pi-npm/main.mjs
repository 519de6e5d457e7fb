// The adapter's conversation: one request a line in, one reply or event a line out.
import * as codec from "./codec.mjs";

/** @typedef {{id: number, op: string, [field: string]: any}} Request */
/** @typedef {(event: object) => void} Emit */
/** @typedef {(request: Request, emit: Emit) => object | void | Promise<object | void>} Operation */

const CAPABILITIES = [
  ...Object.keys(codec.operations),
  ...["cbor-values", "maxDepth", "maxContainerLength", "maxByteLength", "maxFrameLength"],
  ...["pi-server.start", "handshakeTimeoutMs", "maxPendingBytes", "pi-client.start", "coverage"],
];

/** Loaded at their first operation, so that a run of the codec alone starts quickly. */
const MODULE_BY_PREFIX = new Map([
  ["pi-server", "./server.mjs"],
  ["pi-client", "./client.mjs"],
  ["coverage", "./coverage.mjs"],
]);

/** @type {Record<string, Operation>} */
const operations = {
  hello: () => ({ protocol: 1, name: "@earendil-works/pi 0.85.1", capabilities: CAPABILITIES }),
  ...codec.operations,
};

let unsent = "";

function flush() {
  process.stdout.write(unsent);
  unsent = "";
}

/**
 * Lines made in one turn, such as the replies to one chunk of input, share a write.
 * @type {Emit}
 */
function send(line) {
  const text = JSON.stringify(line);
  if (unsent === "") queueMicrotask(flush);
  unsent += `${text}\n`;
}

/** @param {Request} request */
async function answer(request) {
  try {
    const reply = operations[request.op](request, send);
    send({ id: request.id, ...(reply instanceof Promise ? await reply : reply) });
  } catch (error) {
    send({ id: request.id, crash: String(error) });
  }
}

/** @param {string} op */
async function load(op) {
  const path = MODULE_BY_PREFIX.get(op.split(".")[0]);
  if (path) Object.assign(operations, (await import(path)).operations);
}

// Most of the cost of a rejection is its stack trace.
Error.stackTraceLimit = 0;

let unfinished = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = chunk.split("\n");
  lines[0] = unfinished + lines[0];
  unfinished = lines.pop();
  for (const line of lines) {
    const request = JSON.parse(line);
    if (!(request.op in operations)) await load(request.op);
    answer(request);
  }
}
process.stdout.write(unsent, () => process.exit());
