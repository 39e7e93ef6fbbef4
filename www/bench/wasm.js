/** The wasm, in Node.js, against dagre and against JavaScript's sets. */

import assert from "node:assert";
import { readFileSync } from "node:fs";
import dagre from "@dagrejs/dagre";
import * as tacflow from "../../dist/pkg/tacflow.js";
import * as solver from "../../target/bench/solver.js";
import { median, path, reportSpeedUp } from "./measure.js";
import { workload } from "./workload.js";

tacflow.initSync({ module: readFileSync(path("dist/pkg/tacflow_bg.wasm")) });
solver.initSync({ module: readFileSync(path("target/bench/solver_bg.wasm")) });

export function layout() {
  let [statements, text, graph] = [2000];
  do {
    statements += 25;
    text = workload(statements);
    graph = tacflow.analyze(text);
  } while (graph.blocks.length < 1000);
  const session = new tacflow.Session();
  const ours = median(() => {
    session.edit(text, {});
    const reply = session.respond({ viewport: { x: 0, y: 0, width: 800, height: 900 } });
    assert(JSON.parse(reply).screen.lesson);
  });
  const theirs = median(() => {
    const peer = new dagre.graphlib.Graph().setGraph({});
    for (const [id, block] of graph.blocks.entries())
      peer.setNode(id, { width: 200, height: 50 + 18 * block.statements.length });
    for (const { from, to } of graph.edges) peer.setEdge(from, to, {});
    dagre.layout(peer);
  }, 3);
  reportSpeedUp(
    `Text to trace and layout, ${graph.blocks.length} blocks`,
    ours,
    "dagre",
    theirs,
    100,
  );
}

/** Liveness as it is usually written, last block first. Gives the number of passes. */
function passesOverSets(blocks) {
  const live = blocks.map(() => ({ in: new Set(), out: new Set() }));
  for (let passes = 1; ; passes++) {
    let changed = false;
    for (let id = blocks.length - 1; id >= 0; id--) {
      const { use, def, successors } = blocks[id];
      const now = { in: new Set(use), out: new Set() };
      for (const next of successors) for (const name of live[next].in) now.out.add(name);
      for (const name of now.out) if (!def.has(name)) now.in.add(name);
      changed ||= now.in.size !== live[id].in.size || now.out.size !== live[id].out.size;
      live[id] = now;
    }
    if (!changed) return passes;
  }
}

export function solving() {
  const text = workload(20_000);
  const graph = tacflow.analyze(text);
  const blocks = graph.blocks.map(({ use, def }) => ({ use, def: new Set(def), successors: [] }));
  for (const { from, to } of graph.edges) blocks[from].successors.push(to);
  const equations = new solver.Equations(text);
  assert.equal(equations.solve(), passesOverSets(blocks));
  const [ours, theirs] = [median(() => equations.solve()), median(() => passesOverSets(blocks))];
  reportSpeedUp("The solver, 20,000 statements", ours, "`Set`s", theirs, 30);
}
