/** Moving the player. The wasm says where each move leads. */

import { batch, effect, signal } from "@preact/signals";
import type { Pick, Player, Position } from "#wasm/tacflow.js";
import { asksFirst, stepsPerSecond } from "./preferences";
import {
  askedAt,
  change,
  changeSyllabus,
  client,
  isAsking,
  isBehind,
  isPresenting,
  lesson,
  settings,
} from "./store";

export type Move = "start" | "previousPhase" | "back" | "forward" | "nextPhase" | "end";

export const isPlaying = signal(false);

let moves: Promise<void> = Promise.resolve();

/** Where a move leads, unless the player is there already. */
export function destination(player: Player, move: Move): Position | undefined {
  if (move === "start") return player.back ? { step: 0, part: 0 } : undefined;
  if (move === "end") return player.forward ? { step: player.last, part: 0 } : undefined;
  return player[move] ?? undefined;
}

/** Each move waits for the answer to the one before, so that none of a quick run is lost. */
function enqueue(move: Move): void {
  moves = moves.then(async () => {
    await client.idle();
    const player = isBehind.peek() ? undefined : lesson.peek()?.player;
    const position = player && destination(player, move);
    const mayAsk = isPresenting.peek() && asksFirst.peek() && !isAsking.peek();
    if (move === "back" && isAsking.peek()) askedAt.value = undefined;
    else if (position && move === "forward" && mayAsk) askedAt.value = settings.peek().position;
    else if (position) change({ position });
  });
}

export function go(move: Move): void {
  isPlaying.value = false;
  enqueue(move);
}

export function seek(step: number): void {
  isPlaying.value = false;
  if (step !== settings.value.position?.step) change({ position: { step, part: 0 } });
}

/** Takes the lesson the student's own way, and shows the step at which it turns. */
export function choose(picks: Pick[], step: number): void {
  batch(() => {
    changeSyllabus({ picks });
    seek(step);
  });
}

export function togglePlaying(): void {
  if (!isPlaying.value) enqueue(lesson.value?.player.forward ? "forward" : "start");
  isPlaying.value = !isPlaying.value;
}

effect(() => {
  if (!isPlaying.value) return;
  const timer = setInterval(() => {
    if (lesson.value?.player.forward) enqueue("forward");
    else isPlaying.value = false;
  }, 1000 / stepsPerSecond.value);
  return () => clearInterval(timer);
});
