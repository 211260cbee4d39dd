"use strict";

module.exports = async (page, expect) => {
  await page.open("pages.html");
  await expect(
    "the page has ldgen's figures for before and after",
    process.env.PREDICTED,
    async () => (await page.texts("#maps h3 + div b")).join(" "),
  );
};
