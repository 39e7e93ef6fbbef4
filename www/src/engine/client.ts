/**
 * The one way to the wasm. At most one question is with the worker and one is waiting, so a burst
 * of keystrokes costs two analyses, not one each.
 *
 * A question that needs a download is set aside until that comes. Later questions do not wait for
 * it.
 */

import type { Edition, Made, Request, Screen, Status, Task } from "#wasm/tacflow.js";
import { compile, includes } from "./builds";
import { messageOf } from "./errors";
import { Graphviz, loadGraphviz } from "./graphviz";
import {
  type Build,
  type BuildName,
  type Program,
  parse,
  type Question,
  type Reply,
} from "./protocol";
// A classic worker from a blob, which can start even where the page is a file on disk.
import AnalysisWorker from "./worker?worker&inline";

/** A worker is replaced if it takes this long, or keeps another program or lesson waiting this long. */
const GIVE_UP_MS = 30_000;
const OVERTAKE_MS = 1_000;
/** From this many characters on, a program is worth fetching the build that is made for speed. */
const LONG_TEXT = 2_000;

interface Job {
  program: Program;
  request: Request;
  task?: Task;
}

export interface Outcome extends Job {
  status: Status;
  screen: Screen;
  made?: Made;
}

export interface Listener {
  answered(outcome: Outcome): void;
  /** `cause` is a clause, such as "the analysis took too long". */
  failed(cause: string): void;
  /** Says what the latest question is waiting for, or that it no longer is. */
  awaits?(download: string | undefined): void;
}

export class Client {
  /** The largest build that has been loaded. */
  private build?: Build;
  private hasAskedForSpeed = false;
  /** The worker, with the program that it holds and what it said of that. */
  private held?: { worker: Worker; build: Build; program?: Program; status?: Status };
  private graphviz?: Graphviz;
  /** The latest question for Graphviz, and then that with its answer. */
  private wanted?: string;
  private placement?: [string, string];
  private running?: Job;
  private waiting?: Job;
  private setAside?: Job;
  private timers: number[] = [];
  private idlers: (() => void)[] = [];

  /** It starts with the build `first`, and fetches a larger one if that proves too small. */
  constructor(
    private readonly listener: Listener,
    private readonly first: Edition,
  ) {}

  /** Asks for a screen. The question replaces any that is still waiting. */
  ask(job: Job): void {
    const { running } = this;
    if (running && !isOnSameSubject(running, job))
      this.timers.push(window.setTimeout(() => this.replaceWorker(), OVERTAKE_MS));
    this.putAside(undefined);
    this.waiting = job;
    this.sendNext();
    if (job.program.text.length >= LONG_TEXT && !this.hasAskedForSpeed) {
      // Until it comes, or if it never does, another serves.
      this.hasAskedForSpeed = true;
      this.load("fast").then(
        () => this.sendNext(),
        () => undefined,
      );
    }
  }

  /** Resolves once the latest question has had its answer, or has failed. */
  idle(): Promise<void> {
    return this.running || this.setAside
      ? new Promise((resolve) => this.idlers.push(resolve))
      : Promise.resolve();
  }

  /** Stops its workers. */
  close(): void {
    this.waiting = undefined;
    this.graphviz?.stop();
    this.replaceWorker();
  }

  private async load(name: BuildName): Promise<void> {
    const build = await compile(name);
    if (!this.build || !includes(this.build.name, name)) this.build = build;
  }

  private async place(question: string): Promise<void> {
    this.wanted = question;
    const script = await loadGraphviz();
    this.graphviz ??= new Graphviz(script);
    const positions = await this.graphviz.place(question);
    // A graph that was abandoned for a newer one may yet have a place.
    if (this.wanted === question) this.placement = [question, positions];
  }

  private putAside(job: Job | undefined, download?: string): void {
    this.setAside = job;
    this.listener.awaits?.(download);
  }

  /** Asks `job` again once the wasm has `what` it lacks, unless a newer question has come. */
  private async resume(job: Job, what: string, arrival: Promise<void>): Promise<void> {
    this.putAside(job, what);
    try {
      await arrival;
      if (this.setAside === job) this.waiting = job;
    } catch (error) {
      if (this.setAside === job)
        this.listener.failed(`${what} could not be loaded: ${messageOf(error)}`);
    }
    if (this.setAside === job) this.putAside(undefined);
    this.sendNext();
  }

  private sendNext(): void {
    if (this.running) return;
    if (this.held?.build !== this.build) this.dropWorker();
    const job = this.waiting;
    this.waiting = undefined;
    if (job && this.build) this.send(job, this.build);
    else if (job) void this.resume(job, "the analysis", this.load(this.first));
    else if (!this.setAside) for (const resolve of this.idlers.splice(0)) resolve();
  }

  private send(job: Job, build: Build): void {
    const { program, request, task } = job;
    const question: Question = { request, task, placement: this.placement };
    this.placement = undefined;
    if (!this.held) {
      const worker = new AnalysisWorker();
      worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
      worker.onerror = (event) => this.receive({ trap: event.message });
      this.held = { worker, build };
      question.build = build;
    }
    if (this.held.program !== program) {
      this.held.program = program;
      question.program = program;
    }
    this.running = job;
    this.held.worker.postMessage(question);
    this.timers.push(window.setTimeout(() => this.fail("took too long"), GIVE_UP_MS));
  }

  private receive(reply: Reply): void {
    if ("trap" in reply) {
      this.fail(`stopped unexpectedly (${reply.trap})`);
      return;
    }
    if (this.held && reply.status) this.held.status = parse(reply.status);
    const [response, made] = [parse(reply.response), reply.made ? parse(reply.made) : undefined];
    const [status, job] = [this.held?.status, this.finish()];
    if (!job || !status) return;
    if ("screen" in response) {
      if (isOnSameSubject(job, this.waiting ?? job))
        this.listener.answered({ ...job, status, made, screen: response.screen });
    } else if (!this.waiting) {
      if ("needs" in response) void this.resume(job, "the analysis", this.load(response.needs));
      else void this.resume(job, "Graphviz", this.place(response.ask));
    }
    this.sendNext();
  }

  private fail(cause: string): void {
    this.listener.failed(`the analysis ${cause}`);
    this.replaceWorker();
  }

  private dropWorker(): void {
    this.held?.worker.terminate();
    this.held = undefined;
  }

  private replaceWorker(): void {
    this.dropWorker();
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

function isOnSameSubject(a: Job, b: Job): boolean {
  return a.program === b.program && a.request.syllabus === b.request.syllabus;
}
