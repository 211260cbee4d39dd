// Drives headless Chromium for a scenario test.  Usage: node browser.js STEPS.js
//
// The steps are a module that exports a function, which gets the `page` and the `expect` below.
// Keys and clicks go in through the DevTools protocol, so the page gets them as it would a user's:
// a hidden element cannot be clicked, and Tab goes where the browser takes it.  The protocol runs
// over a pipe, as JSON messages that end in NUL, and needs neither a port nor a package.
"use strict";

const {spawn} = require("child_process");
const fs = require("fs");
const path = require("path");
const {pathToFileURL} = require("url");
const {isDeepStrictEqual} = require("util");

const chromium = spawn(
  "chromium",
  [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--remote-debugging-pipe",
    `--user-data-dir=${path.resolve("browser")}`,
    ...(process.getuid() ? [] : ["--no-sandbox"]), // it does not start as root otherwise
  ],
  {stdio: ["ignore", "ignore", fs.openSync("browser.log", "a"), "pipe", "pipe"]},
);

// ---- The protocol ----

const waiting = new Map(); // by the id of a command, or the name of an event
const problems = [],
  requests = [];
let lastId = 0,
  unread = "",
  sessionId;

const next = key => new Promise(resolve => waiting.set(key, resolve));

chromium.stdio[4].setEncoding("utf8").on("data", text => {
  const messages = (unread + text).split("\0");
  unread = messages.pop();
  for (const message of messages.map(each => JSON.parse(each))) {
    const {method, params} = message;
    if (method === "Runtime.exceptionThrown")
      problems.push(params.exceptionDetails.exception.description);
    if (method === "Log.entryAdded" && params.entry.level === "error")
      problems.push(params.entry.text);
    if (method === "Network.requestWillBeSent" && params.type !== "Document")
      requests.push(params.request.url);
    waiting.get(message.id ?? method)?.(message);
    waiting.delete(message.id ?? method);
  }
});

async function send(method, params = {}) {
  const reply = next(++lastId);
  chromium.stdio[3].write(`${JSON.stringify({id: lastId, method, params, sessionId})}\0`);
  const {result, error} = await reply;
  if (error) throw new Error(`${method}: ${error.message}`);
  return result;
}

// ---- What the steps use ----

const KEY_CODES = {
  Tab: 9,
  Enter: 13,
  Escape: 27,
  " ": 32,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
};

const page = {
  // Runs a function in the page.  There, `all` lists the visible elements that fit a selector.
  async run(action, ...values) {
    const all =
      "selector => [...document.querySelectorAll(selector)].filter(each => each.checkVisibility())";
    const expression = `(all => (${action})(...${JSON.stringify(values)}))(${all})`;
    const {result, exceptionDetails} = await send("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  },

  drawn: () =>
    page.run(() => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))),

  async load(action) {
    const loaded = next("Page.loadEventFired");
    await action();
    await loaded;
    await page.drawn();
  },

  async open(file, width = 1300) {
    await page.load(() => send("Page.navigate", {url: "about:blank"}));
    await page.resize(width);
    await page.load(() => send("Page.navigate", {url: pathToFileURL(file).href}));
  },

  reload: () => page.load(() => send("Page.reload")),

  async resize(width, height = 900) {
    await send("Emulation.setDeviceMetricsOverride", {
      width,
      height,
      deviceScaleFactor: 1,
      mobile: false,
    });
    await page.drawn();
  },

  // As the browser's own buttons do: -1 is Back.
  async go(steps) {
    const {currentIndex, entries} = await send("Page.getNavigationHistory");
    const {id, url} = entries[currentIndex + steps];
    await send("Page.navigateToHistoryEntry", {entryId: id});
    const hasArrived = () =>
      page.run(wanted => location.href === wanted && document.readyState === "complete", url);
    while (!(await hasArrived().catch(() => false)))
      await new Promise(resolve => setTimeout(resolve, 20));
    await page.drawn();
  },

  // What a reader sees of each element, with its blanks folded.
  texts: selector =>
    page.run(
      wanted => all(wanted).map(each => each.innerText.replace(/\s+/g, " ").trim()),
      selector,
    ),
  text: async selector => (await page.texts(selector)).join("|"),
  focused: () => page.run(() => document.activeElement.innerText),

  // On the first such element that has the text.
  async click(selector, text = "") {
    const point = await page.run(
      (wanted, label) => {
        const element = all(wanted).find(each => each.innerText.includes(label));
        element.scrollIntoView({block: "center"});
        const box = [...element.getClientRects()].pop();
        return {x: box.x + box.width / 2, y: box.y + box.height / 2};
      },
      selector,
      text,
    );
    for (const type of ["mouseMoved", "mousePressed", "mouseReleased"])
      await send("Input.dispatchMouseEvent", {
        type,
        ...point,
        button: type === "mouseMoved" ? "none" : "left",
        clickCount: 1,
      });
    await page.drawn();
  },

  async press(...keys) {
    for (const key of keys) {
      const event = {key, windowsVirtualKeyCode: KEY_CODES[key]};
      const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
      await send("Input.dispatchKeyEvent", {type: "keyDown", ...event, text});
      await send("Input.dispatchKeyEvent", {type: "keyUp", ...event});
    }
    await page.drawn();
  },

  // Presses Tab until the focus is on such an element.
  async tabTo(selector) {
    for (
      let presses = 0;
      !(await page.run(wanted => document.activeElement.matches(wanted), selector));
      presses++
    ) {
      if (presses === 200) throw new Error(`Tab does not reach ${selector}`);
      await page.press("Tab");
    }
  },

  async search(text) {
    await page.click("#search");
    await page.run(() => document.activeElement.select());
    await page.press(...text);
  },

  async screenshot(file) {
    fs.writeFileSync(file, (await send("Page.captureScreenshot")).data, "base64");
  },
};

// Gives one result, as the helpers of scenario.sh do.  A regular expression has to match, and any
// other value to be equal.  Steps that cannot be taken fail only this result.
async function expect(name, expected, steps) {
  const actual = await steps().catch(error => error);
  const isRight =
    expected instanceof RegExp
      ? typeof actual === "string" && expected.test(actual)
      : isDeepStrictEqual(actual, expected);
  fs.appendFileSync(process.env.VERDICTS, `${isRight ? "pass" : "fail"} ${name}\n`);
  if (!isRight) console.error(`--- failed: ${name}\nexpected:`, expected, "\nactual:  ", actual);
}

async function main() {
  const {targetId} = await send("Target.createTarget", {url: "about:blank"});
  ({sessionId} = await send("Target.attachToTarget", {targetId, flatten: true}));
  for (const domain of ["Page", "Runtime", "Log", "Network"]) await send(`${domain}.enable`);
  await send("Browser.grantPermissions", {
    permissions: ["clipboardReadWrite", "clipboardSanitizedWrite"],
  });
  await require(path.resolve(process.argv[2]))(page, expect);
  await expect("the page has no error, and loads nothing", [], async () => [
    ...problems,
    ...requests,
  ]);
}

// Chromium ends when its pipe is closed.  If it ends first, so does this, as a failure.
process.exitCode = 1;
main()
  .then(() => (process.exitCode = 0), console.error)
  .finally(() => chromium.stdio[3].end());
