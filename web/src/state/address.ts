// Keeps the store and the address bar in step, so that a reload loses nothing.
import { computed, effect } from "@preact/signals";
import { FIRST_EXAMPLE } from "../examples";
import { LONGEST_LINKED_SOURCE, packSource, readLink, writeLink } from "./link";
import { withStorage } from "./storage";
import type { Store } from "./store";

/** Browsers refuse addresses of about 1 MB. A larger source is kept in the tab's history entry. */
const LONGEST_PACKED_SOURCE = 500_000;
/** Browsers also ignore a page that changes its address too often. */
const WRITE_INTERVAL_MS = 120;
/** A reload asks for the address as it was, which may lag behind. The last one waits here. */
const LAST_ADDRESS_KEY = "loopscope-last-address-v1";

export const addressHoldsSource = () => new URLSearchParams(location.hash.slice(1)).has("source");

function restoreAfterReload(): void {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  withStorage("sessionStorage", (storage) => {
    const address = storage.getItem(LAST_ADDRESS_KEY);
    storage.removeItem(LAST_ADDRESS_KEY);
    if (address && navigation?.type === "reload") history.replaceState(history.state, "", address);
  });
}

export async function openFromAddress(store: Store): Promise<void> {
  let notice: string | undefined;
  restoreAfterReload();
  try {
    if (location.hash.length > 1) {
      return store.openLink(readLink(location.hash, history.state ?? undefined));
    }
    // `loopscope serve FILE` offers the file here.
    if (location.search === "?open") {
      const response = await fetch("input");
      if (response.ok) return store.openSource(await response.text());
    }
  } catch (error) {
    notice = error instanceof Error ? error.message : String(error);
  }
  if (!store.work.value) store.open(FIRST_EXAMPLE.work);
  store.notice.value = notice;
}

export function trackInAddress(store: Store): void {
  const source = computed(() => store.work.value?.source ?? "");
  const after = computed(() => store.run.value.after);
  const packedSource = computed(() => packSource(source.value));
  const packedAfter = computed(() =>
    after.value === undefined ? undefined : packSource(after.value),
  );
  let isResting = false;
  let isStale = false;
  const write = () => {
    const work = store.fittedWork.peek();
    isStale = false;
    if (!work) return;
    const packed = { source: packedSource.peek(), after: packedAfter.peek() };
    const fits =
      packed.source.length + (packed.after?.length ?? 0) <= LONGEST_PACKED_SOURCE &&
      Math.max(source.peek().length, after.peek()?.length ?? 0) <= LONGEST_LINKED_SOURCE;
    const saved = {
      work,
      position: store.settledPosition,
      view: store.view.peek(),
      run: store.run.peek(),
      cloning: store.cloning.peek(),
      isExercise: store.exercise.isOn.peek(),
    };
    history.replaceState(
      fits ? null : packed,
      "",
      location.pathname + writeLink(saved, fits ? packed : {}),
    );
  };
  const writeSoon = (isTextNew = false) => {
    isStale = true;
    if (isResting) return;
    isResting = true;
    // A new address makes work for the browser, which should paint the step first.
    // The picture of a new text takes more than one frame, so that address waits out the rest.
    if (!isTextNew) requestAnimationFrame(() => setTimeout(write));
    setTimeout(() => {
      isResting = false;
      if (isStale) writeSoon();
    }, WRITE_INTERVAL_MS);
  };
  // The address that the page opened with stays until something changes.
  let isOpening = true;
  effect(() => {
    const watched = [
      store.fittedWork.value,
      store.position.value,
      store.view.value,
      store.run.value,
      store.cloning.value,
      store.exercise.isOn.value,
    ];
    if (watched[0] && !(isOpening && location.hash)) writeSoon(!store.analysisOfText.peek());
    isOpening = false;
  });
  addEventListener("beforeunload", () => {
    if (isStale) write();
    withStorage("sessionStorage", (storage) => storage.setItem(LAST_ADDRESS_KEY, location.href));
  });
  addEventListener("hashchange", () => openFromAddress(store));
}
