// The pages of code that the traces touch in each binary.

const colour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`);

// A cell for each page, in reading order.  All maps have the same columns, so they can be compared.
function makePageMap({path, pages}, columns) {
  const PAGE_SIZE = 4096,
    cell = Math.max(1, Math.floor(1024 / columns)),
    gap = cell >> 3;
  const count = pages.end - pages.first;
  const touched = new Map(pages.touched.map(([page, ...rest]) => [page, rest]));
  const canvas = make("canvas", {width: columns * cell, height: Math.ceil(count / columns) * cell});
  const pen = canvas.getContext("2d"),
    hot = colour("touched"),
    cold = colour("rule");
  for (let i = 0; i < count; i++) {
    const share = touched.get(pages.first + i)?.[0];
    pen.fillStyle = share ? hot : cold;
    pen.globalAlpha = share ? 0.3 + 0.7 * share : 1;
    pen.fillRect((i % columns) * cell, Math.floor(i / columns) * cell, cell - gap, cell - gap);
  }

  const detail = make("p", {className: "detail"});
  canvas.onmousemove = ({offsetX, offsetY}) => {
    const cellAt = offset => Math.floor((offset * columns) / canvas.clientWidth);
    const page = pages.first + cellAt(offsetY) * columns + cellAt(offsetX);
    const [share, name, functionCount] = touched.get(page) ?? [];
    const address = BigInt(pages.start) + BigInt(page * PAGE_SIZE);
    detail.textContent =
      page >= pages.end
        ? ""
        : `0x${address.toString(16)}: ` +
          (share
            ? `${percent(share, 1)} of runs; ${plural(functionCount, "traced function")}, ` +
              `from ${shortNames[name]}`
            : "not touched");
  };
  const means = pages.means.map(([size, mean, least]) =>
    make(
      "div",
      {},
      make("b", {}, mean.toFixed(1)),
      ` pages of ${size / 1024} KiB a run (${least.toFixed(1)} at best)`,
    ),
  );
  return make(
    "figure",
    {},
    make("h3", {}, path),
    ...means,
    note(
      `It has ${plural(count, "page")} of 4 KiB, and ${wholeNumber(pages.found)} of the ` +
        `${plural(pages.traced, "traced function")}.`,
    ),
    canvas,
    detail,
  );
}

function showPages(section) {
  if (!data.traces || !binaries.length)
    return askFor(
      section,
      !data.traces && "traces (from hotline trace)",
      !binaries.length && "the binary as linked before and after ordering",
    );
  const most = Math.max(...binaries.map(({pages}) => pages.end - pages.first));
  const columns = 16 * Math.max(1, Math.round(Math.sqrt(2 * most) / 16));
  section.append(
    make(
      "p",
      {},
      `Predicted from ${plural(data.traces, "trace")} and each binary's symbols. A cell ` +
        "is 4 KiB of code; the stronger its colour, the more runs touch it. " +
        "Linux maps 64 KiB at a fault.",
    ),
    make("div", {id: "maps"}, ...binaries.map(binary => makePageMap(binary, columns))),
    note(
      "A traced function that a binary lacks was inlined there, or is another program's." +
        (binaries.length === 1
          ? " To compare, give the binary from both before and after ordering."
          : ""),
    ),
  );
}
