// A fuzz campaign: its coverage over time, and its findings.

/** @param {Campaign} campaign */
function coverageChart({ samples, findings, seconds }) {
  const longest = samples.reduce((most, sample) => Math.max(most, sample.seconds), seconds) || 1;
  const highest = samples.reduce((most, sample) => Math.max(most, sample.coverage), 1);
  /** @param {number} time */
  const x = (time) => (100 * Math.min(time, longest)) / longest;
  const points = samples.map((sample) => `${x(sample.seconds)},${100 - (100 * sample.coverage) / highest}`).join(" ");
  const [first, last] = [x(samples[0].seconds), x(samples[samples.length - 1].seconds)];
  const marks = findings.map((finding) =>
    svg(
      "line",
      { class: finding.outcome, x1: x(finding.seconds), x2: x(finding.seconds), y1: 0, y2: 100 },
      svg("title", {}, finding.rule),
    ),
  );
  const plot = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": "Coverage over time" },
    svg("polygon", { points: `${first},100 ${points} ${last},100` }),
    svg("polyline", { points }),
  );
  appendChildren(plot, marks);
  /** @param {string[]} labels */
  const ticks = (labels) => labels.map((label) => html("span", "", label));
  return html(
    "figure",
    "chart",
    html("div", "y-axis", ...ticks([grouped(highest), "0"])),
    plot,
    html("div", "x-axis", ...ticks([0, longest / 2, longest].map((time) => `${+time.toFixed(1)} s`))),
    html("figcaption", "", `Coverage over time.${findings.length ? " Each dashed line is a finding." : ""}`),
  );
}

/** @param {Finding} finding */
function findingRow(finding) {
  return html(
    "div",
    "finding",
    html("p", "problem", badge(finding.outcome), " ", html("code", "", finding.rule), ` ${finding.message}`),
    html("p", "note", `After ${finding.seconds.toFixed(1)} s: `, html("code", "", finding.file)),
  );
}

/** @param {Campaign} campaign */
function campaignSection(campaign) {
  return html(
    "section",
    `card campaign ${campaign.ok ? "pass" : "fail"}`,
    html("h2", "", `Fuzzing ${campaign.target}`, campaign.candidate && ` on ${campaign.candidate}`),
    html("p", "note", campaign.summary, campaign.seed && `, seed ${campaign.seed}`),
    campaign.samples.length > 0 && coverageChart(campaign),
    paged(campaign.findings, findingRow),
  );
}
