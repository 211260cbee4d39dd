"use strict";

const fs = require("fs");

module.exports = async (page, expect) => {
  const rowOf = callee => `#calls tr:has(td:nth-child(3) [title=${callee}])`;

  async function copyRemarks(callee) {
    await page.click(`${rowOf(callee)} summary`);
    await page.click(`${rowOf(callee)} button`, "Copy");
    const copied = await page.run(() => navigator.clipboard.readText());
    fs.writeFileSync(`${callee}.remarks`, copied);
    return copied;
  }

  async function saveOption(callee, file) {
    const option = await page.text(`${rowOf(callee)} .option`);
    fs.writeFileSync(file, option);
    return option;
  }

  await page.open("profiled.html");
  await expect("a remark can be copied", /^remark: 'huge' inlined into 'caller_huge' .*;\n$/, () =>
    copyRemarks("huge"),
  );
  await expect("a parameter is given with its value", /^param=inline-max-growth=\d+$/, () =>
    saveOption("huge", "huge.option"),
  );
  await expect("a callee in another file needs LTO", "-flto", () =>
    saveOption("elsewhere", "elsewhere.option"),
  );
  await expect("a call into a library is set apart", [false, true], async () => [
    /rand/.test(await page.text("#calls")),
    /rand/.test(await page.text("#library-calls")),
  ]);
  await expect(
    "a hot indirect call is listed, with its target and the reason",
    /≈10K also ?indirect caller_pointer refused.c:\d+ indirect call: the callee is too large/,
    () => page.text(rowOf("also")),
  );
  await expect("it has a remark too", /'also' inlined/, () => copyRemarks("also"));

  await page.open("plain.html");
  await expect("without a profile, the limit is GCC's", /^--param=max-inline-insns-auto=\d+$/, () =>
    saveOption("huge", "plain-huge.option"),
  );
  await expect(
    "and the profile supplies the indirect calls",
    /≈90K often ?indirect caller_pointer .*Build with profile=/,
    () => page.text(rowOf("often")),
  );
};
