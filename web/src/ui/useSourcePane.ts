// Whether the source is on show. C is, unless the user closes it; IR is when it is wanted.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { Place } from "../editor/editor";
import type { Runner } from "../run/runner";
import type { Store } from "../state/store";

const PHONE_ON_ITS_SIDE = matchMedia("(max-height: 500px)");

export function useSourcePane(store: Store, runner: Runner) {
  const wish = useSignal<boolean | undefined>(undefined);
  const visited = useSignal<Place | undefined>(undefined);
  // A run needs the room for both graphs and its table.
  const isCrowded = runner.isOpen.value || PHONE_ON_ITS_SIDE.matches;
  const isOpen = wish.value ?? (store.isC.value && !isCrowded);
  const keepOpen = () => {
    wish.value = true;
  };
  useSignalEffect(() => {
    if (runner.isOpen.value && store.isC.peek() && wish.peek()) wish.value = undefined;
  });
  useSignalEffect(() => {
    if (store.isC.value && wish.peek() === false) wish.value = undefined;
  });
  useSignalEffect(() => {
    if (store.sourceError.value) keepOpen();
  });
  return {
    isOpen,
    visited,
    keepOpen,
    toggle() {
      // On a phone it lies below the screen, and whoever asks for it wants to go there.
      const pane = document.querySelector(".texts");
      wish.value = !isOpen || (pane?.getBoundingClientRect().top ?? 0) > innerHeight / 2;
      if (wish.value) requestAnimationFrame(() => pane?.scrollIntoView({ block: "nearest" }));
    },
    visit(place: Place) {
      keepOpen();
      visited.value = { ...place };
    },
  };
}
