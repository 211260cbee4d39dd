"use strict";

module.exports = async (page, expect) => {
  const widths = () =>
    page.run(() =>
      all(".frame")
        .filter(frame => !frame.innerText.includes("script"))
        .map(frame => `${frame.innerText} ${Math.round(parseFloat(frame.style.width))}`)
        .join(),
    );
  const missing = async () =>
    (await page.text(".missing-input")).replace(/To fill this in, give | \(.*?\)/g, "");

  await page.open("small.html");
  await expect(
    "frames",
    "all 100,main 50,shape::area 45,small 10,callers not recorded 50,other 13",
    widths,
  );
  await expect("markup stays text", [0, process.env.MARKUP], async () => [
    (await page.texts("img")).length,
    await page.text("#full-name"),
  ]);
  await page.click(".frame", "area");
  await expect("a click widens", "all 100,main 100,shape::area 100,small 22", widths);
  await expect(
    "match",
    "17.5% found by name (2 functions) 82.5% not found (3 functions)",
    async () => (await page.texts("#match .legend"))[0],
  );
  await page.click("#functions a", "area");
  await expect("a name leads to its function", "void shape::area<int>()", () =>
    page.text("#full-name"),
  );
  await expect("maps", ["0,21,22", "0,1,2"], () =>
    page.run(() =>
      all("canvas").map(canvas => {
        const alpha = cell =>
          canvas.getContext("2d").getImageData((cell % 16) * 64, (cell >> 4) * 64, 1, 1).data[3];
        return [...Array(23).keys()].filter(cell => alpha(cell) > 100).join();
      }),
    ),
  );
  await expect("nothing is missing", "", missing);
  await expect(
    "an address with choices that do not exist shows the whole",
    /^all 100,main 50/,
    async () => {
      await page.run(() => {
        location.hash = "zoom=99999&function=length&reason=-1";
      });
      await page.drawn();
      return widths();
    },
  );

  await page.open("large.html");
  await expect("100,000 functions take few elements", true, () =>
    page.run(() => all("*").length < 500),
  );
  await expect("the rest has one frame", "smaller ones", () => page.text(".rest"));
  await page.click("#functions button");
  await expect("the table grows", "Show more (99,785 left)", () => page.text("#functions button"));
  await page.search("f99999");
  await expect("the coldest can be found", "0.0% ≈0.0% ≈100 ≈1 f99999", () =>
    page.text("#functions tbody tr"),
  );
  await expect(
    "missing inputs are named",
    "remarks.|a binary of today's source.|" +
      "traces and the binary as linked before and after ordering.",
    missing,
  );

  for (const file of ["remarks.html", "traces.html"]) {
    await page.open(file);
    await page.search("main");
    await expect(`${file} can be searched`, /^1 function matches/, () =>
      page.text("[role=status]"),
    );
  }
};
