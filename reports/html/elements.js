// The page's data, and the only functions that make elements. A string always becomes a text node,
// so nothing that a candidate wrote can be markup.

/**
 * @typedef {{offset: number, hex: string, note: string, fault: boolean}} ByteRow
 * @typedef {{connection: string, arrow: string, text: string}} TranscriptLine
 * @typedef {{rule: string, message: string, expected?: string, actual?: string, delivery?: string,
 *   input?: string, bytes?: ByteRow[], transcript?: TranscriptLine[], stderr?: string}} Defect
 * @typedef {{id: string, rules: string[], outcome: string, reason?: string, source?: string,
 *   note?: string, defect?: Defect, rerun?: string}} Result
 * @typedef {{candidate: string, ok: boolean, seconds: number, counts: Record<string, number>,
 *   problems: string[], hints: string[], cases: Result[]}} Run
 * @typedef {{id: string, level: string, statement: string}} Rule
 * @typedef {{seconds: number, executions: number, coverage: number}} Sample
 * @typedef {{file: string, rule: string, outcome: string, message: string, seconds: number}} Finding
 * @typedef {{target: string, candidate: string, seed: string, ok: boolean, summary: string,
 *   seconds: number, samples: Sample[], findings: Finding[]}} Campaign
 * @typedef {Node | string | false | undefined} Child
 */

const ITEMS_AT_FIRST = 10;
const ITEMS_A_PAGE = 200;

/** @type {(node: Element, children: Child[]) => void} */
function appendChildren(node, children) {
  for (const child of children) if (child) node.append(child);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
function html(tag, classes, ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  appendChildren(node, children);
  return node;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => Element} */
function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  appendChildren(node, children);
  return node;
}

/** @param {number} number */
const grouped = (number) => number.toLocaleString("en");

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(outcome: string, text?: string) => HTMLElement} */
const badge = (outcome, text = outcome) => html("span", `badge ${outcome}`, text);

/**
 * A row that makes its content when it is first opened, which keeps a huge report quick.
 * @type {(classes: string, heading: Child[], makeContent: () => Node, open: boolean) => HTMLElement}
 */
function disclosure(classes, heading, makeContent, open) {
  const details = html("details", classes, html("summary", "row", ...heading));
  const fill = () => details.open && details.children.length === 1 && details.append(makeContent());
  details.addEventListener("toggle", fill);
  details.open = open;
  fill();
  return details;
}

/**
 * The first items, and a button for the next ones.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item, index: number) => Node} render
 */
function paged(items, render, atFirst = ITEMS_AT_FIRST) {
  const more = html("button", "more");
  const list = html("div", "list", more);
  let shown = 0;
  const showMore = (/** @type {number} */ count) => {
    more.before(...items.slice(shown, shown + count).map((item, index) => render(item, shown + index)));
    shown += count;
    more.textContent = `Show more (${grouped(items.length - shown)} left)`;
    if (shown >= items.length) more.remove();
  };
  more.addEventListener("click", () => showMore(ITEMS_A_PAGE));
  showMore(atFirst);
  return list;
}
