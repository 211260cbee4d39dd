// The header, with its search box, and the sections in their order.

function describeMatches() {
  const matches = [...names.keys()].filter(name => found[name]);
  if (!matches.length) return ["No function matches."];
  const frames = allFrames.filter(isFound).length;
  const share = percent(countsUnder(root, isFound), totalCount);
  const inGraph = frames ? `, in ${plural(frames, "frame")} with ${share} of the counts` : "";
  const subject = `${plural(matches.length, "function")} match${matches.length === 1 ? "es" : ""}`;
  const best = profile || remarks ? [" Enter shows ", nameLink(bestMatch()), "."] : [];
  return [`${subject}${inGraph}.`, ...best];
}

// One search is one step in the history, however many keys it takes.  It starts afresh, since a
// choice that is out of sight could hide what it finds.
function connectSearch(box, status) {
  let typedAddress;
  box.oninput = () => {
    changeView(
      {search: box.value, function: "", zoom: "", reason: ""},
      {amend: location.hash === typedAddress && box.value !== ""},
    );
    typedAddress = box.value ? location.hash : undefined;
  };
  box.onblur = () => {
    typedAddress = undefined;
  };
  box.onkeydown = event => {
    if (event.key === "Enter" && found) goToSection("function", {function: ""});
  };
  onView(["search"], () => {
    box.value = view.search;
    status.replaceChildren(...(found ? describeMatches() : []));
  });
}

// As plain links, these would take the reader's choices out of the address.
for (const link of document.querySelectorAll("nav a"))
  link.onclick = event => {
    event.preventDefault();
    goToSection(link.hash.slice(1));
  };

connectSearch(document.getElementById("search"), document.getElementById("matches"));
showTime(document.getElementById("time"));
showFunction(document.getElementById("function"));
showInlining(document.getElementById("inlining"));
showMatch(document.getElementById("match"));
showPages(document.getElementById("pages"));
if ([...sources.values()].some(source => source.text !== undefined))
  document.body.append(
    make(
      "footer",
      {},
      note(
        "This page holds source text of the program. hotline report --no-source writes it without.",
      ),
    ),
  );
