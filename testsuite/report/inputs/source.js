"use strict";

const fs = require("fs");

module.exports = async (page, expect) => {
  // Its count, number, text and notes.
  const line = comment =>
    page.run(
      wanted =>
        [...all("#listing tr").find(row => row.innerText.includes(`// ${wanted}`)).cells].map(
          cell => cell.innerText,
        ),
      comment,
    );
  const source = fs.readFileSync(`${process.env.SRCDIR}/inputs/listed.cc`, "utf8").split("\n");

  await page.open("exact.html");
  await expect("lines have their counts", ["1", "10,001", "10,000", "10"], async () =>
    (await Promise.all(["once", "the test", "each round", "seldom"].map(line))).map(
      ([count]) => count,
    ),
  );
  const number = source.findIndex(text => text.includes("// once"));
  await expect(
    "and their numbers, and their text as it is",
    [String(number + 1), source[number]],
    async () => (await line("once")).slice(1, 3),
  );
  await expect(
    "a call that was inlined says so",
    "inlined next",
    async () => (await line("each round"))[3],
  );
  await expect(
    "one that was not gives the reason",
    /^not inlined: heads \(.+\)$/,
    async () => (await line("not inlined"))[3],
  );
  await expect("a callee leads to its own source", /1664525/, async () => {
    await page.click("#listing a", "next");
    return page.text("#listing");
  });
  await expect("the page says that it holds source", /--no-source/, () => page.text("footer"));

  await page.open("withheld.html");
  await expect("without text, the counts stay", /--no-source.* 10,001 \d+ /, () =>
    page.text("#function"),
  );

  if (!fs.existsSync("sampled.html")) return;
  await page.open("sampled.html");
  await page.search("play");
  await expect("only the branch on a coin is unpredictable", [true, ""], async () => [
    /^unpredictable branch: ≈[3-6]\d% mispredicted$/.test((await line("a coin"))[3]),
    (await line("predictable"))[3],
  ]);
};
