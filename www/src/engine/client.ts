/**
 * The one way to the wasm. At most one question is with the worker and one is waiting, so a burst
 * of keystrokes costs two analyses, not one each.
 */

import type { Edition, Made, Request, Screen, Status, Task } from "#wasm/tacflow.js";
import { compile } from "./builds";
import { messageOf } from "./errors";
import type { Graphviz } from "./graphviz";
import { type Build, type Program, parse, type Question, type Reply } from "./protocol";
// A classic worker from a blob, which can start even where the page is a file on disk.
import AnalysisWorker from "./worker?worker&inline";

/** A worker is replaced if it takes this long, or if it keeps a newer program waiting this long. */
const GIVE_UP_MS = 30_000;
const OVERTAKE_MS = 1_000;
/** From this many characters on, a program is worth fetching the build that is made for speed. */
const LONG_TEXT = 2_000;

interface Job {
  program: Program;
  request: Request;
  task?: Task;
}

export interface Answer extends Job {
  status: Status;
  screen: Screen;
  made?: Made;
}

export interface Listener {
  answered(answer: Answer): void;
  /** `cause` is a clause, such as "the analysis took too long". */
  failed(cause: string): void;
}

export class Client {
  private build?: Build;
  /** Whether the client is waiting for a build or for Graphviz. */
  private isLoading = false;
  private hasAskedForSpeed = false;
  private worker?: Worker;
  private graphviz?: Graphviz;
  private placement?: [string, string];
  /** The program that the worker holds, and what it said of it. */
  private held?: { program: Program; status?: Status };
  private running?: Job;
  private waiting?: Job;
  private timers: number[] = [];
  private idlers: (() => void)[] = [];

  /** It starts with the build `first`, and fetches a larger one if that proves too small. */
  constructor(
    private readonly listener: Listener,
    private readonly first: Edition,
  ) {
    void this.load(first);
  }

  /** Asks for a screen. The question replaces any that is still waiting. */
  ask(job: Job): void {
    const { program } = job;
    const overtakes = this.running && this.running.program !== program;
    if (overtakes) this.timers.push(window.setTimeout(() => this.replaceWorker(), OVERTAKE_MS));
    this.waiting = job;
    if (this.build) this.sendNext();
    else void this.load(this.first);
    if (program.text.length >= LONG_TEXT && !this.hasAskedForSpeed) void this.speedUp();
  }

  /** Resolves once every question so far has had its answer. */
  idle(): Promise<void> {
    return this.running || this.isLoading
      ? new Promise((resolve) => this.idlers.push(resolve))
      : Promise.resolve();
  }

  /** Stops its workers. */
  close(): void {
    this.waiting = undefined;
    this.graphviz?.stop();
    this.replaceWorker();
  }

  private async load(edition: Edition): Promise<void> {
    if (this.isLoading) return;
    this.isLoading = true;
    try {
      this.build = await compile(edition);
    } catch (error) {
      this.cannotLoad("the analysis", error);
    }
    this.isLoading = false;
    this.replaceWorker();
  }

  /** The largest build is also the fastest. Until it comes, or if it never does, the other serves. */
  private async speedUp(): Promise<void> {
    this.hasAskedForSpeed = true;
    const build = await compile("python").catch(() => undefined);
    await this.idle();
    if (!build) return;
    this.build = build;
    this.waiting ??= this.running;
    this.replaceWorker();
  }

  private sendNext(): void {
    if (this.running || this.isLoading) return;
    this.running = this.waiting;
    this.waiting = undefined;
    if (!this.running) {
      for (const resolve of this.idlers.splice(0)) resolve();
      return;
    }
    const { program, request, task } = this.running;
    const question: Question = { request, task, placement: this.placement };
    this.placement = undefined;
    if (!this.worker) {
      this.worker = new AnalysisWorker();
      this.worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
      this.worker.onerror = (event) => this.receive({ trap: event.message });
      question.build = this.build;
    }
    if (this.held?.program !== program) {
      this.held = { program };
      question.program = program;
    }
    this.worker.postMessage(question);
    this.timers.push(window.setTimeout(() => this.fail("took too long"), GIVE_UP_MS));
  }

  private receive(reply: Reply): void {
    if ("trap" in reply) {
      this.fail(`stopped unexpectedly (${reply.trap})`);
      return;
    }
    if (this.held) this.held.status = reply.status ? parse(reply.status) : this.held.status;
    const [response, made] = [parse(reply.response), reply.made ? parse(reply.made) : undefined];
    const status = this.held?.status;
    const job = this.finish();
    const isStale = this.waiting && this.waiting.program !== job?.program;
    if ("screen" in response) {
      if (job && status && !isStale)
        this.listener.answered({ ...job, status, made, screen: response.screen });
    } else if (!isStale) {
      // The question is asked again once the wasm has what it lacks.
      this.waiting ??= job;
      void ("needs" in response ? this.load(response.needs) : this.place(response.ask));
    }
    this.sendNext();
  }

  private async place(question: string): Promise<void> {
    this.isLoading = true;
    try {
      this.graphviz ??= new (await import("./graphviz")).Graphviz();
      this.placement = [question, await this.graphviz.place(question)];
    } catch (error) {
      this.cannotLoad("Graphviz", error);
    }
    this.isLoading = false;
    this.sendNext();
  }

  private cannotLoad(what: string, error: unknown): void {
    const cause = messageOf(error);
    this.listener.failed(`${what} could not be loaded: ${cause}`);
    this.waiting = undefined;
  }

  private fail(cause: string): void {
    this.listener.failed(`the analysis ${cause}`);
    this.replaceWorker();
  }

  private replaceWorker(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.held = undefined;
    this.finish();
    this.sendNext();
  }

  private finish(): Job | undefined {
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
    const job = this.running;
    this.running = undefined;
    return job;
  }
}
