// Reads survivors.tsv: why each surviving mutant survives.
import { readFileSync } from "node:fs";

/** All but the last say that no rule can observe the mutant. */
export const REASONS = ["equivalent", "message-text", "off-the-wire", "unspecified", "missed"];

/**
 * From the id of each of the package's listed mutants to its place and reason.
 * @param {string} name
 * @returns {Map<string, {place: string, reason: string}>}
 */
export function readSurvivors(name) {
  const rows = readFileSync(new URL("survivors.tsv", import.meta.url), "utf8").split("\n").map((line) => line.split("\t"));
  return new Map(
    rows
      .filter(([place]) => place.startsWith(`${name}/`))
      .flatMap(([place, ids, reason]) => {
        if (!REASONS.includes(reason)) throw new Error(`survivors.tsv: ${place} has the unknown reason ${reason}`);
        return ids.split(",").map((id) => [id, { place, reason }]);
      }),
  );
}
