// Runs Stryker over a copy of each chosen package: node mutation/run.mjs [PACKAGE...]
import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Stryker } from "@stryker-mutator/core";
import { CANDIDATE, chosenPackages, PACKAGES, ROOT, workFolder } from "./packages.mjs";

const HOUR = 3_600_000;

/**
 * Lays out the adapter, with the package's code beside it in `upstream`.
 * @type {(name: string, project: string) => void}
 */
function layOut(name, project) {
  rmSync(project, { recursive: true, force: true });
  mkdirSync(project, { recursive: true });
  cpSync(join(CANDIDATE, "node_modules/@earendil-works", name, "dist"), join(project, "upstream"), {
    recursive: true,
    filter: (path) => !/\.(map|ts)$/.test(path),
  });
  for (const file of readdirSync(CANDIDATE).filter((file) => file.endsWith(".mjs"))) {
    cpSync(join(CANDIDATE, file), join(project, file));
  }
  cpSync(join(ROOT, "mutation/probe.mjs"), join(project, "probe.mjs"));
  symlinkSync(join(CANDIDATE, "node_modules"), join(project, "node_modules"));
}

/**
 * The adapter starts several times for each mutant, and a bundle starts in a fraction of the time.
 * @param {string} name
 */
const bundleCommand = (name) =>
  [
    "esbuild main.mjs server.mjs client.mjs --bundle --splitting --format=esm --platform=node",
    "--outdir=bundle --out-extension:.js=.mjs --log-level=error",
    ...Object.entries(PACKAGES[name].exports).map(
      ([path, file]) => `--alias:@earendil-works/${name}${path}=./upstream/${file}`,
    ),
  ].join(" ");

process.env.PATH = `${join(ROOT, "mutation/node_modules/.bin")}:${process.env.PATH}`;
for (const name of chosenPackages()) {
  const project = join(workFolder(name), "project");
  layOut(name, project);
  process.chdir(project);
  process.env.MUTATED_PACKAGE = name;
  await new Stryker({
    mutate: PACKAGES[name].files.map((file) => `upstream/${file}`),
    inPlace: true,
    buildCommand: bundleCommand(name),
    plugins: [join(ROOT, "mutation/stryker-plugin.mjs")],
    testRunner: "wireproof",
    coverageAnalysis: "perTest",
    concurrency: Number(process.env.MUTATION_JOBS ?? 2),
    // Wireproof bounds every hang itself.
    timeoutMS: HOUR,
    dryRunTimeoutMinutes: 120,
    disableTypeChecks: false,
    reporters: ["progress", "json", "html"],
    jsonReporter: { fileName: "../report.json" },
    htmlReporter: { fileName: "../report.html" },
  }).runMutationTest();
}
