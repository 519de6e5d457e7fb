// The codec operations, on @earendil-works/pi-protocol.
import * as pi from "@earendil-works/pi-protocol";
import { fromHex, fromNotation, toCborNotation, toHex, toNotation } from "./notation.mjs";

const REFUSALS = [pi.CborError, pi.FrameError, pi.ProtocolValidationError];

/**
 * Calls the library. Its own errors become an `error` field; any other is a crash.
 * @template T
 * @param {() => T} call
 * @returns {{result: T} | {error: string}}
 */
function attempt(call) {
  try {
    return { result: call() };
  } catch (error) {
    if (error instanceof Error && REFUSALS.some((type) => error instanceof type)) return { error: error.message };
    throw error;
  }
}

/** @param {import("./main.mjs").Request} request */
const notationFor = (request) => (request.cborValues ? toCborNotation : toNotation);

/** @type {(encode: (value: any, limits: object) => Uint8Array) => import("./main.mjs").Operation} */
const encoding = (encode) => (request) => {
  const value = fromNotation(request.value);
  const outcome = attempt(() => encode(value, request.limits));
  return "error" in outcome ? outcome : { hex: toHex(outcome.result) };
};

/** @typedef {{push(chunk: Uint8Array): unknown[], end(): void}} StreamDecoder */

/** @type {(decoder: StreamDecoder, step: string | null) => unknown[]} */
function feed(decoder, step) {
  if (step === null) {
    decoder.end();
    return [];
  }
  const chunk = fromHex(step);
  const items = decoder.push(chunk);
  chunk.fill(0xa5);
  return items;
}

/** @type {(Decoder: new (limits: object) => StreamDecoder) => import("./main.mjs").Operation} */
const streaming = (Decoder) => (request) => {
  const decoder = new Decoder(request.limits);
  const outcomes = /** @type {(string | null)[]} */ (request.steps).map((step) => attempt(() => feed(decoder, step)));
  return { steps: outcomes.map((step) => ("error" in step ? step : { items: step.result.map(notationFor(request)) })) };
};

/** @type {Record<string, import("./main.mjs").Operation>} */
export const operations = {
  "pi-cbor.decode": (request) => {
    const outcome = attempt(() => pi.decodeCbor(fromHex(request.hex), request.limits));
    return "error" in outcome ? outcome : { value: notationFor(request)(outcome.result) };
  },
  "pi-frame.decode": streaming(pi.FrameDecoder),
  "pi-client.decode": streaming(pi.ClientMessageDecoder),
  "pi-server.decode": streaming(pi.ServerMessageDecoder),
  "pi-cbor.encode": encoding(pi.encodeCbor),
  "pi-frame.encode": encoding(pi.encodeFrame),
  "pi-client.encode": encoding(pi.encodeClientMessage),
  "pi-server.encode": encoding(pi.encodeServerMessage),
};
