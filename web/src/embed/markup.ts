// The markup that embeds what the playground shows.
import type { Saved } from "../state/link";
import { spellPipeline } from "../state/pipeline";
import { DEFAULT_VIEW } from "../state/work";

export function attributesOf({ work, position, view, isExercise }: Saved): [string, string][] {
  const attributes = {
    v: 1,
    pipeline: spellPipeline(work.passes),
    function: work.function,
    dump: work.dump,
    step: position && position.step + 1,
    detail: view.detail === DEFAULT_VIEW.detail ? undefined : view.detail,
    exercise: isExercise ? "" : undefined,
  };
  return Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
}

export const escaped = (text: string) =>
  text.replace(/[&<>"\n\r\t]/g, (it) => `&#${it.charCodeAt(0)};`);

/** It is one line, since a blank one would end it in Markdown. */
export function elementCode(
  attributes: [string, string][],
  source: string,
  pictureUrl: string,
): string {
  const spelled = attributes.map(([name, value]) => ` ${name}="${escaped(value)}"`).join("");
  const picture = `<img alt="The control-flow graph" src="${escaped(pictureUrl)}">`;
  // HTML drops the first line end of a `pre`, so it gets one to drop.
  return `<loop-scope${spelled}><pre>${escaped(`\n${source}`)}</pre>${picture}</loop-scope>`;
}

export function embedCode(saved: Saved, svg: string, site: string): string {
  const pictureUrl = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return [
    `<script type="module" src="${escaped(new URL("pkg/loop-scope.js", site).href)}"></script>`,
    `<div>${elementCode(attributesOf(saved), saved.work.source, pictureUrl)}</div>`,
  ].join("\n");
}

export function iframeCode(hash: string, site: string): string {
  const url = new URL(`pkg/embed.html${hash}`, site).href;
  return `<iframe src="${escaped(url)}" title="Loopscope" width="100%" height="600" loading="lazy"></iframe>`;
}
