// Where the time goes: the flame graph, what in it is not plain fact, and the table of functions.

function describeCounts() {
  const things = profile.probes ? "blocks and calls" : "lines";
  return (
    `${plural(functions.length, "function")} ran, with ${wholeNumber(totalCount)} ` +
    `${profile.exact ? "exact" : "sampled"} counts of ${things}. ` +
    "Widths are shares of those counts, which stand in for time. " +
    "Click a frame to zoom, or use the arrow keys, Enter and Escape."
  );
}

function caveats() {
  const {estimated} = profile.flame;
  return [
    !profile.exact &&
      "≈ marks an estimate. Sampled counts are in proportion to how often the code ran; " +
        "they are not numbers of calls.",
    estimated &&
      "This profile has no call stacks, so the tree and the totals are estimates (≈): " +
        "each function's counts are shared among its callers by how often they call it.",
    partial.total &&
      `${percent(partial.total, totalCount)} of the counts have partial stacks, and are under ` +
        `“${partial.label}”. ` +
        (estimated
          ? "No sample saw the calls that lead there."
          : "A sample keeps only its innermost callers, and a rare stack fewer; " +
            "a thread does not start at main. So a function can appear in several places, " +
            "and its share with callees is a lower bound (≥)."),
  ]
    .filter(Boolean)
    .map(text => note(text));
}

function flameLegend() {
  const byRemarks = profile.flame.estimated && remarks;
  return legend(
    key("var(--called)", "called"),
    key("var(--inlined)", byRemarks ? "mostly inlined" : "inlined in the profiled build"),
    allFrames.some(frame => frame.estimated)
      ? key("var(--hatch), var(--called)", "estimated share")
      : "",
  );
}

// The search also finds functions that only call others, or that only the remarks know.
function makeFunctionTable() {
  const counted = (name, field, format) =>
    functionNamed.has(name) ? format(functionNamed.get(name)[field]) : "–";
  const table = makeTable(
    "functions",
    ["#alone", "#with callees", "#count", `#${CALLS_HEADING}`, "function", "file"],
    name => [
      percent(ownCountOf(name), totalCount),
      inclusiveShare(name),
      counted(name, "own", profileCount),
      counted(name, "entries", profileCount),
      nameLink(name),
      span("where", fileOf(name)),
    ],
    {none: () => "No function has that name."},
  );
  const order = make("input", {type: "checkbox", id: "inclusive", autocomplete: "off"});
  const refresh = () => {
    const weightOf = order.checked ? name => inclusive[name] : ownCountOf;
    table.show(
      [...names.keys()]
        .filter(name => (found ? found[name] : inclusive[name]))
        .sort((a, b) => weightOf(b) - weightOf(a)),
    );
  };
  order.onchange = refresh;
  onView(["search"], refresh);
  return [make("p", {}, make("label", {}, order, " Sort by the share with callees")), table];
}

const fileOf = name =>
  sources.get(name)?.path.replace(/^\/.*\//, "") ?? names[name].match(/^([^;]*);/)?.[1] ?? "";

function showTime(section) {
  if (!profile) return askFor(section, A_PROFILE);
  if (!functions.length) return section.append(make("p", {}, "All the profile's counts are zero."));
  section.append(make("p", {}, describeCounts()));
  showFlameGraph(section);
  section.append(flameLegend(), ...caveats(), ...makeFunctionTable());
}
