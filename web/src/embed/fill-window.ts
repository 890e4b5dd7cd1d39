/** For a page that is nothing but one embed. */
export function fillWindow(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@media screen {
    :root { color-scheme: light dark }
    body { margin: 0 }
    loop-scope { height: 100dvh; margin: 0 }
  }`);
  document.adoptedStyleSheets = [sheet];
}
