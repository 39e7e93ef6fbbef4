/** The conventions' names for people, and the presets that set several at once. */

import type { Def, Leaders, Order, Stop, Update, Words } from "#wasm/tacflow.js";
import type { Alternative } from "../controls/Menu";

export const LEADERS: Alternative<Leaders>[] = [
  { value: "labels", label: "Labels and jump targets" },
  { value: "targets", label: "Jump targets only" },
  { value: "statements", label: "Every statement" },
];

export const ORDERS: Alternative<Order>[] = [
  { value: "backward", label: "Last block first" },
  { value: "forward", label: "First block first" },
  {
    value: "postorder",
    label: "Postorder",
    detail: "Of a depth-first search from the entry, jumps first",
  },
  { value: "reversePostorder", label: "Reverse postorder" },
  { value: "worklist", label: "Worklist", detail: "Revisit only the blocks whose inputs changed" },
];

export const DEFS: Alternative<Def>[] = [
  { value: "anywhere", label: "Written anywhere" },
  { value: "beforeUse", label: "Written before any read" },
];

/** The sets in the order of a plain visit. Going forward, the two swap roles. */
export function sides(isForward: boolean): [met: string, computed: string] {
  return isForward ? ["in", "out"] : ["out", "in"];
}

export function updates(isForward: boolean): Alternative<Update>[] {
  const [met, computed] = sides(isForward);
  return [
    { value: "outFirst", label: `${met}, then ${computed}` },
    { value: "inFirst", label: `${computed}, then ${met}` },
  ];
}

export function stops(isForward: boolean): Alternative<Stop>[] {
  return [
    { value: "anyChange", label: "No set changes" },
    { value: "inChange", label: `No ${sides(isForward)[1]} changes` },
  ];
}

export const WORDS: Alternative<Words>[] = [
  { value: "useDef", label: "use, def" },
  { value: "genKill", label: "gen, kill" },
  { value: "ueVar", label: "UEVar, VarKill" },
];

export interface Preset {
  name: string;
  sets: string;
  words: Words;
  entryAndExit: boolean;
  options: {
    leaders: Leaders;
    firstBlock: 0 | 1;
    order?: Order;
    def: Def;
    update: Update;
    stop: Stop;
  };
}

const PLAIN: Preset["options"] = {
  leaders: "labels",
  firstBlock: 0,
  order: undefined,
  def: "anywhere",
  update: "outFirst",
  stop: "anyChange",
};

export const PRESETS: Preset[] = [
  {
    name: "tacflow's own",
    sets: "From B0; every label starts a block; stop when no set changes. Says use and def.",
    words: "useDef",
    entryAndExit: false,
    options: PLAIN,
  },
  {
    name: "Dragon Book style",
    sets: "From B1, with ENTRY and EXIT; only jump targets start blocks; def is what is written before any read; liveness stops when no in changes. Says use and def.",
    words: "useDef",
    entryAndExit: true,
    options: { ...PLAIN, leaders: "targets", firstBlock: 1, def: "beforeUse", stop: "inChange" },
  },
  {
    name: "Appel style",
    sets: "One node per statement, from 1; first node first, and in liveness in before out. Says use and def.",
    words: "useDef",
    entryAndExit: false,
    options: {
      ...PLAIN,
      leaders: "statements",
      firstBlock: 1,
      order: "forward",
      update: "inFirst",
    },
  },
  {
    name: "Cooper and Torczon style",
    sets: "From B0; every label starts a block; first block first. Says UEVar and VarKill.",
    words: "ueVar",
    entryAndExit: false,
    options: { ...PLAIN, order: "forward" },
  },
  {
    name: "Gen and kill",
    sets: "From B1; only jump targets start blocks. Says gen and kill.",
    words: "genKill",
    entryAndExit: false,
    options: { ...PLAIN, leaders: "targets", firstBlock: 1 },
  },
];
