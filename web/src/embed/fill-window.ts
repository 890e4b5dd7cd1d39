/** For a page that is nothing but one embed. */
export function fillWindow(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@media screen {
    :root { color-scheme: light dark }
    body { margin: 0 }
    loop-scope { height: 100dvh; margin: 0 }
  }`);
  document.adoptedStyleSheets = [sheet];
  // Taking the focus unasked would scroll a page that shows this one in an iframe.
  document.addEventListener("keydown", (event) => {
    const embed = document.querySelector("loop-scope")?.shadowRoot?.querySelector(".embed");
    if (embed?.dispatchEvent(new KeyboardEvent("keydown", event)) === false) event.preventDefault();
  });
}
