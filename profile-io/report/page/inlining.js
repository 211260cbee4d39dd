// The calls that were not inlined, by reason and one by one, each with what would change it.  Calls
// into libraries are set apart, since nothing would.

// The lines are shown too, as a page that is not served securely may have no clipboard.
function replayStep(lines) {
  const text = make("pre", {className: "replay code"}, lines),
    copy = make("button", {}, "Copy");
  copy.onclick = async () => {
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(lines);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected: copy it with the keyboard";
    }
  };
  return make(
    "details",
    {},
    make("summary", {}, "Remark that forces it"),
    text,
    copy,
    note(
      "Add it to a file, and build with hotline flags replay=FILE besides your other options. " +
        "It holds in every copy of the calling function.",
    ),
  );
}

// The plugin's options go through hotline flags, and GCC's do not.
function optionStep(option) {
  return make(
    "div",
    {},
    option.startsWith("-") ? "Add " : "Add to hotline flags: ",
    make("code", {className: "option"}, option),
  );
}

function verdictOn({reason, option, replay}) {
  return span(
    "",
    make("b", {}, reason.text),
    make("div", {className: "advice"}, reason.advice),
    option ? optionStep(option) : "",
    replay ? replayStep(replay) : "",
  );
}

const involvesWanted = call => !found || [call.callee, call.caller, ...call.hosts].some(isWanted);
const calleeOf = call =>
  span("", nameLink(call.callee), call.reason.indirect ? tag("indirect") : "");

// Each reason has the sums of the calls that the search leaves, so none leads to an empty list.
function reasonsAmong(refused) {
  const withReason = groupBy(refused, call => call.reason);
  const narrowed = reason => {
    const its = withReason(reason);
    return {...reason, sites: its.length, calls: sum(its, call => call.portion)};
  };
  const outsideLibraries = reasons.filter(reason => !reason.library);
  const rows = found ? outsideLibraries.map(narrowed) : outsideLibraries;
  return rows.filter(row => row.sites).sort((a, b) => b.calls - a.calls || b.sites - a.sites);
}

const isChosen = reason => chosenOf(reasons, "reason")?.id === reason.id;

function buttonFor(reason) {
  const button = make("button", {className: "choice", reason}, reason.text);
  button.ariaPressed = isChosen(reason);
  button.onclick = () => changeView({reason: isChosen(reason) ? "" : String(reason.id)});
  return button;
}

function showRefusals(section, refused, shareOf) {
  const reasonTable = makeTable(
    "reasons",
    ["#share", `#${CALLS_HEADING}`, "#sites", "reason", "next step"],
    reason => [
      shareOf(reason.calls),
      remarks.countedBy ? estimate(reason.calls) : "–",
      wholeNumber(reason.sites),
      buttonFor(reason),
      reason.advice,
    ],
    {firstRows: 6},
  );
  const filter = make("p", {className: "filter"});
  const callTable = makeTable(
    "calls",
    ["#share", `#${CALLS_HEADING}`, "callee", "called from", "reason and next step"],
    call => [
      shareOf(call.count, call.portion),
      callCount(call),
      calleeOf(call),
      siteOf(call),
      verdictOn(call),
    ],
    {
      firstRows: 10,
      none: () =>
        filter.hidden
          ? `No ${found ? "matching " : ""}call was refused, outside libraries.`
          : "No such call has that reason.",
    },
  );
  section.append(
    make("h3", {}, "By reason"),
    reasonTable,
    make("h3", {}, "By call"),
    filter,
    callTable,
  );

  onView(["search"], () => reasonTable.show(reasonsAmong(refused.filter(involvesWanted))));
  onView(["search", "reason"], () => {
    const chosen = chosenOf(reasons, "reason");
    for (const button of reasonTable.querySelectorAll(".choice"))
      button.ariaPressed = isChosen(button.reason);
    filter.hidden = !chosen;
    filter.replaceChildren(
      `Only the calls with the reason “${chosen?.text}”. `,
      make("button", {onclick: () => changeView({reason: ""})}, "Show all reasons"),
    );
    callTable.show(
      refused.filter(call => (!chosen || call.reason === chosen) && involvesWanted(call)),
    );
  });
}

function showLibraryCalls(section, libraryCalls, shareOf) {
  const table = makeTable(
    "library-calls",
    ["#share", `#${CALLS_HEADING}`, "callee", "called from"],
    call => [shareOf(call.count, call.portion), callCount(call), calleeOf(call), siteOf(call)],
    {firstRows: 5, none: () => "None is to or from a function of that name."},
  );
  section.append(
    make("h3", {}, "Calls into libraries"),
    make("p", {}, "These callees are not compiled with their callers, so no flag can inline them."),
    table,
  );
  onView(["search"], () => table.show(libraryCalls.filter(involvesWanted)));
}

function describeCallCounts() {
  if (!remarks.countedBy) return `To see which calls are hot, give ${A_PROFILE}.`;
  return (
    "Counts are estimates (≈), " +
    (remarks.countedBy === "remarks"
      ? "which the compiler made from its profile"
      : "from the profile, where two calls of one function show one sum and split its share") +
    (profile?.exact ? "." : "; those of a sampled profile only compare calls with each other.") +
    " A share is of all the calls that were not inlined."
  );
}

function showInlining(section) {
  if (!remarks) return askFor(section, "remarks (from a build with remarks=DIR)");
  const refused = calls.filter(call => !call.inlined);
  const librarySites = sum(reasons, reason => (reason.library ? reason.sites : 0));
  section.append(
    make(
      "p",
      {},
      `${plural(remarks.inlined, "call")} in the source got inlined and ` +
        `${wholeNumber(remarks.refused)} did not` +
        (librarySites ? `, ${wholeNumber(librarySites)} of them into libraries.` : ".") +
        (remarks.refused > librarySites ? " Choose a reason to list only its calls." : ""),
    ),
  );
  if (!refused.length) return;

  const allCalls = sum(reasons, reason => reason.calls);
  const shareOf = (count, portion = count) =>
    remarks.countedBy && count !== null ? percent(portion, allCalls) : "–";
  section.append(note(describeCallCounts()));
  const intoLibraries = groupBy(refused, call => Boolean(call.reason.library));
  showRefusals(section, intoLibraries(false), shareOf);
  if (librarySites) showLibraryCalls(section, intoLibraries(true), shareOf);
  if (refused.length < remarks.refused)
    section.append(
      note(`The hottest ${wholeNumber(refused.length)} are here; hotline show lists all.`),
    );
}
