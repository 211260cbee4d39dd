"use strict";

module.exports = async (page, expect) => {
  const row = async name =>
    (await page.texts("#functions tbody tr")).find(text => text.includes(name));

  await page.open("store.html");
  await expect(
    "a sampled count is not given as a number of calls",
    /^share relative calls .*\|100.0% ≈4.3K /,
    () => page.text("#calls thead, #calls tbody tr:first-child"),
  );
  await expect(
    "nor in the table of functions, whose totals are lower bounds",
    /^30.0% ≥50.0% ≈300K ≈5K /,
    () => row("Insert"),
  );
  await expect("a recursive function's total has each count once", /^25.0% ≥25.0% /, () =>
    row("walk"),
  );
  await expect("the table can be sorted by totals", /main/, async () => {
    await page.click("label", "Sort");
    return page.text("#functions tbody tr:first-child");
  });
  await expect(
    "partial stacks are explained",
    /25.0% of the counts have partial stacks.* innermost callers/,
    () => page.text("#time"),
  );
  await expect("and set apart", "all|callers not recorded|worker|walk|walk", async () => {
    await page.click(".frame", "callers not recorded");
    return page.text(".frame");
  });

  await page.open("exact.html");
  await expect(
    "exact counts have no mark, but totals from them do",
    "20.0% ≈50.0% 200 1 left",
    () => row("left"),
  );
  await expect("only the frames that are shares of a function are hatched", ["leaf", "leaf"], () =>
    page.run(() =>
      all(".frame")
        .filter(frame => getComputedStyle(frame).backgroundImage !== "none")
        .map(frame => frame.innerText),
    ),
  );
  await expect("and are described as estimates", /^≈30.0% with its callees/, async () => {
    await page.click(".frame", "leaf");
    return page.text("#time .detail");
  });
};
