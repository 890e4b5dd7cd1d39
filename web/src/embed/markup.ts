// The markup that embeds what the playground shows.
import type { Saved } from "../state/link";
import { spellPipeline } from "../state/pipeline";
import { DEFAULT_VIEW } from "../state/view";

export function attributesOf({
  doc: { work, task },
  landing,
  view,
  isExercise,
}: Saved): [string, string][] {
  const attributes = {
    v: 2,
    pipeline: spellPipeline(work.passes),
    function: work.function,
    dump: work.dump,
    step: landing.step,
    "step-part": landing.part === undefined ? undefined : landing.part + 1,
    detail: view.detail === DEFAULT_VIEW.detail ? undefined : view.detail,
    before: view.before === DEFAULT_VIEW.before ? undefined : view.before,
    exercise: isExercise ? "" : undefined,
    goal: task?.goal,
    arguments: task?.arguments?.join(" "),
    editable: task && "",
  };
  return Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
}

export const escaped = (text: string) =>
  text.replace(/[&<>"\n\r\t]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** It is one line, since a blank one would end it in Markdown. */
export function elementCode(
  attributes: [string, string][],
  source: string | undefined,
  figure: string,
): string {
  const spelled = attributes.map(([name, value]) => ` ${name}="${escaped(value)}"`).join("");
  // HTML drops the first line end of a `pre`, so it gets one to drop.
  const listing = source === undefined ? "" : `<pre>${escaped(`\n${source}`)}</pre>`;
  return `<loop-scope${spelled}>${listing}${figure}</loop-scope>`;
}

export function embedCode(saved: Saved, figure: string, site: string): string {
  return [
    `<script type="module" src="${escaped(new URL("pkg/loop-scope.js", site).href)}"></script>`,
    `<div>${elementCode(attributesOf(saved), saved.doc.work.source, figure)}</div>`,
  ].join("\n");
}

export function iframeCode(hash: string, site: string): string {
  const url = new URL(`pkg/embed.html${hash}`, site).href;
  return `<iframe src="${escaped(url)}" title="Loopscope" width="100%" height="600" loading="lazy"></iframe>`;
}
