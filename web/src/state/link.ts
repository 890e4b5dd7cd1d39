// The share-link format. docs/playground.md specifies it; every released version must stay readable.
import type { Task } from "../engine/protocol";
import { argumentsFromWords } from "../run/fields";
import type { Answers, Doc, Work } from "./document";
import { packSource, unpackSource } from "./packing";
import { spellPipeline, unread } from "./pipeline";
import type { Landing } from "./position";
import {
  BEFORES,
  DEFAULT_VIEW,
  DETAILS,
  oneOf,
  PANELS,
  type PanelName,
  type ViewOptions,
} from "./view";

const VERSION = "2";
/** In characters. A short link could otherwise unpack to more than a tab can hold. */
const LONGEST_SOURCE = 32_000_000;

/** Browsers refuse addresses of about 1 MB. */
const LONGEST_LINK = 500_000;

export interface Saved {
  doc: Doc;
  landing: Landing;
  view: ViewOptions;
  panel?: PanelName;
  isRunning?: boolean;
  isExercise?: boolean;
}

type Field = [name: string, value: string | number | boolean | undefined];

const repeated = (name: string, values: string[] = []) =>
  values.map((value): Field => [name, value]);
const unlessDefault = <T>(value: T, usual: T) => (value === usual ? undefined : value);

function encoded([name, value]: Field): string {
  const text = value === true ? "1" : `${value}`;
  // A packed text needs no escapes, and may be megabytes long.
  return name === "source" ? `source=${text}` : `${new URLSearchParams({ [name]: text })}`;
}

const workFields = (work: Work, prefix = ""): Field[] => [
  [`${prefix}pipeline`, spellPipeline(work.passes)],
  [`${prefix}function`, work.function],
  [`${prefix}binary`, work.isBinary],
  [`${prefix}dump`, work.dump],
  [`${prefix}source`, packSource(work.source)],
];

export function writeLink({ doc, landing, view, panel, isRunning, isExercise }: Saved): string {
  const { work, edited, cloning, answers, task } = doc;
  const marks = Object.entries(answers?.marks ?? {});
  const origin = edited && workFields(edited.from, "after-");
  const isOwnOrigin = origin && String(origin) === String(workFields(work, "after-"));
  const fields: Field[] = [
    ["v", VERSION],
    ["step", landing.step],
    ["part", landing.part === undefined ? undefined : landing.part + 1],
    ["detail", unlessDefault(view.detail, DEFAULT_VIEW.detail)],
    ["before", unlessDefault(view.before, DEFAULT_VIEW.before)],
    ...repeated("collapsed", view.collapsed),
    ["panel", panel],
    ["cloning", cloning && spellPipeline(cloning)],
    ["exercise", isExercise],
    ...repeated("shown", answers?.shown),
    ...marks.map(([question, isRight]): Field => [isRight ? "right" : "wrong", question]),
    ["run", isRunning],
    ...repeated(
      "argument",
      Object.entries(doc.arguments ?? {}).map((entry) => entry.join("=")),
    ),
    ["after", edited && packSource(edited.text)],
    ...(origin && !isOwnOrigin ? origin : []),
    ["goal", task?.goal],
    ["task-function", task?.function],
    ...repeated("task-argument", task?.arguments),
    ["task", task && task.source !== work.source && packSource(task.source)],
    ["written", doc.written && packSource(doc.written)],
    ...workFields(work),
  ];
  const given = fields.filter(([, value]) => value !== undefined && value !== false);
  return `#${given.map(encoded).join("&")}`;
}

/** For this browser's own storage. It also holds what passes need to find their loops again after an edit. */
export function writeOwnLink(saved: Saved): string {
  const { namedIn, origin } = saved.doc.work;
  const namedField = namedIn === undefined ? "" : `&named-in=${packSource(namedIn)}`;
  return writeLink(saved) + namedField + (origin?.kind === "opened" ? "&opened=1" : "");
}

export const fitsInAddress = (link: string, { work, edited }: Doc) =>
  link.length <= LONGEST_LINK &&
  Math.max(work.source.length, edited?.text.length ?? 0) <= LONGEST_SOURCE;

/** Throws a message for the user. A link that this page wrote and kept for itself may be of any size. */
export function readLink(hash: string, isOwn = false): Saved {
  const fields = new URLSearchParams(hash.slice(1));
  const version = fields.get("v");
  if (version !== "1" && version !== VERSION)
    throw new Error("This link was not made by this version of Loopscope.");
  const unpack = (name: string) => {
    const packed = fields.get(name);
    return packed === null ? undefined : unpackSource(packed, isOwn ? Infinity : LONGEST_SOURCE);
  };
  const ordinal = (name: string) =>
    /^[1-9]\d{0,8}$/.test(fields.get(name) ?? "") ? Number(fields.get(name)) : undefined;
  const readWork = (prefix: string): Work | undefined => {
    const source = unpack(`${prefix}source`);
    if (source === undefined) return undefined;
    return {
      source,
      isBinary: fields.has(`${prefix}binary`),
      dump: ordinal(`${prefix}dump`),
      function: fields.get(`${prefix}function`) ?? undefined,
      passes: unread(fields.get(`${prefix}pipeline`) ?? ""),
      namedIn: isOwn ? unpack(`${prefix}named-in`) : undefined,
      origin: isOwn && fields.has(`${prefix}opened`) ? { kind: "opened" } : undefined,
    };
  };
  const [work, after, part] = [readWork(""), unpack("after"), ordinal("part")];
  if (!work) throw new Error("This link holds no program. Open the file that goes with it.");
  const words = fields.getAll("argument");
  const named = () => Object.fromEntries(words.map((word) => word.split(/=(.*)/s, 2)));
  return {
    doc: {
      work,
      written: unpack("written"),
      task: readTask(fields, unpack("task") ?? work.source),
      edited: after === undefined ? undefined : { text: after, from: readWork("after-") ?? work },
      arguments:
        words.length === 0 ? undefined : version === "1" ? argumentsFromWords(words) : named(),
      answers: readAnswers(fields),
      cloning: fields.has("cloning") ? unread(fields.get("cloning") ?? "") : undefined,
    },
    landing: { step: fields.get("step") ?? undefined, part: part && part - 1 },
    view: {
      detail: oneOf(DETAILS, fields.get("detail")) ?? DEFAULT_VIEW.detail,
      before: oneOf(BEFORES, fields.get("before")) ?? DEFAULT_VIEW.before,
      collapsed: fields.getAll("collapsed"),
    },
    panel: oneOf(PANELS, fields.get("panel")),
    isRunning: fields.has("run"),
    isExercise: fields.has("exercise"),
  };
}

function readTask(fields: URLSearchParams, source: string): Task | undefined {
  const [goal, words] = [fields.get("goal"), fields.getAll("task-argument")];
  const name = fields.get("task-function") ?? undefined;
  const given = words.length > 0 ? words : undefined;
  return goal === null ? undefined : { task: 1, source, function: name, goal, arguments: given };
}

function readAnswers(fields: URLSearchParams): Answers {
  const marks = ["right", "wrong"].flatMap((mark) =>
    fields.getAll(mark).map((question) => [question, mark === "right"]),
  );
  return { shown: fields.getAll("shown"), marks: Object.fromEntries(marks) };
}
