// An exercise on paper: each step that asks something, with its picture, and then a key on a page of its own.
import type { Question } from "../engine/protocol";
import { type Frame, withTrace } from "../state/frame";
import { printAlone } from "../state/slides";
import type { Store } from "../state/store";

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Code stands between backticks. */
const prose = (text: string) =>
  text.split("`").map((piece, index) => (index % 2 ? element("code", piece) : piece));

function keyEntry({ prompt, choices }: Question): HTMLElement {
  const right = choices.filter(({ isRight }) => isRight);
  const answer = right.map(({ text }) => text).join(", ") || "None of them";
  const reasons = [...new Set(right.map(({ why }) => why))].join(" ");
  return element(
    "li",
    ...prose(`${prompt} `),
    element("b", ...prose(answer)),
    ...prose(`. ${reasons}`),
  );
}

export async function printWorksheet({ engine, view }: Store, { analysis }: Frame): Promise<void> {
  const { trace, steps } = analysis.trace;
  const [figures, key] = [element("div"), element("ol")];
  for (const step of steps.keys()) {
    const ask = () => engine.call({ op: "questions", trace, step });
    const { questions } = await withTrace(engine, analysis, ask);
    if (questions.length === 0) continue;
    const request = {
      trace,
      step,
      detail: view.value.detail,
      room: [900, 600] as [number, number],
    };
    const { text } = await engine.call({
      op: "export",
      format: "figure",
      exercise: true,
      ...request,
    });
    // The engine has escaped all that is the user's.
    figures.insertAdjacentHTML("beforeend", text);
    key.append(...questions.map(keyEntry));
  }
  if (!key.hasChildNodes()) throw new Error("No step of these passes has a question.");
  const sheet = element(
    "div",
    element("h1", `${analysis.function}: ${analysis.job.pipeline}`),
    element("p", "Name:"),
    element("pre", analysis.source),
    figures,
    element("section", element("h1", "Key"), key),
  );
  sheet.className = "worksheet";
  await printAlone(sheet);
}
