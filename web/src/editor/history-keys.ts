/** Whether a key, or a command from the browser's menu, asks for undo or redo. */
export function historyMove(event: KeyboardEvent | InputEvent): "undo" | "redo" | undefined {
  if (event instanceof InputEvent) {
    if (event.inputType === "historyUndo") return "undo";
    return event.inputType === "historyRedo" ? "redo" : undefined;
  }
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return undefined;
  // On a layout without Latin letters, the key's place decides.
  const letter = /^[a-z]$/i.test(event.key)
    ? event.key.toUpperCase()
    : event.code.replace("Key", "");
  if (letter === "Z") return event.shiftKey ? "redo" : "undo";
  return letter === "Y" && event.ctrlKey ? "redo" : undefined;
}
