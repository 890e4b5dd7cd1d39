const sheets = new Map<string, CSSStyleSheet>();

/** Unlike a `<style>`, an adopted sheet passes a strict content security policy, and is shared. */
export function adopt(root: Node | undefined, css: string): void {
  let sheet = sheets.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    sheets.set(css, sheet);
  }
  if (root instanceof ShadowRoot && !root.adoptedStyleSheets.includes(sheet))
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}
