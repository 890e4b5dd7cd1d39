// The texts that the Share dialog copies, other than the page's own address.
import { embedCode, iframeCode } from "../embed/markup";
import { exportPicture } from "./export";
import type { Frame } from "./frame";
import { packSource, type Saved, writeLink } from "./link";
import type { Store } from "./store";

const site = () => location.origin + location.pathname;
const hashOf = (saved: Saved) => writeLink(saved, { source: packSource(saved.work.source) });

function savedFrom(store: Store, { analysis, position }: Frame): Saved {
  return {
    work: {
      ...analysis.work,
      function: analysis.function,
      passes: analysis.passes,
      dump: analysis.dump,
    },
    position: { step: position.step },
    view: store.view.value,
    run: { isOpen: false },
    isExercise: store.exercise.isOn.value,
  };
}

/** It starts where the work does, and not where the teacher happens to be. */
export const exerciseLink = (store: Store, frame: Frame) =>
  site() + hashOf({ ...savedFrom(store, frame), position: undefined, isExercise: true });

export async function embedMarkup(store: Store, frame: Frame): Promise<string> {
  // The picture of an exercise is its input, or it would give the answer away.
  const picture = await exportPicture(store, frame, "svg", store.exercise.isOn.value);
  return embedCode(savedFrom(store, frame), picture, site());
}

export const iframeMarkup = (store: Store, frame: Frame) =>
  iframeCode(hashOf(savedFrom(store, frame)), site());
