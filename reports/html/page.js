// The verdicts and the filters, and the page as a whole.

/** @param {Run} run */
function verdictCard(run) {
  const present = OUTCOMES.filter((outcome) => run.counts[outcome] > 0);
  const bar = present.map((outcome) => {
    const part = html("span", outcome);
    part.style.flexGrow = String(run.counts[outcome]);
    return part;
  });
  /** @type {Map<string | undefined, number>} */
  const skips = new Map();
  for (const { outcome, note } of run.cases) if (outcome === "skip") skips.set(note, (skips.get(note) ?? 0) + 1);
  const reasons = () => paged([...skips], ([why, count]) => html("p", "note", `${counted(count, "case")}: ${why}`));
  return html(
    "section",
    `card verdict ${verdictOn(run)}`,
    html("h2", "", run.candidate),
    html("p", "note", `${counted(run.cases.length, "case")} in ${run.seconds.toFixed(1)} s`),
    html("div", "bar", ...bar),
    countsCell(new Map(present.map((outcome) => [outcome, run.counts[outcome]]))),
    paged(run.problems, (problem) => html("p", "problem", badge("fail", "error"), ` ${problem}`)),
    paged(run.hints, (hint) => html("pre", "", hint)),
    skips.size > 0 && disclosure("skips", [html("span", "name", "Why cases were skipped")], reasons, false),
  );
}

/** @type {(run: Run) => string} */
function verdictOn(run) {
  if (!run.ok) return "fail";
  return run.counts.skip === run.cases.length ? "skip" : "pass";
}

/** @type {(label: string, classes: string, onChange: (on: boolean) => void) => HTMLElement} */
function toggle(label, classes, onChange) {
  const button = html("button", `toggle ${classes}`, label);
  button.ariaPressed = "false";
  button.addEventListener("click", () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    onChange(button.ariaPressed === "true");
  });
  return button;
}

/** @type {(runs: Run[], onChange: (filter: Filter) => void) => HTMLElement} */
function filterBar(runs, onChange) {
  /** @type {Filter} */
  const filter = { words: [], outcomes: new Set(), differing: false };
  const search = html("input", "");
  search.type = "search";
  search.placeholder = search.ariaLabel = "Filter by case, rule or message";
  search.addEventListener("input", () => {
    filter.words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    onChange(filter);
  });
  const outcomes = OUTCOMES.filter((outcome) => runs.some((run) => run.counts[outcome] > 0)).map((outcome) =>
    toggle(outcome, outcome, (on) => {
      filter.outcomes[on ? "add" : "delete"](outcome);
      onChange(filter);
    }),
  );
  const differing = toggle("candidates differ", "skip", (on) => {
    filter.differing = on;
    onChange(filter);
  });
  onChange(filter);
  return html("div", "filters", search, ...outcomes, runs.length > 1 && differing);
}

/** @param {{runs: Run[], rules: Rule[], campaigns: Campaign[]}} data */
function showPage({ runs, rules, campaigns }) {
  const verdicts = [...runs.map(verdictOn), ...campaigns.map((campaign) => (campaign.ok ? "pass" : "fail"))];
  const outcome = OUTCOMES.find((each) => verdicts.includes(each) && each !== "pass") ?? "pass";
  const word = { fail: "failed", skip: "not judged" }[outcome] ?? "passed";
  document.title = `Wireproof: ${word}`;
  const groups = groupByRule(runs, rules);
  const matrix = html("div", `matrix ${runs.length > 1 ? "several" : "single"}`);
  matrix.style.setProperty("--columns", String(runs.length));
  appendChildren(document.getElementsByTagName("main")[0], [
    html("h1", "", "Wireproof ", badge(outcome, word)),
    html("div", "verdicts", ...runs.map(verdictCard)),
    ...campaigns.map(campaignSection),
    runs.length > 0 && filterBar(runs, (filter) => matrix.replaceChildren(...matrixSections(groups, runs, filter))),
    matrix,
  ]);
}

showPage(JSON.parse(document.getElementById("data")?.textContent ?? ""));
