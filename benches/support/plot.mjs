// Small log-log plots side by side, on one scale of time.
import { whole } from "./measure.mjs";

const [WIDTH, HEIGHT, GAP, LEFT, TOP] = [120, 200, 44, 76, 56];
const COLOURS = ["#0072b2", "#d55e00", "#009e73"];
const TICKS_MS = [10, 100, 1000, 10_000];

const y = (ms) => (TOP + HEIGHT * (1 - Math.log10(ms / TICKS_MS[0]) / 3)).toFixed(1);
const text = (x, y, words, more = "") => `<text x="${x}" y="${y}" ${more}>${words}</text>`;
const line = (points, style) => `<polyline points="${points.join(" ")}" fill="none" ${style}/>`;

function panel({ title, sizes, lines }, index) {
  const left = LEFT + index * (WIDTH + GAP);
  const x = (size) => (left + WIDTH * Math.log10(size / sizes[0])).toFixed(1);
  const across = (from, to) => [left, y(from), left + WIDTH, y(to)];
  const least = Math.min(...lines.flat());
  const [middle, bottom] = ['text-anchor="middle"', TOP + HEIGHT + 18];
  const curve = (times) => times.map((ms, at) => `${x(sizes[at])},${y(ms)}`);
  return [
    ...TICKS_MS.map((ms) => line(across(ms, ms), 'stroke="#ddd"')),
    line(across(least / 2, least * 5), 'stroke="#777" stroke-dasharray="4 3"'),
    ...lines.map((it, k) => line(curve(it), `stroke="${COLOURS[k]}" stroke-width="2"`)),
    text(left, bottom, whole(sizes[0])),
    text(left + WIDTH, bottom, whole(sizes.at(-1)), 'text-anchor="end"'),
    text(left + WIDTH / 2, bottom + 18, title, `${middle} font-weight="bold"`),
  ];
}

/** Each panel has a `title`, `sizes` that span a factor of ten, and a line of times for each name. */
export function plot(panels, names) {
  const size = `width="${LEFT + panels.length * (WIDTH + GAP)}" height="${TOP + HEIGHT + 50}"`;
  const legend = [...names.map((it, k) => [`━ ${it}`, COLOURS[k]]), ["╌ linear growth", "#555"]];
  const parts = [
    `<rect ${size} fill="#fff"/>`,
    ...legend.map(([words, colour], k) =>
      text(LEFT + k * (WIDTH + GAP), 24, words, `fill="${colour}"`),
    ),
    ...TICKS_MS.map((ms) => text(LEFT - 8, y(ms), `${whole(ms)} ms`, 'text-anchor="end" dy="4"')),
    ...panels.flatMap(panel),
  ];
  const font = 'font-family="sans-serif" font-size="12"';
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font}>\n${parts.join("\n")}\n</svg>\n`;
}
