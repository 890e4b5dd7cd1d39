// Which theme the page around an embed is in.
import type { Theme } from "../engine/protocol";

/** As mdBook, MkDocs Material, and Furo or Docusaurus mark theirs. */
const DARK = 'html:is(.coal, .navy, .ayu), [data-md-color-scheme="slate"], [data-theme="dark"]';
const LIGHT = 'html:is(.light, .rust), [data-md-color-scheme="default"], [data-theme="light"]';

function themeAround(element: Element): Theme {
  const marked = element.closest(`${DARK}, ${LIGHT}`);
  if (marked) return marked.matches(DARK) ? "dark" : "light";
  // On any other site, light text means a dark page.
  const color = getComputedStyle(element).color;
  const [first = 0, second = 0, third = 0] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  const isLight = color.startsWith("rgb")
    ? first + second + third > 3 * 128
    : first > (color.startsWith("l") ? 50 : 0.5);
  return isLight ? "dark" : "light";
}

/** Returns a function that stops watching. */
export function watchTheme(element: Element, onTheme: (theme: Theme) => void): () => void {
  const update = () => onTheme(themeAround(element));
  const [observer, system] = [
    new MutationObserver(update),
    matchMedia("(prefers-color-scheme: dark)"),
  ];
  for (const ancestor of [document.documentElement, document.body])
    observer.observe(ancestor, { attributes: true });
  system.addEventListener("change", update);
  update();
  return () => {
    observer.disconnect();
    system.removeEventListener("change", update);
  };
}
