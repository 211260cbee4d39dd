// Goes after a report's own script.  The test's steps follow it, and end with `leave`, which
// replaces the page with the "NAME: VALUE" lines that they noted.
const lines = [];
const all = selector => [...document.querySelectorAll(selector)];
const see = (name, value) => lines.push(`${name}: ${value}`);
const texts = selector => all(selector).map(element => element.textContent).join("|");
const frame = label => all(".frame").find(element => element.textContent === label);
const widths = () =>
  all(".frame").map(element => `${element.textContent} ${Math.round(parseFloat(element.style.width))}`);

function type(text) {
  const box = document.getElementById("search");
  box.value = text;
  box.dispatchEvent(new Event("input"));
}

function leave() {
  const text = lines.map(line => line.replaceAll("<", "{").replaceAll(">", "}")).join("\n");
  document.documentElement.replaceChildren(`\n${text}\n`);
}
