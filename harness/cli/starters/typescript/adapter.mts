// Speaks Wireproof's adapter protocol for candidate.mts. It needs no changes.
import type { Fields, Operation, StreamDecoder } from "./candidate.mts";

// Whatever the library logs goes to standard error, where it cannot pass for a reply.
globalThis.console = new console.Console(process.stderr);
const candidate = await import("./candidate.mts");

const HIGHEST_LIMITS = { maxDepth: 512, maxContainerLength: 2 ** 32 - 1, maxByteLength: 2 ** 32 - 1 };

const fromHex = (digits: string) => Buffer.from(digits, "hex");
const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");

// Deep and huge values travel through the library's own CBOR codec.
function carry(calls: Fields, argument: unknown) {
  const { result, error } = catchRefusal(() => ({ result: calls["pi-cbor"](argument, HIGHEST_LIMITS) }));
  if (error === undefined) return result;
  throw new Error(`with every limit at its highest, pi-cbor refused a value that it must carry: ${error}`);
}

function fromNotation(notation: any): unknown {
  if (Array.isArray(notation)) return notation.map(fromNotation);
  if (notation?.$float !== undefined) return fromHex(notation.$float).readDoubleBE();
  if (notation?.$bytes !== undefined) return fromHex(notation.$bytes);
  if (notation?.$cbor !== undefined) return carry(candidate.decoders, fromHex(notation.$cbor));
  if (notation?.$map === undefined) return notation;
  return Object.fromEntries(notation.$map.map(([key, value]: [string, unknown]) => [key, fromNotation(value)]));
}

function toNotation(value: unknown): unknown {
  if (value instanceof Uint8Array) return { $bytes: toHex(value) };
  if (Array.isArray(value)) return value.map(toNotation);
  switch (typeof value) {
    case "boolean":
    case "string":
      return value;
    case "number": {
      if (Number.isSafeInteger(value) && !Object.is(value, -0)) return value;
      const bits = Buffer.alloc(8);
      bits.writeDoubleBE(value);
      return { $float: toHex(bits) };
    }
    case "object": {
      const entries = value instanceof Map ? [...value] : Object.entries(value ?? {});
      return value && { $map: entries.map(([key, member]) => [String(key), toNotation(member)]) };
    }
    default:
      return `<${typeof value}>`;
  }
}

function writeValue(value: unknown, request: Fields): unknown {
  return request.cborValues ? { $cbor: toHex(carry(candidate.encoders, value)) } : toNotation(value);
}

function catchRefusal(call: () => Fields): Fields {
  try {
    return call();
  } catch (error) {
    if (!candidate.refusals.some((refusal) => error instanceof refusal)) throw error;
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

function feed(decoder: StreamDecoder, step: string | null): Fields {
  if (step === null) {
    decoder.end();
    return { items: [] };
  }
  const chunk = fromHex(step);
  const items = decoder.push(chunk);
  chunk.fill(0xa5); // shows whether the items share the caller's memory
  return { items };
}

const operations: Record<string, Operation> = { ...candidate.operations };
for (const [layer, decode] of Object.entries(candidate.decoders)) {
  operations[`${layer}.decode`] = (request) => {
    const reply = catchRefusal(() => ({ value: decode(fromHex(request.hex), request.limits) }));
    return "error" in reply ? reply : { value: writeValue(reply.value, request) };
  };
}
for (const [layer, newDecoder] of Object.entries(candidate.streamDecoders)) {
  operations[`${layer}.decode`] = (request) => {
    const decoder = newDecoder(request.limits);
    const steps: Fields[] = request.steps.map((step: string | null) => catchRefusal(() => feed(decoder, step)));
    for (const step of steps) step.items = step.items?.map((item: unknown) => writeValue(item, request));
    return { steps };
  };
}
for (const [layer, encode] of Object.entries(candidate.encoders)) {
  operations[`${layer}.encode`] = (request) => {
    const value = fromNotation(request.value);
    return catchRefusal(() => ({ hex: toHex(encode(value, request.limits)) }));
  };
}
if (Object.keys(operations).length === 0) {
  console.error("Next: fill in a call marked TODO in candidate.mts, then run this again.");
  process.exit(1);
}

const capabilities = [...Object.keys(operations), ...candidate.capabilities];
if ("pi-cbor" in candidate.decoders && "pi-cbor" in candidate.encoders) capabilities.push("cbor-values");
operations.hello = () => ({ protocol: 1, name: candidate.name, capabilities });

const send = (fields: Fields) => process.stdout.write(`${JSON.stringify(fields)}\n`);

async function answer(request: Fields) {
  try {
    send({ id: request.id, ...(await operations[request.op](request, send)) });
  } catch (error) {
    send({ id: request.id, crash: String(error) });
  }
}

// Not readline: newer versions also end a line at U+2028, which JSON allows inside text.
let pending = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const [first, ...rest] = chunk.split("\n");
  const lines = [pending + first, ...rest];
  pending = lines.pop();
  for (const line of lines) void answer(JSON.parse(line));
}
process.stdout.write("", () => process.exit());
