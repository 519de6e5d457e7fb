// Prints the scores of finished runs: node mutation/score.mjs [PACKAGE...]
// Exits 1 if a survivor has no reason in survivors.tsv, or if a reason there is for no survivor.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chosenPackages, workFolder } from "./packages.mjs";
import { readSurvivors, REASONS } from "./survivors.mjs";

const COLUMNS = ["caught", ...REASONS, "unexplained"];

/** @param {string} message */
function complain(message) {
  console.error(message);
  process.exitCode = 1;
}

/**
 * The column of each of the package's mutants.
 * @param {string} name
 */
function classify(name) {
  /** @type {import("@stryker-mutator/api/core").schema.MutationTestResult} */
  const report = JSON.parse(readFileSync(join(workFolder(name), "report.json"), "utf8"));
  const explained = readSurvivors(name);
  return Object.entries(report.files).flatMap(([file, { mutants }]) =>
    mutants.map(({ id, status, location, mutatorName }) => {
      const place = `${file.replace("upstream", name)}:${location.start.line}`;
      const entry = explained.get(id);
      if (status === "Killed") {
        if (entry) complain(`${place}: mutant ${id} is caught; take it out of survivors.tsv`);
        return "caught";
      }
      if (entry?.place === place) return entry.reason;
      complain(`${place}: mutant ${id} (${mutatorName}, ${status}) has no reason in survivors.tsv`);
      return "unexplained";
    }),
  );
}

/** @type {(title: string, columns: string[]) => string[]} */
function row(title, columns) {
  const count = (/** @type {string} */ column) => columns.filter((each) => each === column).length;
  // Rounded down, so that no score is overstated.
  const share = (/** @type {number} */ whole) => `${(Math.floor((1000 * count("caught")) / whole) / 10).toFixed(1)}%`;
  const observable = count("caught") + count("missed") + count("unexplained");
  return [title, `${columns.length}`, ...COLUMNS.map((column) => `${count(column)}`), share(columns.length), share(observable)];
}

const results = chosenPackages().map((name) => ({ name, columns: classify(name) }));
const header = ["package", "mutants", ...COLUMNS, "raw", "adjusted"];
const rows = results.map(({ name, columns }) => row(name, columns));
const total = row("all", results.flatMap(({ columns }) => columns));
for (const cells of [header, header.map(() => "---"), ...rows, total]) console.log(`| ${cells.join(" | ")} |`);
