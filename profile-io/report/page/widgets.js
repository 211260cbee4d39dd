// What the sections are made of.  Text reaches the page only as text nodes and attribute values, so
// no name or source line can become markup.

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const note = (...content) => make("p", {className: "note"}, ...content);
const span = (className, ...content) => make("span", {className}, ...content);
const tag = text => span("tag", text);
const key = (background, text) =>
  span("", make("span", {className: "key", style: `background: ${background}`}), text);
const legend = (...keys) => make("p", {className: "note legend"}, ...keys);

const A_PROFILE = "a profile (from hotline record or hotline convert)";

function askFor(section, ...inputs) {
  const missing = inputs.filter(Boolean).join(" and ");
  section.append(make("p", {className: "missing-input"}, `To fill this in, give ${missing}.`));
}

// ---- Numbers ----

const wholeNumber = new Intl.NumberFormat("en", {maximumFractionDigits: 0}).format;
const roughNumber = new Intl.NumberFormat("en", {maximumSignificantDigits: 2, notation: "compact"})
  .format;
const plural = (count, noun) => `${wholeNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (part, whole) => `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;

// A number that was not counted has a mark, and no more digits than it deserves.
const estimate = count => `≈${roughNumber(count)}`;
const profileCount = count => (profile.exact ? wholeNumber(count) : estimate(count));
const callCount = ({count}) => (count === null ? "–" : estimate(count));

// Only exact counts are numbers of calls.
const CALLS_HEADING = profile?.exact ? "calls" : "relative calls";

function inclusiveShare(name) {
  const mark = profile.flame.estimated ? "≈" : partial.total ? "≥" : "";
  return mark + percent(inclusive[name], totalCount);
}

// ---- Names and places ----

// ["std", "vector", "push_back"].  An operator may have a scope of its own after its keyword.
const partsOf = name => shortNames[name].split(/(?<!\boperator .*)::/);

// The properties of a link to a function's section.
function linkOf(name) {
  const onclick = event => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goToSection("function", {function: String(name)});
  };
  return {className: "name", title: names[name], href: `#function=${name}`, onclick};
}

// A long name wraps, at a scope if it can, and is never cut.
function nameLink(name) {
  const parts = partsOf(name),
    own = parts.pop();
  const scope = span("scope", ...parts.flatMap(part => [`${part}::`, make("wbr")]));
  return make("a", linkOf(name), scope, make("b", {}, own));
}

// "file:line", with the whole position in its title.
function placeOf({position, line}) {
  if (!position) return span("where", line < 0 ? "" : `line ${line} of the function`);
  const short = position.replace(/^.*\//, "").replace(/(:\d+):\d+$/, "$1");
  return make("span", {className: "where", title: position}, short);
}

// The function that a call is written in, and the others that inlining has taken it to.
function siteOf(call) {
  const SHOWN = 2,
    hosts = call.hosts.filter(host => host !== call.caller);
  const listed = hosts.slice(0, SHOWN).flatMap((host, i) => [i ? ", " : "", nameLink(host)]);
  const more = make("details", {}, make("summary", {}, `and ${hosts.length - SHOWN} more`));
  more.ontoggle = () =>
    more.replaceChildren(
      more.firstChild,
      ...hosts.slice(SHOWN).map(host => make("div", {}, nameLink(host))),
    );
  return span(
    "",
    nameLink(call.caller),
    " ",
    placeOf(call),
    hosts.length
      ? make(
          "div",
          {className: "note"},
          "inlined into ",
          ...listed,
          hosts.length > SHOWN ? more : "",
        )
      : "",
  );
}

// ---- Tables ----

// A table that grows on request.  A heading that starts with "#" is that of a number.  Its `show`
// takes the rows.
function makeTable(id, headings, cellsOf, {firstRows = 15, none = () => ""} = {}) {
  const MORE_ROWS = 200;
  const columns = headings.map(text => ({
    text: text.replace("#", ""),
    className: text[0] === "#" ? "number" : "",
  }));
  const cell = (content, column) => {
    const element = make("td", {className: columns[column].className}, content);
    if (element.textContent) element.dataset.heading = columns[column].text;
    return element;
  };
  const head = make("tr", {}, ...columns.map(({text, className}) => make("th", {className}, text)));
  const body = make("tbody"),
    more = make("button", {className: "more"}),
    empty = note();
  const table = make("table", {}, make("thead", {}, head), body);
  let rows;
  const grow = count => {
    for (const row of rows.slice(body.rows.length, body.rows.length + count))
      body.append(make("tr", {}, ...cellsOf(row).map(cell)));
    more.textContent = `Show more (${wholeNumber(rows.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === rows.length;
  };
  more.onclick = () => {
    const first = body.rows.length;
    grow(MORE_ROWS);
    body.rows[first].querySelector("a, button")?.focus({preventScroll: true});
  };
  const show = newRows => {
    rows = newRows;
    table.hidden = !rows.length;
    empty.textContent = rows.length ? "" : none();
    body.replaceChildren();
    grow(firstRows);
    return box;
  };
  const box = make("div", {id, show}, table, empty, more);
  return box;
}
