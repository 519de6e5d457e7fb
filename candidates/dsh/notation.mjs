// The adapter protocol's value notation, for values that came from JSON or are bound for it.

/**
 * @param {any} tagged
 * @returns {unknown}
 */
export function fromNotation(tagged) {
  if (Array.isArray(tagged)) return tagged.map(fromNotation);
  if (tagged?.$float) return Buffer.from(tagged.$float, "hex").readDoubleBE();
  if (tagged?.$bytes !== undefined) return Buffer.from(tagged.$bytes, "hex");
  if (!tagged?.$map) return tagged;
  return Object.fromEntries(tagged.$map.map((/** @type {any[]} */ pair) => pair.map(fromNotation)));
}

/**
 * @param {any} json
 * @returns {unknown}
 */
export function toNotation(json) {
  if (Array.isArray(json)) return json.map(toNotation);
  if (json !== null && typeof json === "object") return { $map: Object.entries(json).map(toNotation) };
  if (typeof json !== "number") return json;
  return { $float: Buffer.from(Float64Array.of(json).buffer).reverse().toString("hex") };
}
