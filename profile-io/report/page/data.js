// Unpacks the report's data, whose layout the C file of each section describes.  A function is
// known everywhere by its number in `names`.

const data = JSON.parse(document.getElementById("data").textContent);
const {names, profile, remarks, binaries} = data;
const shortNames = data.shortNames.map((short, name) => short || names[name]);

const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

// Returns a function that gives the items with some key.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return key => groups.get(key) ?? [];
}

// ---- The profile ----

const functions = (profile?.functions ?? []).map(([name, own, entries], index) => ({
  name,
  own,
  entries,
  index,
}));
const totalCount = sum(functions, each => each.own);
const functionNamed = new Map(functions.map(each => [each.name, each]));
const ownCountOf = name => functionNamed.get(name)?.own ?? 0;

// A frame's id is its index here.  Those that stand for no function have a label.
const allFrames = [];
const root = addFrame({label: "all", total: totalCount});
const partial = addFrame({label: "callers not recorded", total: 0, caller: root});

function addFrame(fields) {
  const frame = {
    id: allFrames.length,
    own: 0,
    callees: [],
    depth: (fields.caller?.depth ?? -1) + 1,
    ...fields,
  };
  allFrames.push(frame);
  frame.caller?.callees.push(frame);
  return frame;
}

// Only a stack that starts at main is known to be whole, unless every call was counted.
function readFrames() {
  const path = [];
  for (const [depth, name, own, total, inlined, estimated] of profile.flame.frames) {
    if (depth === 1) path[0] = profile.exact || names[name] === "main" ? root : partial;
    path[depth] = addFrame({name, own, total, inlined, estimated, caller: path[depth - 1]});
  }
  partial.total = sum(partial.callees, frame => frame.total);
  root.callees = root.callees
    .filter(frame => frame !== partial)
    .concat(partial.total ? [partial] : []);
}

// The counts in and under the frames that pass a test, each taken once.
function countsUnder(frame, test) {
  return test(frame) ? frame.total : sum(frame.callees, callee => countsUnder(callee, test));
}

// By name, its counts with those of its callees.  A recursive function's inner frames lie within
// its outer ones, and add nothing.  Those of its own counts that have no frame are added.
function sumInclusive() {
  const totals = new Float64Array(names.length),
    drawn = new Float64Array(names.length);
  const open = new Uint32Array(names.length);
  const visit = frame => {
    if (frame.label) return frame.callees.forEach(visit);
    if (!open[frame.name]++) totals[frame.name] += frame.total;
    drawn[frame.name] += frame.own;
    frame.callees.forEach(visit);
    open[frame.name]--;
  };
  visit(root);
  for (const {name, own} of functions) totals[name] += Math.max(0, own - drawn[name]);
  return totals.map(total => Math.min(total, totalCount));
}

if (profile) readFrames();
const inclusive = sumInclusive();

const callersOf = groupBy(
  (profile?.callers ?? []).map(([caller, callee, count, inlined]) => ({
    caller,
    callee,
    count,
    inlined,
  })),
  pair => pair.callee,
);
const sources = new Map((profile?.sources ?? []).map(source => [source.name, source]));

// ---- The remarks ----

const reasons = (remarks?.reasons ?? []).map((reason, id) => ({...reason, id}));
const calls = (remarks?.calls ?? []).map(
  ([count, callee, caller, line, position, hosts, reason, option, replay, portion]) => ({
    count,
    callee,
    caller,
    line,
    position,
    hosts,
    reason: reasons[reason],
    inlined: reason === undefined,
    option,
    replay,
    portion,
  }),
);
const callsOf = groupBy(calls, call => call.callee),
  callsIn = groupBy(calls, call => call.caller);
