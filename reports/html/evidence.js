// The evidence for one result.

/** @type {(label: string, content: Child) => Child} */
const labelled = (label, content) => content && html("div", `field ${label.toLowerCase()}`, html("h4", "", label), content);

/** @type {(text?: string) => Child} */
const verbatim = (text) => text && html("pre", "", text);

/**
 * Marks the part between what the two texts share at their start and at their end.
 * @type {(text?: string, other?: string) => Child}
 */
function markDifference(text, other) {
  if (!text || !other) return verbatim(text);
  const [mine, theirs] = [[...text], [...other]];
  const shortest = Math.min(mine.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shortest && mine[start] === theirs[start]) start++;
  while (start + end < shortest && mine.at(-1 - end) === theirs.at(-1 - end)) end++;
  if (start + end < shortest / 3) return verbatim(text);
  /** @type {(from: number, to?: number) => string} */
  const part = (from, to) => mine.slice(from, to).join("");
  return html("pre", "", part(0, start), html("mark", "", part(start, mine.length - end)), part(mine.length - end));
}

/** @param {ByteRow[]} rows */
function byteTable(rows) {
  const lines = rows.map((row) =>
    html(
      "tr",
      row.fault ? "fault" : "",
      html("td", "offset", row.hex && String(row.offset)),
      html("td", "hex", row.hex),
      html("td", "", row.note),
    ),
  );
  return html("table", "", ...lines);
}

/** @type {Record<string, {classes: string, prefix?: string}>} */
const ARROWS = {
  ">": { classes: "message to-server" },
  "<": { classes: "message to-client" },
  "!": { classes: "aside", prefix: "command" },
  "=": { classes: "aside", prefix: "event" },
  " ": { classes: "remark" },
};

/** @type {(lines: TranscriptLine[], culprit?: string) => HTMLElement} */
function sequenceDiagram(lines, culprit) {
  const connections = [...new Set(["", ...lines.map((line) => line.connection)])];
  const steps = lines.map(({ connection, arrow, text }) => {
    const { classes, prefix = connection } = ARROWS[arrow];
    const step = html("li", classes, prefix && html("b", "", prefix), html("code", "", text));
    step.classList.add(`connection-${connections.indexOf(connection) % 4}`);
    return step;
  });
  steps[lines.map((line) => line.text).lastIndexOf(culprit ?? "")]?.classList.add("culprit");
  const actors = html("div", "actors", html("span", "", "Client"), html("span", "", "Server"));
  return html("div", "sequence", actors, html("ol", "", ...steps));
}

/** @type {(defect: Defect, rerun?: string) => Child[]} */
function defectEvidence(defect, rerun) {
  const delivery = defect.delivery ? ` (only with ${defect.delivery} delivery)` : "";
  const expected = labelled("Expected", markDifference(defect.expected, defect.actual));
  const actual = labelled("Actual", markDifference(defect.actual, defect.expected));
  return [
    html("p", "problem", html("code", "", defect.rule), ` ${defect.message}${delivery}`),
    labelled("Input", verbatim(defect.input)),
    (expected || actual) && html("div", "pair", expected, actual),
    labelled("Bytes", defect.bytes && byteTable(defect.bytes)),
    labelled("Conversation", defect.transcript && sequenceDiagram(defect.transcript, defect.actual)),
    labelled("Stderr", verbatim(defect.stderr)),
    labelled("Rerun", verbatim(rerun)),
  ];
}

/** @type {(result: Result, candidate: Child) => HTMLElement} */
function resultEvidence(result, candidate) {
  return html(
    "div",
    "evidence",
    candidate && html("h3", "", badge(result.outcome), " ", candidate),
    result.note && html("p", "note", result.note),
    ...(result.defect ? defectEvidence(result.defect, result.rerun) : []),
  );
}
