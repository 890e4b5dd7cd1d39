import { effect } from "@preact/signals";
import { type Inputs, useLayoutEffect, useRef } from "preact/hooks";
import { Editor, type Listeners, type Role } from "./editor";

interface Setup extends Listeners {
  role: Role;
  /** Each runs at once, and again whenever a signal that it reads changes. */
  effects: ((editor: Editor) => void)[];
}

/** Keeps an editor in the element that gets `holder` as its ref. New `inputs` make a new editor. */
export function useEditor<Holder extends HTMLElement>(setup: Setup, inputs: Inputs) {
  const holder = useRef<Holder>(null);
  const mounted = useRef<Editor | undefined>(undefined);
  useLayoutEffect(() => {
    if (!holder.current) return;
    const editor = new Editor(holder.current, setup.role, setup);
    mounted.current = editor;
    const stops = setup.effects.map((update) => effect(() => update(editor)));
    return () => {
      for (const stop of stops) stop();
      editor.destroy();
    };
  }, inputs);
  return { holder, mounted };
}
