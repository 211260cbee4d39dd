"use strict";

module.exports = async (page, expect) => {
  const searchBox = () => page.run(() => document.getElementById("search").value);
  const colours = () =>
    page.run(() =>
      all(".frame")
        .filter(frame => frame.innerText.includes("Compare"))
        .map(frame => getComputedStyle(frame).backgroundColor),
    );
  const state = async () => [await searchBox(), (await page.texts("#functions tbody tr")).length];

  await page.open("store.html");
  const [inlined, called] = await colours();
  await page.search("compare");
  await expect(
    "the matches are counted",
    /^1 function matches, in 2 frames with 25.0% of the counts/,
    () => page.text("[role=status]"),
  );
  await expect(
    "a match keeps the colour that says whether it was inlined",
    [true, inlined, called],
    async () => [inlined !== called, ...(await colours())],
  );
  await expect("and is outlined", ["2px", "2px"], () =>
    page.run(() => all(".found").map(frame => getComputedStyle(frame).borderTopWidth)),
  );
  await page.press("Enter");
  await expect("Enter goes to the function", /^One function: .*::Compare$/, page.focused);
  await expect(
    "where it was inlined",
    /^≈90K .*::Insert skip_list.cc:1207 inlined into main$/,
    () => page.text("#inlined-in tbody tr"),
  );
  await expect(
    "where it is called",
    /^≈4.3K .*::Flush skip_list.cc:1311 the callee is too large/,
    () => page.text("#called-from tbody tr"),
  );

  await page.open("profile-only.html");
  await page.search("compare");
  await expect("without remarks, the profile says both", /^≈90K .*::Insert\|≈4.3K .*::Flush$/, () =>
    page.text("#inlined-in tbody tr, #called-from tbody tr"),
  );
  await page.search("trim");
  await expect("a frame of a millionth is marked, and a click zooms to it", /Trim/, async () => {
    await page.click(".found");
    return page.text(".found");
  });

  await page.open("flat.html");
  await expect("every function is marked in an estimated tree too", [], async () => {
    const unmarked = [];
    for (const number of [1, 2, 5, 11, 30, 40]) {
      await page.search(`rare${number}_`);
      if ((await page.texts(".found")).length !== 1) unmarked.push(number);
    }
    return unmarked;
  });

  await page.open("store.html");
  await expect(
    "Back and Forward step through searches",
    [
      ["trim", 1],
      ["flush", 1],
      ["", 7],
      ["flush", 1],
    ],
    async () => {
      await page.search("flush");
      await page.click("h1");
      await page.search("trim");
      const states = [await state()];
      for (const step of [-1, -1, 1]) {
        await page.go(step);
        states.push(await state());
      }
      return states;
    },
  );

  await page.open("store.html");
  await page.search("flush");
  await expect(
    "the tables still follow the box after a visit to another page",
    ["flush", 1],
    async () => {
      await page.load(() =>
        page.run(() => {
          location.href = "flat.html";
        }),
      );
      await page.go(-1);
      return state();
    },
  );
  await expect("and after reloading", ["flush", 1], async () => {
    await page.reload();
    return state();
  });

  await page.open("store.html");
  await page.click("#reasons :not(:has(*))", "variadic");
  await expect(
    "a chosen reason is named above the calls that it leaves",
    /^Only .*variadic.*\|[^|]*Trim[^|]*$/,
    () => page.text(".filter, #calls tbody tr"),
  );
  await page.search("compare");
  await expect("it does not hide what a search then finds", /Compare/, () =>
    page.text("#calls tbody tr"),
  );
  await page.search("nowhere");
  await expect("a name that is not there is said to be so", "No function matches.", () =>
    page.text("[role=status]"),
  );
};
