// What the makers' generator would emit for a Remote method.

/** @param {(value: unknown) => unknown} parse throws to refuse a value */
export function codec(parse = (value) => value) {
  return { mode: "strict", typeSymbol: "wireproof#Value", create: () => ({ parse }) };
}

/** @param {string} name */
export function parameter(name) {
  return { name, wire: name, source: "json", codec: codec() };
}

/**
 * @param {string} endpoint
 * @param {object} fields those that differ from a stream method with no parameters
 */
export function descriptor(endpoint, fields) {
  const [namespace, method] = endpoint.split("/");
  return {
    id: endpoint,
    service: namespace,
    namespace,
    method,
    mode: "stream",
    invocation: { kind: "direct" },
    parameters: [],
    cancellation: { parameter: "signal" },
    result: codec(),
    ...fields,
  };
}
