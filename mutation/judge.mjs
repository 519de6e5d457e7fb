// Runs Wireproof on the instrumented adapter, which is in the current folder.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CANDIDATE, PROGRAM } from "./packages.mjs";

const ADAPTER = [process.execPath, "--import", "./probe.mjs", "bundle/main.mjs"];
const CATCHES = ["fail", "crash", "timeout", "warn"];
// Many mutants hang, so the first wait is short. A second, as long as that of any run, must confirm it.
const FIRST_WAIT = 1.5;
const SECOND_WAIT = 10;
// For the run with no mutant, which counts what it reaches.
const PATIENT_WAIT = 90;

/** @typedef {{id: string, outcome: string}} Catch */

/** @param {string} group */
export const isSlow = (group) => group.includes("default-limit");

/**
 * Groups the cases by the first four parts of their ids. A group's name ends in a hash of its
 * cases, so that what is known of it lapses when they change.
 * @param {string[]} globs
 */
export function listGroups(globs) {
  const listing = execFileSync(PROGRAM, ["list", "--json", ...globs], { encoding: "utf8", maxBuffer: 1 << 28 });
  // A mutant that mends one of these would end the run, with other cases untried.
  const knownFailures = readFileSync(join(CANDIDATE, "known-failures.txt"), "utf8").split(/\s/);
  /** @type {Map<string, import("node:crypto").Hash>} */
  const hashes = new Map();
  for (const { id, reason } of listing.trim().split("\n").map((line) => JSON.parse(line))) {
    if (knownFailures.includes(id)) continue;
    const glob = id.split("/").slice(0, 4).join("/");
    hashes.set(glob, (hashes.get(glob) ?? createHash("sha1")).update(id + reason));
  }
  return [...hashes].map(([glob, hash]) => `${glob}@${hash.digest("hex").slice(0, 8)}`);
}

/**
 * @template T
 * @param {(path: string) => T} use
 */
function withScratchFile(use) {
  const folder = mkdtempSync(join(tmpdir(), "wireproof-mutation-"));
  try {
    return use(join(folder, "scratch"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @type {(groups: string[], wait: number, env: Record<string, string>) => Catch | undefined} */
const firstCatch = (groups, wait, env) =>
  withScratchFile((report) => {
    const globs = groups.map((group) => group.split("@")[0]);
    const options = ["--fail-fast", "--jobs", "1", "--timeout", `${wait}`, "--json", report];
    const { status, stderr, error } = spawnSync(PROGRAM, ["run", ...globs, ...options, "--", ...ADAPTER], {
      env: { ...process.env, ...env },
      stdio: ["ignore", "ignore", "pipe"],
    });
    if (status === null) throw error ?? new Error(`Wireproof was killed: ${stderr}`);
    if (status === 2) return { id: globs[0], outcome: "no-start" };
    /** @type {Catch[]} */
    const cases = JSON.parse(readFileSync(report, "utf8")).cases;
    const caught = cases.find(({ outcome }) => CATCHES.includes(outcome));
    return caught && { id: caught.id, outcome: caught.outcome };
  });

/**
 * The ids of the mutants that a group reaches. Throws if it fails with no mutant active.
 * @param {string} group
 */
export const reachedBy = (group) =>
  withScratchFile((log) => {
    writeFileSync(log, "");
    const caught = firstCatch([group], PATIENT_WAIT, { REACHED_LOG: log });
    if (caught) throw new Error(`${caught.id} gives ${caught.outcome} with no mutant`);
    return [...new Set(readFileSync(log, "utf8").split("\n").slice(0, -1))];
  });

/** @type {(mutant: string, groups: string[]) => Catch | undefined} */
export function tryMutant(mutant, groups) {
  const env = { __STRYKER_ACTIVE_MUTANT__: mutant };
  const caught = firstCatch(groups, groups.some(isSlow) ? SECOND_WAIT : FIRST_WAIT, env);
  if (caught?.outcome !== "timeout" && caught?.outcome !== "no-start") return caught;
  return firstCatch([caught.id], SECOND_WAIT, env) ?? firstCatch(groups, SECOND_WAIT, env);
}
