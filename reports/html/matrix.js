// Rules by outcome, with a column for each candidate.

/**
 * @typedef {{id: string, results: (Result | undefined)[], words?: string}} CaseRow
 * @typedef {{rule: Rule, rows: CaseRow[]}} RuleGroup
 * @typedef {{words: string[], outcomes: Set<string>, differing: boolean}} Filter
 * @typedef {RuleGroup & {counts: Map<string, number>[], worst: string}} Tally
 */

const SECTIONS = [
  { title: "Broken", outcomes: ["crash", "timeout", "fail"] },
  { title: "Passing, but listed as known failures", outcomes: ["unexpected-pass"] },
  { title: "Warnings", outcomes: ["warn"] },
  { title: "Known failures", outcomes: ["known-failure"] },
  { title: "Passing", outcomes: ["pass"] },
  { title: "Not judged", outcomes: ["skip"] },
];
/** Worst first. */
const OUTCOMES = SECTIONS.flatMap((section) => section.outcomes);

/**
 * A defect counts against the rule that it breaks, and says nothing of the case's other rules.
 * @param {Result} result
 */
function rulesShownBy(result) {
  if (result.defect) return [result.defect.rule];
  return result.rules.length ? result.rules : [""];
}

/** @type {(runs: Run[], catalogue: Rule[]) => RuleGroup[]} */
function groupByRule(runs, catalogue) {
  /** @type {Map<string, CaseRow>} */
  const rows = new Map();
  const groups = new Map(catalogue.map((rule) => [rule.id, { rule, rows: new Set() }]));
  runs.forEach((run, column) => {
    for (const result of run.cases) {
      const row = rows.get(result.id) ?? { id: result.id, results: runs.map(() => undefined) };
      rows.set(result.id, row);
      row.results[column] = result;
      for (const id of rulesShownBy(result)) {
        if (!groups.has(id)) groups.set(id, { rule: { id, level: "", statement: "" }, rows: new Set() });
        groups.get(id)?.rows.add(row);
      }
    }
  });
  return [...groups.values()].map((group) => ({ rule: group.rule, rows: [...group.rows] }));
}

/** @param {CaseRow} row */
const judgedOutcomes = (row) => new Set(row.results.map((result) => result?.outcome).filter((each) => each && each !== "skip"));

/** @type {(row: CaseRow, rule: Rule, filter: Filter) => boolean} */
function passesFilter(row, rule, { words, outcomes, differing }) {
  const wanted = (/** @type {Result | undefined} */ result) =>
    result && outcomes.has(result.outcome) && rulesShownBy(result).includes(rule.id);
  if (outcomes.size > 0 && !row.results.some(wanted)) return false;
  if (differing && judgedOutcomes(row).size < 2) return false;
  if (words.length === 0) return true;
  const texts = () => row.results.flatMap((result) => [result?.reason, result?.note, result?.defect?.message]);
  const text = (row.words ??= [row.id, ...texts()].join("\n").toLowerCase());
  return words.every((word) => rule.id.includes(word) || text.includes(word));
}

/** @type {(group: RuleGroup, runs: Run[], filter: Filter) => Tally} */
function tally({ rule, rows: allRows }, runs, filter) {
  const counts = runs.map(() => new Map());
  /** @type {CaseRow[][]} */
  const rowsByRank = OUTCOMES.map(() => []);
  for (const row of allRows) {
    if (!passesFilter(row, rule, filter)) continue;
    let rank = OUTCOMES.length - 1;
    row.results.forEach((result, column) => {
      if (!result || !rulesShownBy(result).includes(rule.id)) return;
      counts[column].set(result.outcome, (counts[column].get(result.outcome) ?? 0) + 1);
      rank = Math.min(rank, OUTCOMES.indexOf(result.outcome));
    });
    rowsByRank[rank].push(row);
  }
  return { rule, rows: rowsByRank.flat(), counts, worst: OUTCOMES[rowsByRank.findIndex((rows) => rows.length)] };
}

/** @param {Map<string, number>} counts */
function countsCell(counts) {
  const present = OUTCOMES.filter((outcome) => counts.has(outcome));
  const badges = present.map((outcome) => badge(outcome, `${grouped(counts.get(outcome) ?? 0)} ${outcome}`));
  return html("span", "cell", ...badges);
}

/** @type {(row: CaseRow, runs: Run[], open: boolean) => HTMLElement} */
function caseRow({ id, results }, runs, open) {
  const cells = results.map((result) => html("span", "cell", result && badge(result.outcome)));
  const known = results.find((result) => result);
  /** @param {(result: Result) => unknown} wanted */
  const evidence = (wanted) =>
    results.map((result, column) => {
      return result && !!wanted(result) && resultEvidence(result, runs.length > 1 && runs[column].candidate);
    });
  const content = () =>
    html(
      "div",
      "content",
      html("p", "", known?.reason, " ", known?.source && html("code", "note", known.source)),
      ...evidence((result) => result.defect),
      ...evidence((result) => !result.defect && result.note),
    );
  return disclosure("case", [html("code", "name", id), ...cells], content, open);
}

/** @type {(tally: Tally, runs: Run[], open: boolean) => HTMLElement} */
function ruleRow({ rule, rows, counts }, runs, open) {
  const name = html("span", "name", html("code", "", rule.id || "no rule"), " ", html("span", "note", rule.level));
  const content = () => {
    const firstFailed = rows[0].results.some((result) => result?.defect);
    const cases = paged(rows, (row, index) => caseRow(row, runs, index === 0 && firstFailed));
    return html("div", "", html("p", "statement", rule.statement), cases);
  };
  return disclosure("rule", [name, ...counts.map(countsCell)], content, open);
}

/** @type {(groups: RuleGroup[], runs: Run[], filter: Filter) => HTMLElement[]} */
function matrixSections(groups, runs, filter) {
  const tallies = groups.map((group) => tally(group, runs, filter));
  const sections = SECTIONS.flatMap(({ title, outcomes }, place) => {
    const rules = tallies.filter(({ worst }) => outcomes.includes(worst));
    if (rules.length === 0) return [];
    const heading = html("h2", "name", `${title} `, html("span", "note", counted(rules.length, "rule")));
    const names = runs.length > 1 ? runs.map((run) => html("span", "cell", run.candidate)) : [];
    const list = paged(rules, (rule, index) => ruleRow(rule, runs, place + index === 0 && runs.length === 1), ITEMS_A_PAGE);
    return [html("section", "rules", html("div", "row head", heading, ...names), list)];
  });
  return sections.length ? sections : [html("p", "note", "No case matches.")];
}
