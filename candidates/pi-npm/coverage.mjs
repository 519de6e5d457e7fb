// V8's block coverage of the library, which guides `wireproof fuzz`.
import { createHash } from "node:crypto";
import { Session } from "node:inspector";
import { promisify } from "node:util";

const LIBRARY = "/node_modules/@earendil-works/";

const session = new Session();
session.connect();
// Debian 12's Node 18 has no node:inspector/promises.
const post = /** @type {(method: string, parameters?: object) => Promise<any>} */ (promisify(session.post).bind(session));
await post("Profiler.enable");
await post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });

/**
 * V8 reports a block only where its count differs from that of the code around it. So each function keeps every
 * edge of a block that was ever reported, with a number for it.
 * @type {Map<string, Map<number, number>>}
 */
const edgesByFunction = new Map();

/** @type {(place: string) => number} The same in every process. */
const numberFor = (place) => createHash("sha1").update(place).digest().readUInt32BE();

/**
 * @param {string} key
 * @param {import("node:inspector").Profiler.CoverageRange[]} ranges The function itself, then outer before inner.
 */
function blocksRun(key, ranges) {
  const edges = edgesByFunction.get(key) ?? new Map();
  edgesByFunction.set(key, edges);
  for (const { startOffset, endOffset } of ranges) {
    for (const offset of [startOffset, endOffset]) {
      if (!edges.has(offset)) edges.set(offset, numberFor(`${key}:${offset}`));
    }
  }
  const hasRun = (/** @type {number} */ offset) =>
    ranges.findLast((range) => range.startOffset <= offset && offset < range.endOffset)?.count;
  return [...edges].filter(([offset]) => hasRun(offset)).map(([, number]) => number);
}

/** @type {Record<string, import("./main.mjs").Operation>} */
export const operations = {
  async coverage() {
    /** @type {import("node:inspector").Profiler.TakePreciseCoverageReturnType} */
    const { result } = await post("Profiler.takePreciseCoverage");
    const scripts = result.filter(({ url }) => url.includes(LIBRARY));
    const blocks = scripts.flatMap(({ url, functions }) =>
      functions.flatMap(({ ranges }) => blocksRun(`${url}:${ranges[0].startOffset}`, ranges)),
    );
    return { blocks };
  },
};
