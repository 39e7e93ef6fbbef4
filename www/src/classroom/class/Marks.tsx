/** Marks answer files: those of a class, or else against the program and the topic on the page. */

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

import type { ClassReport, Files } from "#wasm/tacflow.js";
import { Dialog } from "../../controls/Dialog";
import { messageOf } from "../../engine/errors";
import { perform } from "../../engine/tasks";
import { download } from "../../state/making";
import { type Dropped, filesToMark } from "../../state/panes";
import { program, request, topic } from "../../state/store";
import { topicOf } from "../../state/topics";
import { type Found, filesIn } from "./files";
import { Gradebook } from "./Gradebook";
import { JobReport, useJob } from "./Job";
import { ask, CLASS_FILE, classFile, inBatches, type Tally } from "./work";

/** What `assign` writes beside the file of the class. None of it has been handed in. */
const SET = ["keys/", "students/", "links.csv"];

type Result = { text: string; csv: string } | ClassReport | undefined;

function texts(files: Found[]): Promise<Files> {
  const read = async ({ path, text }: Found): Promise<Files[number]> => [
    path,
    await text().then(
      (Ok) => ({ Ok }),
      (error: unknown) => ({ Err: messageOf(error).replace(/\.$/, "") }),
    ),
  ];
  return Promise.all(files.map(read));
}

/** The topic on the page, if that has questions. */
function marked(): string {
  return topic.value.stages.length > 0 ? topic.value.name : "liveness";
}

async function mark(dropped: Dropped[], tell: (tally: Tally) => void): Promise<Result> {
  let files = await filesIn(dropped);
  const own = files.find(({ path }) => `/${path}`.endsWith(`/${CLASS_FILE}`));
  if (own) {
    const folder = own.path.slice(0, -CLASS_FILE.length);
    classFile.value = await own.text();
    files = files.filter(
      (it) => it !== own && !SET.some((name) => it.path.startsWith(folder + name)),
    );
  }
  const file = classFile.value;
  if (files.length === 0) return undefined;
  if (file) {
    const some = async ({ start, end }: { start: number; end: number }): Promise<unknown[]> =>
      ask({ markClass: [file, await texts(files.slice(start, end))] });
    return ask({ reportClass: [file, JSON.stringify(await inBatches(files.length, some, tell))] });
  }
  const [all, syllabus] = [await texts(files), { ...request.value.syllabus, topic: marked() }];
  const marks = (asCsv: boolean): Promise<string> =>
    perform(program.value, { ...request.value, syllabus }, { marks: [all, asCsv] });
  return { text: await marks(false), csv: await marks(true) };
}

export function Marks({ files }: { files: Dropped[] }): VNode {
  const [job, start] = useJob<Result>();
  const { result } = job;
  useEffect(() => start((tell) => mark(files, tell)), [files]);
  return (
    <Dialog
      title={`Marks: ${classFile.value ? "a class" : topicOf(marked()).title}`}
      class="marks"
      onClose={() => {
        filesToMark.value = undefined;
      }}
    >
      {classFile.value ? (
        <p>
          Drop what the class has handed in: files, a folder or a zip. Each is marked against its
          student's own exercise, and nothing is uploaded.{" "}
          <button
            type="button"
            class="link"
            onClick={() => {
              [classFile.value, filesToMark.value] = [undefined, []];
            }}
          >
            Mark against the page instead
          </button>
        </p>
      ) : (
        <p>
          Drop answer files, a folder or a zip. They are marked against the program, the topic and
          the conventions on the page, and nothing is uploaded. For a class, first drop its
          class.zip or {CLASS_FILE}.
        </p>
      )}
      <div class="toolbar">
        <Picker name="Answer files" />
        <Picker name="A folder" isOfFolder />
      </div>
      <JobReport state={job} doing="Marking" failure="These could not be marked" />
      {result && "table" in result && <Gradebook report={result} />}
      {result && "text" in result && (
        <>
          <pre>{result.text}</pre>
          <button type="button" class="primary" onClick={() => download("marks.csv", result.csv)}>
            Download as CSV
          </button>
        </>
      )}
    </Dialog>
  );
}

function Picker({ name, isOfFolder }: { name: string; isOfFolder?: boolean }): VNode {
  return (
    <label class="field">
      {name}
      <input
        type="file"
        multiple
        ref={(input) => void input?.toggleAttribute("webkitdirectory", !!isOfFolder)}
        onChange={({ currentTarget }) => {
          filesToMark.value = [...(currentTarget.files ?? [])];
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
