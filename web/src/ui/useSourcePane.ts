// Whether the source is on show. C is, unless the user closes it; IR is when it is wanted.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { Place } from "../editor/editor";
import type { Runner } from "../run/runner";
import type { Store } from "../state/store";

const PHONE_ON_ITS_SIDE = matchMedia("(max-height: 500px)");
const PHONE = matchMedia("(max-width: 760px)");

export function useSourcePane(store: Store, runner: Runner) {
  const wish = useSignal<boolean | undefined>(undefined);
  const visited = useSignal<Place | undefined>(undefined);
  // A run needs the room for both graphs and its table, as does any panel on a phone.
  const isCrowded =
    runner.isOpen.value ||
    PHONE_ON_ITS_SIDE.matches ||
    (PHONE.matches && store.panel.value !== undefined);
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
      wish.value = !isOpen;
    },
    visit(place: Place) {
      keepOpen();
      visited.value = { ...place };
    },
  };
}
