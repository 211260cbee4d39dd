// The source of a function.  Beside each line stand its count, its unpredictable branches and what
// became of its calls.  Long stretches in which nothing much ran are folded.

// A branch is shown if the model of a predictor has seen it this often, and missed this share.
const MIN_BRANCH_RUNS = 32,
  MIN_MISS_RATE = 0.05;

// A line is worth unfolding from this share of the hottest line's count.
const NOTABLE_SHARE = 0.01,
  CONTEXT_LINES = 3,
  SHORTEST_FOLD = 12;

const WHY_NO_TEXT = {
  withheld: "Its text was left out, by --no-source.",
  missing: "The file was not found. Give --source-root DIR.",
  changed: "The file does not have the text that was compiled: it was edited, or is another.",
  stale: "The function has changed since the profile, so the counts do not fit its lines.",
};

function branchNote([, runs, missed]) {
  return make(
    "div",
    {className: "unpredictable"},
    `unpredictable branch: ≈${Math.round((100 * missed) / runs)}% mispredicted`,
  );
}

function decisionNote(call) {
  const name = make(
    "a",
    linkOf(call.callee),
    make("b", {}, partsOf(call.callee).slice(-2).join("::")),
  );
  if (call.inlined) return make("div", {className: "where"}, "inlined ", name);
  if (call.reason.library) return make("div", {className: "where"}, "library call to ", name);
  return make(
    "div",
    {className: call.count === 0 ? "where" : "refused"},
    "not inlined: ",
    name,
    ` (${call.reason.text})`,
  );
}

// One line may have many calls of one function, as in a macro.
function decisionNotes(decisions) {
  const distinct = new Map(
    decisions.map(call => [`${call.callee} ${call.reason?.id}`, call]).reverse(),
  );
  return [...distinct.values()].reverse().map(decisionNote);
}

function linesOf(source) {
  const counts = new Map(source.counts),
    decisionsAt = groupBy(callsIn(source.name), call => call.line);
  const branchesAt = groupBy(
    source.branches.filter(
      ([, runs, missed]) => runs >= MIN_BRANCH_RUNS && missed >= MIN_MISS_RATE * runs,
    ),
    ([line]) => line,
  );
  const texts = source.text?.replace(/(\r\n?|\n)$/, "").split(/\r\n?|\n/);
  return [...(texts ?? counts).keys()].map(line => ({
    number: source.first + line,
    text: texts?.[line] ?? "",
    count: counts.get(line),
    notes: () => [...branchesAt(line).map(branchNote), ...decisionNotes(decisionsAt(line))],
  }));
}

function lineRow({number, text, count, notes}, hottest) {
  const width = percent(count ?? 0, hottest);
  const heat = `background: linear-gradient(to left, var(--heat) ${width}, transparent 0)`;
  return make(
    "tr",
    {},
    make("td", {className: "number", style: heat}, count === undefined ? "" : profileCount(count)),
    make("td", {className: "number line"}, number),
    make("td", {className: "code"}, text),
    make("td", {className: "notes"}, ...notes()),
  );
}

function foldRow(lines, hottest) {
  const button = make("button", {className: "choice"}, `Show ${lines.length} colder lines`);
  const row = make("tr", {className: "fold"}, make("td", {colSpan: 4}, button));
  button.onclick = () => {
    const rows = lines.map(line => lineRow(line, hottest));
    row.replaceWith(...rows);
    Object.assign(rows[0], {tabIndex: -1}).focus();
  };
  return row;
}

function listingRows(lines) {
  const hottest = lines.reduce((most, line) => Math.max(most, line.count ?? 0), 1);
  const isNearNotable = index =>
    index === 0 ||
    lines
      .slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1)
      .some(line => line.count >= NOTABLE_SHARE * hottest);
  const rows = new DocumentFragment();
  for (let first = 0, end; first < lines.length; first = end) {
    for (end = first; end < lines.length && !isNearNotable(end);) end++;
    end = Math.max(end, first + 1);
    const stretch = lines.slice(first, end);
    rows.append(
      ...(stretch.length < SHORTEST_FOLD
        ? stretch.map(line => lineRow(line, hottest))
        : [foldRow(stretch, hottest)]),
    );
  }
  return rows;
}

function makeListing(name) {
  const source = sources.get(name);
  if (!source)
    return [
      note(
        sources.size
          ? "The page has the source of the hottest functions only."
          : "To see its source with counts, give a profile and a binary built with probes.",
      ),
    ];
  const heading = make("h3", {}, `Source: ${source.path}:${source.first}`);
  const why = source.text === undefined ? note(WHY_NO_TEXT[source.state]) : "";
  if (!source.counts) return [heading, why];
  const head = make(
    "tr",
    {},
    make("th", {className: "number"}, "count"),
    make("th", {className: "number"}, "line"),
    make("th"),
    make("th", {}, "branches and calls"),
  );
  return [
    heading,
    why,
    make(
      "table",
      {id: "listing"},
      make("thead", {}, head),
      make("tbody", {}, listingRows(linesOf(source))),
    ),
    note(
      "Counts are summed over all copies of the function. " +
        (profile.exact
          ? "Only a sampled profile shows which branches are unpredictable."
          : "A line has none if the samples leave it open. " +
            "Mispredictions are those of the recorder's model of a predictor."),
    ),
  ];
}
