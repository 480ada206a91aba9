// A breadth-first solver. It reads blind tasks, one per line, and prints one answer per line:
//   specforge-action run -- node examples/solver.js
//   node examples/solver.js < specforge-tasks.jsonl > answers.jsonl
"use strict";

const BOUND = 64;
const MAX_STATES = 200000;

const matches = (values, state) => Object.entries(values ?? {}).every(([field, value]) => state[field] === value);

// The next state, or null if it lies outside the integer bound.
function apply(rule, state) {
  const next = { ...state };
  for (const [field, update] of Object.entries(rule.set)) {
    if (update === null || typeof update !== "object") {
      next[field] = update;
    } else if (Number.isInteger(state[field])) {
      next[field] = state[field] + (update.incr ?? 0) - (update.decr ?? 0);
      if (Math.abs(next[field]) > BOUND) return null;
    }
  }
  return next;
}

function solve({ spec, property }) {
  const { forbid, require: required } = spec.invariants[property];
  const isBad = (state) => (forbid ? matches(forbid, state) : !matches(required, state));
  const key = (state) => JSON.stringify(spec.fields.map((field) => state[field]));

  const queue = [{ state: spec.initial, parent: null }];
  const seen = new Set([key(spec.initial)]);
  let exhaustive = true;
  for (const node of queue) {
    if (isBad(node.state)) {
      const trace = [];
      for (let step = node; step; step = step.parent) trace.unshift(step.state);
      return { violated: true, trace };
    }
    for (const rule of spec.transitions.filter((each) => matches(each.when, node.state))) {
      const next = apply(rule, node.state);
      if (next === null || seen.size >= MAX_STATES) {
        exhaustive = false;
      } else if (!seen.has(key(next))) {
        seen.add(key(next));
        queue.push({ state: next, parent: node });
      }
    }
  }
  if (!exhaustive) return { violated: "unknown" };
  if (!process.env.SPECFORGE_REQUIRE_PROOFS) return { violated: false };
  return { violated: false, proof: { states: queue.map((node) => spec.fields.map((field) => node.state[field])) } };
}

for (const line of require("fs").readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const task = JSON.parse(line);
  console.log(JSON.stringify({ id: task.id, ...solve(task) }));
}
