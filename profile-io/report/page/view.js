// What the reader has chosen: a search, a function, a frame to zoom to and a reason.  All of it is
// kept in the address, and the page is drawn from that.  So Back, reloading and a mailed link all
// show what the address says, and nothing is left over from before.

const VIEW_KEYS = ["search", "function", "zoom", "reason"];
const viewListeners = [];
let view = readAddress();

// Null, or for each name whether the search finds it.
let found = findNames(view.search);
const isWanted = name => !found || found[name];

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(VIEW_KEYS.map(key => [key, given.get(key) ?? ""]));
}

function addressOf(changes) {
  const chosen = Object.entries({...view, ...changes}).filter(([, value]) => value !== "");
  return `#${new URLSearchParams(chosen)}`;
}

// Paths and parameters are searched only if no short name fits, since a common type is in most.
function findNames(text) {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return null;
  const searchIn = list => list.map(name => name.toLowerCase().includes(wanted));
  const byShortName = searchIn(shortNames);
  return byShortName.includes(true) ? byShortName : searchIn(names);
}

// Calls the listener now, and whenever one of those keys changes.
function onView(keys, listener) {
  viewListeners.push({keys, listener});
  listener();
}

function showView(next) {
  const old = view;
  view = next;
  if (view.search !== old.search) found = findNames(view.search);
  for (const {keys, listener} of viewListeners)
    if (keys.some(key => view[key] !== old[key])) listener();
}

// Makes a step in the history, or amends the last.
function changeView(changes, {amend = false} = {}) {
  history[amend ? "replaceState" : "pushState"](null, "", addressOf(changes));
  showView({...view, ...changes});
}

// Also takes the keyboard there.
function goToSection(id, changes = {}) {
  changeView(changes);
  const heading = document.querySelector(`#${id} h2`);
  heading.scrollIntoView();
  heading.focus({preventScroll: true});
}

// The item whose number the view has, if any.
const chosenOf = (items, key) => (/^\d+$/.test(view[key]) ? items[view[key]] : undefined);

addEventListener("popstate", () => showView(readAddress()));
