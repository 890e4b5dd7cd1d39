// The examples, by topic. Shaders and logs have lists of their own.
import { useSignal } from "@preact/signals";
import { type Example, TOPICS } from "../examples";
import type { Store } from "../state/store";
import { Dialog } from "./Dialog";

const LISTS = {
  programs: ["C and LLVM IR", "Those marked IR are about something that C cannot say."],
  spirv: ["SPIR-V shaders", "Each one’s GLSL is at the top of its text, under Edit IR."],
  log: ["Real compilers", "Open tells how to make a log of your own."],
};

const listOf = (language?: Example["language"]): keyof typeof LISTS =>
  language === "spirv" || language === "log" ? language : "programs";

export function GalleryDialog({ store, onClose }: { store: Store; onClose(): void }) {
  const list = useSignal(listOf(store.isReplaying.value ? "log" : store.analysis.value?.language));
  const wanted = useSignal("");
  const open = ({ work, start, written }: Example) => {
    store.openExample(work, start, written);
    onClose();
  };
  const topics = TOPICS.map(({ topic, examples }) => ({
    topic,
    examples: examples.filter(({ language }) => listOf(language) === list.value),
  })).filter(({ examples }) => examples.length > 0);
  const only = topics.find(({ topic }) => topic === wanted.value);
  return (
    <Dialog title="Examples" onClose={onClose}>
      <div class="languages">
        {(["programs", "spirv", "log"] as const).map((name) => (
          <button
            type="button"
            key={name}
            aria-pressed={list.value === name}
            onClick={() => {
              list.value = name;
            }}
          >
            {LISTS[name][0]}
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
        <small>{LISTS[list.value][1]}</small>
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
