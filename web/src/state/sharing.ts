// The texts that the Share dialog copies.
import { embedCode, iframeCode } from "../embed/markup";
import type { Task } from "../engine/protocol";
import { docOfTask } from "./document";
import { exportPicture } from "./export";
import type { Frame } from "./frame";
import { fitsInAddress, type Saved, writeLink } from "./link";
import { landingAt } from "./position";
import type { Store } from "./store";
import { DEFAULT_VIEW } from "./view";

const site = () => location.origin + location.pathname;

export const isOnlyLocal = () => /^(127\.0\.0\.1|localhost|\[::1\])$/.test(location.hostname);

export function fitsInLink({ saved }: Store): boolean {
  return saved !== undefined && fitsInAddress(writeLink(saved), saved.doc);
}

/** Just the step on show, and the passes that led to it. */
function stepOnShow(store: Store, { analysis, position }: Frame): Saved {
  const { source, dump, passes } = analysis;
  const { isBinary } = analysis.work;
  return {
    doc: {
      work: { source, isBinary, dump, function: analysis.function, passes },
      written: store.doc.value?.written,
    },
    landing: landingAt(analysis, position),
    view: store.view.value,
    isExercise: store.exercise.isOn.value,
  };
}

/** It has all but the student's answers. */
export function link(store: Store): string {
  const { saved, frame } = store;
  if (!saved) return site();
  const work = frame.value ? stepOnShow(store, frame.value).doc.work : saved.doc.work;
  const doc = { ...saved.doc, work, answers: undefined };
  return site() + writeLink({ ...saved, doc });
}

/** It starts where the work does, and not where the teacher happens to be. */
export const exerciseLink = (store: Store, frame: Frame) =>
  site() + writeLink({ ...stepOnShow(store, frame), landing: {}, isExercise: true });

const asSet = (task: Task): Saved => ({ doc: docOfTask(task), landing: {}, view: DEFAULT_VIEW });

export const taskLink = (task: Task) => site() + writeLink(asSet(task));
export const taskEmbed = (task: Task) => embedCode(asSet(task), "", site());

export const embedMarkup = async (store: Store, frame: Frame) =>
  embedCode(stepOnShow(store, frame), await exportPicture(store, frame, "figure"), site());

export const iframeMarkup = (store: Store, frame: Frame) =>
  iframeCode(writeLink(stepOnShow(store, frame)), site());
