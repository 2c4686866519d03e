const MAIN_MEASURES = {
  words: "Words",
  sentences: "Sentences",
  mean_sentence_length: "Words a sentence",
  speech_rate: "Words a minute",
  mean_pause_within: "Pause within sentences, s",
  mean_pause_between: "Pause between sentences, s",
  fillers: "Fillers",
  repetitions: "Repetitions",
  mattr: "Lexical diversity (MATTR)",
  f0_median_hz: "Median F0, Hz",
  f0_range_semitones: "F0 range, semitones",
  mean_importance: "Mean importance",
};
const FEWEST_FOR_A_BOX = 5;

const measureOf = (study, speaker, name) => speaker.values[study.measures.indexOf(name)];

/** A rater must not see even the mean of the other scores. */
const isShown = (name) => name !== "importance_validated" && !(name === "mean_importance" && route().rater);

function measureLabel(study, name, speakers) {
  const isUnvalidated = (speaker) => measureOf(study, speaker, "importance_validated") === 0;
  const count = name === "mean_importance" ? speakers.filter(isUnvalidated).length : 0;
  const caveat = count === speakers.length ? " (unvalidated)" : ` (unvalidated for ${count})`;
  return (MAIN_MEASURES[name] ?? name) + (count ? caveat : "");
}

/** Each dot has a group, a value and a title. */
function plotByGroup(dots, groups, width, label) {
  const byGroup = d3.group(dots, (dot) => dot.group);
  const rows = groups.map((group, row) => {
    const values = (byGroup.get(group) ?? []).map((dot) => dot.value);
    const [low, median, high] = [0.25, 0.5, 0.75].map((share) => d3.quantile(values, share));
    return { row, low, median, high, count: values.length };
  });
  const rowOf = new Map(groups.map((group, row) => [group, row]));
  // Steps of the golden ratio spread the dots evenly, and the same way each time.
  const scattered = (dot, index) => rowOf.get(dot.group) + (((index * 0.618) % 1) - 0.5) * 0.55;
  const band = (half) => ({ y1: ({ row }) => row - half, y2: ({ row }) => row + half });
  const isLarge = dots.some((dot) => dot.value >= 2000);
  const isCrowded = dots.length > 100;
  return Plot.plot({
    width,
    height: 34 + 42 * groups.length,
    marginLeft: 84,
    marginTop: 6,
    ariaLabel: label,
    ariaDescription: rows.map((r) => `${groups[r.row]}: median ${formatNumber(r.median)}`).join("; "),
    style: { fontSize: "12px" },
    x: { grid: true, nice: true, ticks: 4, label: null, tickFormat: isLarge ? "~s" : undefined },
    y: { domain: [groups.length - 0.5, -0.5], axis: null },
    marks: [
      Plot.text(rows, {
        y: "row",
        text: ({ row, count }) => `${groups[row]}\nn = ${count}`,
        title: ({ row }) => groups[row],
        frameAnchor: "left",
        textAnchor: "end",
        dx: -8,
        lineWidth: 6,
        textOverflow: "ellipsis",
      }),
      Plot.rect(
        rows.filter(({ count }) => count >= FEWEST_FOR_A_BOX),
        { x1: "low", x2: "high", ...band(0.36), fill: colour("pale-blue") },
      ),
      Plot.dot(dots, {
        x: "value",
        y: scattered,
        r: isCrowded ? 2 : 3.5,
        fill: colour("blue"),
        fillOpacity: isCrowded ? 0.45 : 0.75,
        title: "title",
      }),
      Plot.ruleX(rows, { x: "median", ...band(0.42), strokeWidth: 2 }),
    ],
  });
}

/** Draws each plot when it comes into sight. Returns the observer that does so. */
function showPlots(study, { grouping, role, names }) {
  const ungrouped = study.recordings.some((recording) => recording[grouping]) ? "no group" : "all";
  const rows = study.recordings.flatMap((recording) =>
    recording.speakers
      .filter((speaker) => speaker.role === role)
      .map((speaker) => ({ recording, speaker, group: recording[grouping] || ungrouped })),
  );
  const groups = [...new Set(rows.map((row) => row.group))].sort();
  const drawings = new Map();
  for (const name of names.filter(isShown)) {
    const known = rows.filter(({ speaker }) => measureOf(study, speaker, name) != null);
    if (!known.length) continue;
    const label = measureLabel(
      study,
      name,
      known.map((row) => row.speaker),
    );
    const dots = known.map(({ recording, speaker, group }) => {
      const value = measureOf(study, speaker, name);
      return { group, value, title: `${recording.id} ${speaker.label}: ${formatNumber(value)}` };
    });
    const figure = make("figure", {}, make("figcaption", { title: name }, label));
    drawings.set(figure, () => figure.append(plotByGroup(dots, groups, figure.clientWidth, label)));
  }
  const observer = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      drawings.get(target)();
    }
  });
  $("#plots").replaceChildren(...drawings.keys());
  for (const figure of drawings.keys()) observer.observe(figure);
  return observer;
}
