// How much of the profile matches each binary.

function makeMatch({path, match}, number) {
  const states = {
    m: ["matched", match.checksums ? "unchanged" : "found by name"],
    s: ["stale", "stale: changed since the profile"],
    a: ["ambiguous", "ambiguous: several fit"],
    n: ["missing", "not found"],
  };
  const stateOf = each => match.states[each.index];
  const bar = make("div", {className: "bar"}),
    keys = [];
  for (const [letter, [name, text]] of Object.entries(states)) {
    const members = functions.filter(each => stateOf(each) === letter);
    if (!members.length && letter !== "m") continue;
    const share = percent(
      sum(members, each => each.own),
      totalCount,
    );
    bar.append(make("div", {style: `width: ${share}; background: var(--${name})`}));
    keys.push(key(`var(--${name})`, `${share} ${text} (${plural(members.length, "function")})`));
  }
  const others = functions.filter(each => stateOf(each) !== "m");
  const table = makeTable(
    `unmatched-${number}`,
    ["#share", "function", "state"],
    each => [percent(each.own, totalCount), nameLink(each.name), states[stateOf(each)][1]],
    {firstRows: 5, none: () => "No function of that name fails to match."},
  );
  onView(["search"], () => table.show(others.filter(each => isWanted(each.name))));
  const caveat =
    (profile.probes ? "This binary has no probes" : "A profile of lines has no checksums") +
    ", so changes to a function do not show" +
    (remarks ? "." : ", and without remarks one that was inlined everywhere is not found.");
  return make(
    "div",
    {},
    make("h3", {}, path),
    bar,
    legend(...keys),
    match.checksums ? "" : note(caveat),
    others.length ? table : "",
  );
}

function showMatch(section) {
  if (!profile || !binaries.length)
    return askFor(
      section,
      !profile && A_PROFILE,
      !binaries.length && "a binary of today's source (best built with probes)",
    );
  section.append(
    make("p", {}, "The profile's counts, by what each binary has of their function."),
    ...binaries.map(makeMatch),
  );
}
