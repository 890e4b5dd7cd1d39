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
  const wanted = useSignal("");
  const open = ({ work, start }: Example) => {
    store.open(work, start);
    onClose();
  };
  const topics = TOPICS.map(({ topic, examples }) => ({
    topic,
    examples: examples.filter(({ language }) => language === shown.value),
  })).filter(({ examples }) => examples.length > 0);
  const only = topics.find(({ topic }) => topic === wanted.value);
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
        <select
          aria-label="Topic"
          value={only?.topic ?? ""}
          onChange={(event) => {
            wanted.value = event.currentTarget.value;
          }}
        >
          <option value="">All topics</option>
          {topics.map(({ topic }) => (
            <option key={topic}>{topic}</option>
          ))}
        </select>
        <small>
          Each one’s {shown.value === "llvm" ? "C" : "GLSL"} is at the top of its text, under Edit
          IR.
        </small>
      </div>
      <div class="topics">
        {(only ? [only] : topics).map(({ topic, examples }) => (
          <section key={topic} aria-label={topic}>
            <h3>{topic}</h3>
            <div>
              {examples.map((example) => (
                <button type="button" key={example.title} onClick={() => open(example)}>
                  <strong>{example.title}</strong> <span>{example.question}</span>
                </button>
              ))}
            </div>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
