// Turns web/lessons into pages of embeds: node lessons.mjs DIR, where DIR holds the built engine.
// A lesson starts with its title and its question. Its fences are those of `loopscope mdbook`,
// and `listing`, which shows a gallery example as text.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { marked } from "marked";
import { importSource, SOURCES } from "./plugins.mjs";

const LESSONS = resolve(SOURCES, "../lessons");
const pkg = resolve(process.argv[2]);
const engine = await (await import(pathToFileURL(resolve(pkg, "engine.node.js")))).loadEngine();
const { elementCode, escaped } = await importSource("embed/markup.ts");
const { stepNamed } = await importSource("state/position.ts");
const write = (name, text) => writeFileSync(resolve(pkg, "lessons", name), text);

function figure(source, { pipeline, step: name, exercise }, op = "trace") {
  const { trace, steps, openings } = engine.call({ op, source, pipeline });
  const step = name === undefined ? (openings[0] ?? undefined) : stepNamed(steps, name);
  if ((pipeline || name) && !steps[step]) throw new Error(`${pipeline} has no step ${name}`);
  const options = { format: "figure", exercise: exercise !== undefined };
  return engine.call({ op: "export", trace, step, ...options }).text;
}

/** A shader's opening comment is its GLSL. */
function listing(source) {
  const glsl = source.match(/^(;.*\n)+/)?.[0].replace(/^; ?/gm, "");
  return `<pre><code>${escaped(glsl ?? source.replace(/^#include.*\n+/gm, ""))}</code></pre>`;
}

function fence(info) {
  const words = [...info.matchAll(/ ([\w-]+)(?:="([^"]*)"|=(\S*))?/g)];
  const { src, ...attributes } = Object.fromEntries(
    words.map(([, name, quoted, bare]) => [name, quoted ?? bare ?? ""]),
  );
  const source = readFileSync(resolve(SOURCES, "examples", src), "utf8");
  if (info.startsWith("listing")) return listing(source);
  // A log is large, and several embeds share it.
  if (src.endsWith(".log")) {
    write(src, source);
    const fallback = figure(source, attributes, "replay");
    return elementCode(Object.entries({ v: "2", src, ...attributes }), undefined, fallback);
  }
  return elementCode(Object.entries({ v: "2", ...attributes }), source, figure(source, attributes));
}

function readLesson(file) {
  const name = file.replace(/^\d+-|\.md$/g, "");
  const markdown = readFileSync(resolve(LESSONS, file), "utf8");
  const [title, question] = marked.lexer(markdown).filter((it) => it.type !== "space");
  const renderer = new marked.Renderer();
  renderer.code = ({ lang, text }) =>
    lang ? fence(lang) : `<pre><code>${escaped(text)}</code></pre>`;
  return {
    file: `${name}.html`,
    title: title.text,
    question: marked.parseInline(question.text),
    body: marked.parse(markdown, { renderer }),
  };
}

const page = (title, body) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} – Loopscope</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="lessons.css">
<script type="module" src="../loop-scope.js"></script>
<header><b>Loopscope</b> <a href="index.html">Lessons</a> <a href="../../index.html">Playground</a></header>
<main>
${body}
</main>
</html>
`;

mkdirSync(resolve(pkg, "lessons"), { recursive: true });
const lessons = readdirSync(LESSONS)
  .filter((it) => it.endsWith(".md"))
  .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))
  .map(readLesson);
for (const [index, { file, title, body }] of lessons.entries()) {
  const link = (to, rel, text) =>
    to ? `<a href="${to.file}" rel="${rel}">${text(to.title)}</a>` : "";
  const ways =
    link(lessons[index - 1], "prev", (it) => `← ${it}`) +
    link(lessons[index + 1], "next", (it) => `${it} →`);
  write(file, page(title, `${body}<nav aria-label="Lessons">${ways}</nav>`));
}
const entries = lessons.map(
  ({ file, title, question }) => `<li><a href="${file}">${title}</a><br>${question}</li>`,
);
write(
  "index.html",
  page(
    "Lessons",
    `<h1>Lessons</h1>
<p>How does a compiler change a loop, and keep it right?</p>
<p>Each lesson takes about five minutes, and builds on the one before. You need only to read a little C.</p>
<ol>${entries.join("\n")}</ol>`,
  ),
);
buildSync({
  entryPoints: [resolve(LESSONS, "lessons.css")],
  outdir: resolve(pkg, "lessons"),
  minify: true,
});
