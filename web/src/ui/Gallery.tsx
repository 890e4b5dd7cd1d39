// The examples of one language, by topic.
import { useSignal } from "@preact/signals";
import type { Dialect } from "../engine/protocol";
import { type Example, TOPICS } from "../examples";
import type { Store } from "../state/store";
import { Dialog } from "./Dialog";

const LANGUAGES: [Dialect, string][] = [
  ["llvm", "LLVM IR"],
  ["spirv", "SPIR-V shaders"],
];

export function GalleryDialog({ store, onClose }: { store: Store; onClose(): void }) {
  const shown = useSignal(store.analysis.value?.language ?? "llvm");
  const open = ({ work, start }: Example) => {
    store.open(work, start);
    onClose();
  };
  return (
    <Dialog title="Examples" onClose={onClose}>
      <div class="languages">
        {LANGUAGES.map(([language, name]) => (
          <button
            type="button"
            key={language}
            aria-pressed={shown.value === language}
            onClick={() => {
              shown.value = language;
            }}
          >
            {name}
          </button>
        ))}
        <small>
          Each one’s {shown.value === "llvm" ? "C" : "GLSL"} is at the top of its text, under Edit
          IR.
        </small>
      </div>
      <div class="topics">
        {TOPICS.map(({ topic, examples }) => (
          <section key={topic} aria-label={topic}>
            <h3>{topic}</h3>
            {examples
              .filter(({ language }) => language === shown.value)
              .map((example) => (
                <button type="button" key={example.title} onClick={() => open(example)}>
                  <strong>{example.title}</strong> <span>{example.question}</span>
                </button>
              ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
