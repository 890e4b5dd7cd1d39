// The examples, by topic. Shaders have a list of their own.
import { useSignal } from "@preact/signals";
import { type Example, TOPICS } from "../examples";
import type { Store } from "../state/store";
import { Dialog } from "./Dialog";

const LISTS: [isOfShaders: boolean, name: string][] = [
  [false, "C and LLVM IR"],
  [true, "SPIR-V shaders"],
];

export function GalleryDialog({ store, onClose }: { store: Store; onClose(): void }) {
  const showsShaders = useSignal(store.analysis.value?.language === "spirv");
  const wanted = useSignal("");
  const open = ({ work, start }: Example) => {
    store.openExample(work, start);
    onClose();
  };
  const topics = TOPICS.map(({ topic, examples }) => ({
    topic,
    examples: examples.filter(({ language }) => (language === "spirv") === showsShaders.value),
  })).filter(({ examples }) => examples.length > 0);
  const only = topics.find(({ topic }) => topic === wanted.value);
  return (
    <Dialog title="Examples" onClose={onClose}>
      <div class="languages">
        {LISTS.map(([isOfShaders, name]) => (
          <button
            type="button"
            key={name}
            aria-pressed={showsShaders.value === isOfShaders}
            onClick={() => {
              showsShaders.value = isOfShaders;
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
          {showsShaders.value
            ? "Each one’s GLSL is at the top of its text, under Edit IR."
            : "Those marked IR are about something that C cannot say."}
        </small>
      </div>
      <div class="topics">
        {(only ? [only] : topics).map(({ topic, examples }) => (
          <section key={topic} aria-label={topic}>
            <h3>{topic}</h3>
            <div>
              {examples.map((example) => (
                <button type="button" key={example.title} onClick={() => open(example)}>
                  <strong data-language={example.language}>{example.title}</strong>{" "}
                  <span>{example.question}</span>
                </button>
              ))}
            </div>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
