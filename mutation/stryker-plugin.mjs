// Makes Wireproof Stryker's test runner. A test is a group of cases. Every result is saved as it
// comes, so a run resumes where the last one stopped.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { declareFactoryPlugin, PluginKind } from "@stryker-mutator/api/plugin";
import { DryRunStatus, MutantRunStatus, TestStatus } from "@stryker-mutator/api/test-runner";
import { isSlow, listGroups, reachedBy, tryMutant } from "./judge.mjs";
import { PACKAGES, workFolder } from "./packages.mjs";
import { readSurvivors } from "./survivors.mjs";

const NAME = process.env.MUTATED_PACKAGE ?? "";
const EXPLAINED = readSurvivors(NAME);
const MOST_RECENT = 6;

/** @param {string} key */
const savedPath = (key) => join(workFolder(NAME), "saved", `${key}.json`);

/** @param {string} key */
const load = (key) => (existsSync(savedPath(key)) ? JSON.parse(readFileSync(savedPath(key), "utf8")) : undefined);

/** @type {<T>(key: string, value: T) => T} */
function save(key, value) {
  const path = savedPath(key);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.draft`, JSON.stringify(value));
  renameSync(`${path}.draft`, path);
  return value;
}

/** @param {string} group @param {string} id */
const holds = (group, id) => `${id}/`.startsWith(`${group.split("@")[0]}/`);

/**
 * Neighbouring mutants tend to fall to the same cases, so the latest catchers go first.
 * @type {string[]}
 */
let recent = [];

/** @type {(mutant: string, groups: string[]) => import("./judge.mjs").Catch | undefined} */
function judgeMutant(mutant, groups) {
  const key = `mutants/${mutant}`;
  /** @type {{caught?: import("./judge.mjs").Catch, survived: string[]}} */
  const known = load(key) ?? { survived: [] };
  const left = groups.filter((group) => !known.survived.includes(group));
  const isLikely = (/** @type {string} */ group) => recent.some((id) => holds(group, id));
  const quick = left.filter((group) => !isSlow(group));
  // The 16 MiB cases cost more than all others together. Sparing them can only lower the raw score.
  const slow = EXPLAINED.has(mutant) || process.env.MUTATION_QUICK ? [] : left.filter(isSlow);
  for (const stage of [quick.filter(isLikely), quick.filter((group) => !isLikely(group)), slow]) {
    if (known.caught || stage.length === 0) continue;
    known.caught = tryMutant(mutant, stage);
    if (!known.caught) known.survived.push(...stage);
    save(key, known);
  }
  if (known.caught) recent = [...new Set([known.caught.id, ...recent])].slice(0, MOST_RECENT);
  return known.caught;
}

/** @type {import("@stryker-mutator/api/test-runner").TestRunner} */
const runner = {
  capabilities: () => ({ reloadEnvironment: true }),

  async dryRun() {
    const groups = listGroups(PACKAGES[NAME].cases);
    /** @type {(group: string) => string[]} */
    const reached = (group) => load(`reached/${group}`) ?? save(`reached/${group}`, reachedBy(group));
    const perTest = groups.map((group) => [group, Object.fromEntries(reached(group).map((id) => [id, 1]))]);
    return {
      status: DryRunStatus.Complete,
      tests: groups.map((id) => ({ id, name: id, status: TestStatus.Success, timeSpentMs: 1 })),
      mutantCoverage: { static: {}, perTest: Object.fromEntries(perTest) },
    };
  },

  async mutantRun({ activeMutant, testFilter = [] }) {
    const caught = judgeMutant(activeMutant.id, testFilter);
    const nrOfTests = testFilter.length;
    if (!caught) return { status: MutantRunStatus.Survived, nrOfTests };
    const killedBy = testFilter.filter((group) => holds(group, caught.id));
    return { status: MutantRunStatus.Killed, nrOfTests, killedBy, failureMessage: `${caught.outcome} ${caught.id}` };
  },
};

export const strykerPlugins = [declareFactoryPlugin(PluginKind.TestRunner, "wireproof", () => runner)];
