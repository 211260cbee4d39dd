"use strict";

// Runs in the page: whether all of a word can be seen, in the first such element that has it.
function canRead(selector, word) {
  const element = all(selector).find(each => each.textContent.includes(word));
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT),
    range = new Range();
  while (!texts.nextNode().data.includes(word)) continue;
  range.setStart(texts.currentNode, texts.currentNode.data.indexOf(word));
  range.setEnd(texts.currentNode, range.startOffset + word.length);
  const inner = range.getBoundingClientRect(),
    outer = element.getBoundingClientRect();
  return (
    inner.width > 0 &&
    inner.left >= outer.left &&
    inner.right <= Math.min(outer.right, innerWidth) + 1
  );
}

module.exports = async (page, expect) => {
  for (const width of [1300, 590, 360]) {
    await page.open("store.html", width);
    for (const [what, selector, word] of [
      ["a function's own name is in its frame", ".frame", "Insert"],
      ["and in the table", "#functions td", "Insert"],
      ["a callee's name is shown", "#calls td", "Compare"],
      ["so is the line of its call", "#calls td", "1311"],
      ["and the reason", "#calls td", "the callee is too large"],
    ])
      await expect(`${width} px: ${what}`, true, () => page.run(canRead, selector, word));
    await expect(`${width} px: nothing scrolls sideways`, true, () =>
      page.run(() => document.documentElement.scrollWidth <= innerWidth),
    );
  }
  await page.resize(1300);
  await expect("a wider window brings back a frame's scopes", /ordered::SkipList::Insert/, () =>
    page.text(".frame"),
  );

  const zoomed = () =>
    page.run(() =>
      all(".frame:not(.above)")
        .find(frame => frame.style.width === "100%")
        .innerText.replace(/.*::/, ""),
    );
  await page.open("store.html");
  await expect(
    "Tab and the arrow keys reach the frames",
    ["all", "main", "Insert", "Flush", "Compare", "Flush"],
    async () => {
      await page.tabTo(".frame");
      const visited = [await page.focused()];
      for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "ArrowDown", "ArrowUp"]) {
        await page.press(key);
        visited.push(await page.focused());
      }
      return visited.map(label => label.replace(/.*::/, ""));
    },
  );
  await expect(
    "Enter zooms and keeps the focus, and Escape resets",
    ["Flush", true, "all"],
    async () => {
      await page.press("Enter");
      const seen = [await zoomed(), /Flush$/.test(await page.focused())];
      await page.press("Escape");
      return [...seen, await zoomed()];
    },
  );
  await expect(
    "Tab reaches the reasons, and the space bar chooses one",
    [2, 1, "true", 2],
    async () => {
      const rows = async () => (await page.texts("#calls tbody tr")).length,
        seen = [await rows()];
      await page.tabTo("#reasons *");
      await page.press(" ");
      seen.push(await rows(), await page.run(() => document.activeElement.ariaPressed));
      await page.press(" ");
      return [...seen, await rows()];
    },
  );

  await page.open("store.html");
  await expect(
    "a click zooms, a button resets, and Back undoes that",
    ["Insert", "all", "Insert"],
    async () => {
      await page.click(".frame", "Insert");
      const seen = [await zoomed()];
      await page.click("button", "Reset zoom");
      seen.push(await zoomed());
      await page.go(-1);
      return [...seen, await zoomed()];
    },
  );
};
