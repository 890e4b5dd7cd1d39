// What to run on a file that cannot be read as it is, with the command set apart for copying.
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Prose } from "./Prose";

export function Command({ command }: { command: string }) {
  const code = useRef<HTMLElement>(null);
  const copied = useSignal("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(command);
      copied.value = command;
    } catch {
      // Without the clipboard, the user can still copy a selection.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  };
  return (
    <div class="command">
      <code ref={code}>{command}</code>
      <button type="button" onClick={copy}>
        {copied.value === command ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

/** The command is the first piece of code in the engine's message. */
export function Advice({ message }: { message: string }) {
  const [lead = "", command = "", ...rest] = message.split("`");
  return (
    <div class="message advice" role="alert">
      <span>{lead}</span>
      <Command command={command} />
      <span>
        <Prose text={rest.join("`").replace(/^, /, "")} />
      </span>
    </div>
  );
}
