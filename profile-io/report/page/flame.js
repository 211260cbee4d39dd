// The flame graph, with callers on top.  Only the frames that are wide enough to see are drawn, and
// one grey box stands for the rest of a caller's callees.  A frame that the search finds is drawn
// however narrow it is.
//
// The graph is one stop for the Tab key, and the arrow keys move within it.

const ROW_HEIGHT = 20,
  NARROWEST = 2,
  MARKER_WIDTH = 8,
  CHARACTER_WIDTH = 6.6; // in pixels

const isFound = frame => Boolean(found?.[frame.name]);

// As many of its scopes as fit.  The function's own name is the last to go.
function labelOf(frame, pixels) {
  if (pixels < 3 * CHARACTER_WIDTH) return "";
  if (frame.label) return frame.label;
  const parts = partsOf(frame.name);
  while (parts.length > 1 && (parts.join("::").length + 1) * CHARACTER_WIDTH > pixels)
    parts.shift();
  return parts.join("::");
}

function sharesOf(frame) {
  const share = count => (frame.estimated ? "≈" : "") + percent(count, totalCount);
  return frame.label
    ? share(frame.total)
    : `${share(frame.total)} with its callees, ${share(frame.own)} alone`;
}

// Returns the boxes to draw, each with its left edge and width in pixels.
function layOutFrames(zoomed, fullWidth) {
  const boxes = [],
    marked = new Set();
  const widthOf = count => (fullWidth * count) / (zoomed.total || 1);
  const mark = (frame, left) => {
    const column = Math.floor(Math.min(left, fullWidth - MARKER_WIDTH) / MARKER_WIDTH);
    if (isFound(frame) && !marked.has(`${frame.depth} ${column}`)) {
      marked.add(`${frame.depth} ${column}`);
      boxes.push({
        frame,
        depth: frame.depth,
        left: Math.min(left, fullWidth - MARKER_WIDTH),
        width: 0,
      });
    }
    for (const callee of frame.callees) mark(callee, left);
  };
  const place = (frame, left, width) => {
    boxes.push({frame, depth: frame.depth, left, width});
    const end = left + widthOf(frame.total - frame.own);
    const isWide = callee => widthOf(callee.total) >= NARROWEST;
    for (const callee of frame.callees.filter(isWide)) {
      place(callee, left, widthOf(callee.total));
      left += widthOf(callee.total);
    }
    if (end - left >= NARROWEST) boxes.push({depth: frame.depth + 1, left, width: end - left});
    for (const callee of found ? frame.callees.filter(each => !isWide(each)) : []) {
      mark(callee, left);
      left += widthOf(callee.total);
    }
  };
  for (let frame = zoomed.caller; frame; frame = frame.caller)
    boxes.unshift({frame, depth: frame.depth, left: 0, width: fullWidth, above: true});
  place(zoomed, 0, fullWidth);
  return boxes;
}

function drawBox({frame, depth, left, width, above}, fullWidth) {
  const share = pixels => `${(100 * pixels) / fullWidth}%`;
  const style = `top: ${depth * ROW_HEIGHT}px; left: ${share(left)}; width: ${share(width)}`;
  if (!frame)
    return make("div", {className: "frame rest", style}, labelOf({label: "smaller ones"}, width));
  const classes = {
    inlined: frame.inlined,
    estimated: frame.estimated,
    group: frame.label,
    found: isFound(frame),
    above,
  };
  const className = ["frame", ...Object.keys(classes).filter(name => classes[name])].join(" ");
  const title = frame.label ?? names[frame.name];
  const spoken = (frame.label ?? shortNames[frame.name]) + (frame.inlined ? ", inlined" : "");
  const ariaLabel = `${spoken}: ${sharesOf(frame)}`;
  return make(
    "button",
    {className, style, frame, title, ariaLabel, tabIndex: -1},
    labelOf(frame, width),
  );
}

// The box that an arrow key leads to, if any.
function neighbourOf(box, arrow, boxes) {
  if (arrow === "ArrowUp")
    return boxes.findLast(other => other.depth < box.depth && isAbove(other.frame, box.frame));
  if (arrow === "ArrowDown") return boxes.find(other => isAbove(box.frame, other.frame));
  const row = boxes.filter(other => other.depth === box.depth).sort((a, b) => a.left - b.left);
  return row[row.indexOf(box) + (arrow === "ArrowLeft" ? -1 : 1)];
}

function isAbove(caller, frame) {
  return frame.depth > caller.depth && (frame.caller === caller || isAbove(caller, frame.caller));
}

function showFlameGraph(section) {
  const graph = make("div", {id: "flame", role: "group", ariaLabel: "Flame graph"});
  const detail = make("p", {className: "detail"}),
    reset = make("button", {}, "Reset zoom");
  section.append(graph, make("div", {id: "zoom"}, detail, reset));
  let zoomed, boxes, current;

  function describe(frame) {
    detail.replaceChildren(
      `${sharesOf(frame)}: `,
      frame.label ?? nameLink(frame.name),
      frame.inlined ? tag("inlined") : "",
    );
  }

  function moveTo(box) {
    if (current) current.element.tabIndex = -1;
    current = box;
    current.element.tabIndex = 0;
    describe(current.frame);
  }

  function draw() {
    const hadFocus = graph.contains(document.activeElement) || document.activeElement === reset;
    const width = Math.max(graph.offsetWidth, MARKER_WIDTH);
    zoomed = chosenOf(allFrames, "zoom") ?? root;
    const all = layOutFrames(zoomed, width),
      elements = new DocumentFragment();
    for (const box of all) elements.append((box.element = drawBox(box, width)));
    boxes = all.filter(box => box.frame);
    graph.replaceChildren(elements);
    graph.className = found ? "searching" : "";
    const deepest = all.reduce((depth, box) => Math.max(depth, box.depth), 0);
    graph.style.height = `${(deepest + 1) * ROW_HEIGHT}px`;
    reset.disabled = zoomed === root;
    moveTo(boxes.find(box => box.frame === zoomed));
    if (hadFocus) current.element.focus();
  }

  function zoomTo(frame) {
    if (frame && frame !== zoomed) changeView({zoom: frame === root ? "" : String(frame.id)});
  }

  reset.onclick = () => zoomTo(root);
  graph.onclick = event => zoomTo(event.target.frame);
  graph.onmouseover = event => describe(event.target.frame ?? current.frame);
  graph.onmouseleave = () => describe(current.frame);
  graph.onkeydown = event => {
    if (event.key === "Escape") zoomTo(root);
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    event.preventDefault();
    moveTo(neighbourOf(current, event.key, boxes) ?? current);
    current.element.focus();
  };
  addEventListener("resize", draw);
  onView(["search", "zoom"], draw);
}
