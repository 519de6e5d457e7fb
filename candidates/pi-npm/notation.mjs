// Converts between the adapter protocol's value notation and the library's values.
import { decodeCbor, encodeCbor } from "@earendil-works/pi-protocol";

const HIGHEST_LIMITS = { maxDepth: 512, maxContainerLength: 2 ** 32 - 1, maxByteLength: 2 ** 32 - 1 };

/** @param {string} hex */
export const fromHex = (hex) => Buffer.from(hex, "hex");

/** @param {Uint8Array} bytes */
export const toHex = (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("hex");

/**
 * @param {any} notation
 * @returns {any}
 */
export function fromNotation(notation) {
  if (notation === null || typeof notation !== "object") return notation;
  if (Array.isArray(notation)) return notation.map(fromNotation);
  if ("$float" in notation) return fromHex(notation.$float).readDoubleBE();
  if ("$bytes" in notation) return fromHex(notation.$bytes);
  if ("$cbor" in notation) return decodeCbor(fromHex(notation.$cbor), HIGHEST_LIMITS);
  /** @type {[string, unknown][]} */
  const entries = notation.$map;
  return Object.fromEntries(entries.map(([key, value]) => [key, fromNotation(value)]));
}

/**
 * @param {unknown} value
 * @returns {unknown}
 */
export function toNotation(value) {
  if (value === null || typeof value === "boolean" || typeof value === "string") return value;
  if (typeof value === "number") {
    if (Number.isSafeInteger(value) && !Object.is(value, -0)) return value;
    const bits = Buffer.allocUnsafe(8);
    bits.writeDoubleBE(value);
    return { $float: toHex(bits) };
  }
  if (value instanceof Uint8Array) return { $bytes: toHex(value) };
  if (Array.isArray(value)) return value.map(toNotation);
  if (typeof value !== "object") throw new TypeError(`The notation has no ${typeof value}`);
  return { $map: Object.entries(value).map(([key, member]) => [key, toNotation(member)]) };
}

/** @param {unknown} value */
export const toCborNotation = (value) => ({ $cbor: toHex(encodeCbor(value, HIGHEST_LIMITS)) });
