"use strict";

module.exports = async (page, expect) => {
  await page.open("returns.html");
  await expect("a count is beside its line, after a lone CR too", ["1,000", "6"], () =>
    page.run(() =>
      [...all("#listing tr").find(row => row.innerText.includes("sink += i")).cells]
        .slice(0, 2)
        .map(cell => cell.innerText),
    ),
  );
};
