// The file that a compiler made the IR from. Pointing links its lines to the graphs, as for our own C.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Store } from "../state/store";
import { theme } from "../state/theme";

export function Written({ store, text }: { store: Store; text: string }) {
  const analysis = store.analysis.value;
  const shown = analysis?.functions.find(({ name }) => name === analysis.function);
  const listing = useRef<HTMLPreElement>(null);
  const firstLoop = shown?.lines[0];
  useLayoutEffect(() => {
    const line = listing.current?.querySelector<HTMLElement>(`[data-line="${firstLoop}"]`);
    if (listing.current && line)
      listing.current.scrollTop = line.offsetTop - listing.current.clientHeight / 3;
  }, [text, firstLoop]);
  return (
    <section class="code written" aria-label="Source file">
      <div class="bar">
        <h2>{shown?.file?.split(/[/\\]/).at(-1) || "Source"}</h2>
        <span class="spacer" />
        <button
          type="button"
          class="quiet"
          aria-label="Close the source file"
          onClick={() => store.change({ written: undefined })}
        >
          ✕
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre ref={listing} class="cfg" data-theme={theme.value} data-lines-of-c="true" tabIndex={0}>
        {text.split(/\r?\n/).map((line, index) => (
          <span
            key={index}
            class={store.pointedLine.value === index + 1 ? "line pointed-line" : "line"}
            data-line={index + 1}
          >
            {line}
            {"\n"}
          </span>
        ))}
      </pre>
    </section>
  );
}
