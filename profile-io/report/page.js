// Draws the report from its data, whose layout the C file of each section describes.  Text reaches
// the page only as text nodes, so no name can become markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const {names, profile, remarks, binaries} = data;

// ---- What the sections share ----

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const wholeNumber = new Intl.NumberFormat("en", {maximumFractionDigits: 0}).format;
const plural = (count, noun) => `${wholeNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
const withoutPath = name => name.replace(/^[^;]*;/, "");
const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
const note = (...content) => make("p", {className: "note"}, ...content);
const colour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const key = (name, text) =>
  [make("span", {className: "key", style: `background: var(--${name})`}), text];

function askFor(section, ...inputs) {
  const missing = inputs.filter(Boolean).join(" and ");
  section.append(make("p", {className: "missing-input"}, `To fill this in, give ${missing}.`));
}

const A_PROFILE = "a profile (from hotline record or hotline convert)";

// Null, or for each name whether the search finds it.
let found = null;
const isWanted = name => !found || found[name];
const searchListeners = [];

document.getElementById("search").oninput = event => {
  const wanted = event.target.value.trim().toLowerCase();
  found = wanted ? names.map(name => name.toLowerCase().includes(wanted)) : null;
  for (const listener of searchListeners) listener();
};

// A table that grows on request.  A heading that starts with "#" is that of a number.
function makeTable(id, headings, rowsOf, cellsOf, firstRows = 15) {
  const cell = (tag, text, column) =>
    make(tag, {className: headings[column].startsWith("#") ? "number" : ""}, text);
  const head = make("tr", {}, ...headings.map((text, i) => cell("th", text.replace("#", ""), i)));
  const body = make("tbody"), more = make("button"), none = note("Nothing here has that name.");
  let rows;
  more.onclick = () => {
    const shown = body.rows.length;
    for (const row of rows.slice(shown, shown ? shown + 200 : firstRows))
      body.append(make("tr", {row}, ...cellsOf(row).map((text, i) => cell("td", text, i))));
    more.textContent = `Show more (${wholeNumber(rows.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === rows.length;
  };
  const refresh = () => {
    rows = rowsOf();
    none.hidden = rows.length > 0 || !found;
    body.replaceChildren();
    more.onclick();
  };
  refresh();
  searchListeners.push(refresh);
  const table = make("table", {}, make("thead", {}, head), body);
  return make("div", {id, refresh}, table, none, more);
}

// ---- Where the time goes ----

const functions = (profile?.functions ?? []).map(([name, own, entries], index) =>
  ({name, own, entries, index}));
const totalCount = sum(functions, each => each.own);

function readFrames() {
  const path = [{depth: 0, own: 0, total: totalCount, callees: []}];
  for (const [depth, name, own, total, inlined] of profile.flame.frames) {
    path[depth] = {depth, name, own, total, inlined, caller: path[depth - 1], callees: []};
    path[depth - 1].callees.push(path[depth]);
  }
  return path[0];
}

// Callers are on top.  A click widens a frame; the frames above it lead back.
function makeFlameGraph() {
  const ROW_HEIGHT = 20, NARROWEST = 1 / 600;
  const root = readFrames();
  const graph = make("div", {id: "flame"}), detail = make("p", {className: "detail"});
  const nameOf = frame => frame === root ? "all" : names[frame.name];
  let focus = root, boxes, rows;

  function place(depth, left, width, className, text, frame) {
    const style = `top: ${depth * ROW_HEIGHT}px; left: ${100 * left}%; width: ${100 * width}%`;
    const label = width < 10 * NARROWEST ? "" : text;
    boxes.append(make("div", {className: `frame ${className}`, style, frame}, label));
    rows = Math.max(rows, depth + 1);
  }

  function placeFrame(frame, left, width, above) {
    const classes = [frame.inlined && "inlined", found?.[frame.name] && "found", above && "above"];
    place(frame.depth, left, width, classes.filter(Boolean).join(" "), withoutPath(nameOf(frame)), frame);
  }

  function placeTree(frame, left) {
    const widthOf = count => count / focus.total;
    placeFrame(frame, left, widthOf(frame.total));
    const end = left + widthOf(frame.total - frame.own);
    for (const callee of frame.callees) {
      if (widthOf(callee.total) < NARROWEST) break;
      placeTree(callee, left);
      left += widthOf(callee.total);
    }
    if (end - left >= NARROWEST) place(frame.depth + 1, left, end - left, "rest", "smaller ones");
  }

  function draw() {
    boxes = new DocumentFragment();
    rows = 0;
    for (let frame = focus.caller; frame; frame = frame.caller) placeFrame(frame, 0, 1, true);
    placeTree(focus, 0);
    graph.replaceChildren(boxes);
    graph.style.height = `${rows * ROW_HEIGHT}px`;
    describe(focus);
  }

  function describe(frame) {
    detail.textContent = `${percent(frame.total, totalCount)} with its callees, ` +
      `${percent(frame.own, totalCount)} alone: ${nameOf(frame)}${frame.inlined ? " (inlined)" : ""}`;
  }

  graph.onmouseover = event => describe(event.target.frame ?? focus);
  graph.onclick = event => {
    focus = event.target.frame ?? focus;
    draw();
  };
  searchListeners.push(draw);
  draw();
  return [detail, graph];
}

function showTime(section) {
  if (!profile) return askFor(section, A_PROFILE);
  if (!functions.length) return section.append(make("p", {}, "All the profile's counts are zero."));
  const {estimated} = profile.flame;
  const legend = estimated && !remarks ? [] :
    [...key("called", "called"),
     ...key("inlined", estimated ? "mostly inlined, by the remarks" : "inlined in the profiled build")];
  section.append(
    make("p", {}, `${plural(functions.length, "function")} ran, with ${wholeNumber(totalCount)} ` +
      `${profile.exact ? "exact" : "sampled"} counts of ${profile.probes ? "blocks and calls" : "lines"}. ` +
      "Widths are shares of those counts, which stand in for time. Click a frame to widen it."),
    ...makeFlameGraph(),
    note(...legend),
    note(estimated ? "This profile has no contexts, so the tree is an estimate: each function's " +
      "counts are shared among its callers by how often they call it." : ""),
    makeTable("functions", ["#share", "#own count", "#entries", "function"],
      () => functions.filter(each => isWanted(each.name)),
      ({name, own, entries}) =>
        [percent(own, totalCount), wholeNumber(own), wholeNumber(entries), names[name]]));
}

// ---- How much of the profile matches ----

function makeMatch({path, match}, number) {
  const states = {
    m: ["matched", match.checksums ? "unchanged" : "found by name"],
    s: ["stale", "stale: changed since the profile"],
    a: ["ambiguous", "ambiguous: several fit"],
    n: ["missing", "not found"],
  };
  const stateOf = each => match.states[each.index];
  const bar = make("div", {className: "bar"}), legend = make("p");
  for (const [letter, [name, text]] of Object.entries(states)) {
    const members = functions.filter(each => stateOf(each) === letter);
    if (!members.length && letter !== "m") continue;
    const share = percent(sum(members, each => each.own), totalCount);
    bar.append(make("div", {style: `width: ${share}; background: var(--${name})`}));
    legend.append(...key(name, `${share} ${text} (${plural(members.length, "function")})`));
  }
  const others = functions.filter(each => stateOf(each) !== "m");
  const table = makeTable(`unmatched-${number}`, ["#share", "function", "state"],
    () => others.filter(each => isWanted(each.name)),
    each => [percent(each.own, totalCount), names[each.name], states[stateOf(each)][1]], 5);
  const caveat = (profile.probes ? "This binary has no probes" : "A profile of lines has no checksums") +
    ", so changes to a function do not show" +
    (remarks ? "." : ", and without remarks one that was inlined everywhere is not found.");
  return make("div", {}, make("h3", {}, path), bar, legend, match.checksums ? "" : note(caveat),
    others.length ? table : "");
}

function showMatch(section) {
  if (!profile || !binaries.length)
    return askFor(section, !profile && A_PROFILE,
      !binaries.length && "a binary of today's source (best built with probes)");
  section.append(make("p", {}, "The profile's counts, by what each binary has of their function."),
    ...binaries.map(makeMatch));
}

// ---- Hot calls that were not inlined ----

function showInlining(section) {
  if (!remarks) return askFor(section, "remarks (from a build with remarks=DIR)");
  const {sites, refused, source} = remarks;
  section.append(make("p", {}, `Of ${plural(sites, "call site")}, ${wholeNumber(sites - refused)} ` +
    `inlined and ${wholeNumber(refused)} not.` + (refused ? " Click a reason to list only its calls." : "")));
  if (!refused) return;
  if (!source) section.append(note(`To see which calls are hot, give ${A_PROFILE}.`));
  if (source === "profile")
    section.append(note("Counts are from the profile, where two calls of one function may share a sum."));

  const count = calls => source ? wholeNumber(calls) : "-";
  const reasons = remarks.reasons.map(([text, sites, calls], number) => ({text, sites, calls, number}));
  const allCalls = sum(reasons, reason => reason.calls);
  const ranked = [...reasons].sort((a, b) => b.calls - a.calls || b.sites - a.sites);
  const calls = remarks.calls.map(([count, callee, reason, position, caller, ...frames]) =>
    ({count, callee, reason: reasons[reason], position, caller, frames}));
  let chosen = null;

  const reasonTable = makeTable("reasons", ["#share", "#calls", "#sites", "reason"], () => ranked,
    reason => [source ? percent(reason.calls, allCalls) : "-", count(reason.calls),
               wholeNumber(reason.sites), reason.text], 8);
  const involved = call => [call.callee, call.caller, ...call.frames.map(([name]) => name)];
  const callTable = makeTable("calls", ["#calls", "callee", "called from", "at", "reason"],
    () => calls.filter(call => (!chosen || call.reason === chosen) && involved(call).some(isWanted)),
    call => [count(call.count), names[call.callee],
             call.frames.map(([name]) => withoutPath(names[name])).join(" \u2190 "),
             call.position || `line ${call.frames[0][1]} of the function`, call.reason.text]);
  const markChosen = () => {
    for (const row of reasonTable.querySelectorAll("tbody tr"))
      row.classList.toggle("chosen", row.row === chosen);
  };
  reasonTable.onclick = event => {
    const reason = event.target.closest("tr")?.row;
    if (reason) chosen = reason === chosen ? null : reason;
    markChosen();
    callTable.refresh();
  };
  searchListeners.push(markChosen);
  section.append(reasonTable, callTable);
  if (calls.length < refused)
    section.append(note(`The hottest ${wholeNumber(calls.length)} are here; hotline show lists all.`));
}

// ---- Pages of code touched ----

// A cell for each page, in reading order.  All maps have the same columns, so they can be compared.
function makePageMap({path, pages}, columns) {
  const PAGE_SIZE = 4096, cell = Math.max(1, Math.floor(1024 / columns)), gap = cell >> 3;
  const count = pages.end - pages.first;
  const touched = new Map(pages.touched.map(([page, ...rest]) => [page, rest]));
  const canvas = make("canvas", {width: columns * cell, height: Math.ceil(count / columns) * cell});
  const pen = canvas.getContext("2d"), hot = colour("touched"), cold = colour("rule");
  for (let i = 0; i < count; i++) {
    const share = touched.get(pages.first + i)?.[0];
    pen.fillStyle = share ? hot : cold;
    pen.globalAlpha = share ? 0.3 + 0.7 * share : 1;
    pen.fillRect(i % columns * cell, Math.floor(i / columns) * cell, cell - gap, cell - gap);
  }

  const detail = make("p", {className: "detail"});
  canvas.onmousemove = ({offsetX, offsetY}) => {
    const cellAt = offset => Math.floor(offset * columns / canvas.clientWidth);
    const page = pages.first + cellAt(offsetY) * columns + cellAt(offsetX);
    const [share, name, functionCount] = touched.get(page) ?? [];
    const address = BigInt(pages.start) + BigInt(page * PAGE_SIZE);
    detail.textContent = page >= pages.end ? "" : `0x${address.toString(16)}: ` + (share ?
      `${percent(share, 1)} of runs; ${plural(functionCount, "traced function")}, from ${names[name]}` :
      "not touched");
  };
  const means = pages.means.map(([size, mean, least]) =>
    make("div", {}, make("b", {}, mean.toFixed(1)),
      ` pages of ${size / 1024} KiB a run (${least.toFixed(1)} at best)`));
  return make("figure", {}, make("h3", {}, path), ...means,
    note(`It has ${plural(count, "page")} of 4 KiB, and ${wholeNumber(pages.found)} of the ` +
      `${plural(pages.traced, "traced function")}.`), canvas, detail);
}

function showPages(section) {
  if (!data.traces || !binaries.length)
    return askFor(section, !data.traces && "traces (from hotline trace)",
      !binaries.length && "the binary as linked before and after ordering");
  const most = Math.max(...binaries.map(({pages}) => pages.end - pages.first));
  const columns = 16 * Math.max(1, Math.round(Math.sqrt(2 * most) / 16));
  section.append(
    make("p", {}, `Predicted from ${plural(data.traces, "trace")} and each binary's symbols. A cell ` +
      "is 4 KiB of code; the stronger its colour, the more runs touch it. Linux maps 64 KiB at a fault."),
    make("div", {id: "maps"}, ...binaries.map(binary => makePageMap(binary, columns))),
    note("A traced function that a binary lacks was inlined there, or is another program's." +
      (binaries.length === 1 ? " To compare, give the binary from both before and after ordering." : "")));
}

showTime(document.getElementById("time"));
showMatch(document.getElementById("match"));
showInlining(document.getElementById("inlining"));
showPages(document.getElementById("pages"));
