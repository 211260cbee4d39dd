// One function: where it was inlined, where it is still called, and its source.  It is the one that
// the reader chose, or else the search's best match, or else the hottest that has more to it than
// an accessor.

// A name that is just what was typed comes first, and then the hottest.
function bestMatch() {
  const wanted = view.search.trim().toLowerCase();
  const isExact = name => `::${shortNames[name]}`.toLowerCase().endsWith(`::${wanted}`);
  const matches = [...names.keys()].filter(name => found[name]),
    exact = matches.filter(isExact);
  return (exact.length ? exact : matches).reduce(
    (best, name) => (best === undefined || ownCountOf(name) > ownCountOf(best) ? name : best),
    undefined,
  );
}

function chosenFunction() {
  if (chosenOf(names, "function") !== undefined) return Number(view.function);
  if (found) return bestMatch();
  const hasBody = each => sources.get(each.name)?.counts?.length > 3;
  return (functions.find(hasBody) ?? functions[0])?.name ?? calls[0]?.callee;
}

// The remarks say what the optimised build does.  The profile adds the callers that they do not
// have, as through a pointer or from another binary.
function usesOf(name) {
  const remarked = callsOf(name),
    known = new Set(remarked.map(call => call.caller));
  const profiled = callersOf(name)
    .filter(pair => !known.has(pair.caller))
    .map(pair => ({...pair, hosts: [], line: -1, fromProfile: true}));
  return [...remarked, ...profiled].sort((a, b) => b.count - a.count);
}

function makeUses(name) {
  const uses = usesOf(name),
    inlined = uses.filter(use => use.inlined),
    called = uses.filter(use => !use.inlined);
  const count = use =>
    !use.fromProfile ? callCount(use) : use.count ? profileCount(use.count) : "–";
  const site = use =>
    span("", siteOf(use), use.fromProfile && remarks ? tag("in the profiled build") : "");
  const options = {firstRows: 5};
  return [
    make("h3", {}, `Inlined in ${plural(inlined.length, "place")}`),
    makeTable(
      "inlined-in",
      [`#${CALLS_HEADING}`, "in"],
      use => [count(use), site(use)],
      options,
    ).show(inlined),
    make("h3", {}, `Called from ${plural(called.length, "place")}`),
    makeTable(
      "called-from",
      [`#${CALLS_HEADING}`, "from", "why not inlined"],
      use => [count(use), site(use), use.reason ? verdictOn(use) : ""],
      options,
    ).show(called),
    remarks && calls.length < remarks.inlined + remarks.refused
      ? note("The page has only the hottest decisions; hotline show lists all.")
      : "",
  ];
}

function describeFunction(name) {
  const shares = functions.length
    ? `${percent(ownCountOf(name), totalCount)} of the counts alone, ` +
      `and ${inclusiveShare(name)} with its callees.`
    : "";
  return [
    make("p", {className: "code", id: "full-name"}, names[name]),
    make("p", {}, shares),
    ...makeUses(name),
    ...makeListing(name),
  ];
}

function showFunction(section) {
  if (!profile && !remarks) return askFor(section, "a profile or remarks");
  const heading = section.querySelector("h2"),
    body = make("div");
  section.append(body);
  onView(["search", "function"], () => {
    const name = chosenFunction();
    heading.textContent = name === undefined ? "One function" : `One function: ${shortNames[name]}`;
    body.replaceChildren(
      ...(name === undefined
        ? [note(found ? "No function has that name." : "None ran.")]
        : describeFunction(name)),
    );
  });
}
