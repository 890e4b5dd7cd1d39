import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Frame } from "../state/frame";

/** The frame on show. For C, its pictures know what the words in a sentence stand for. */
export const ShownFrame = createContext<Frame | undefined>(undefined);

/** The name in the IR of the block or value that `code` stands for: `%s.next`, or `s1` in C. */
export function useName(code: string): string | undefined {
  const frame = useContext(ShownFrame);
  const known = [frame?.after.words, frame?.before.words];
  const words = known.find((words) => words && Object.hasOwn(words, code));
  return code.startsWith("%") ? code.slice(1) : words?.[code];
}

/** The engine's sentences, in which code stands between backticks. A name can be pointed at. */
export function Prose({ text }: { text: string }) {
  const pieces = text.split(/(\(?`[^`]*`[),.:;]*)/);
  return (
    <>
      {pieces.map((piece, index) => (index % 2 === 0 ? piece : <Code key={index} text={piece} />))}
    </>
  );
}

/** Code, with the punctuation around it. A line could otherwise break between that and a name's button. */
function Code({ text }: { text: string }) {
  const [opening, code = "", closing] = text.split("`");
  const name = useName(code);
  return (
    <span class={name === undefined ? undefined : "unbroken"}>
      {opening}
      {name === undefined ? <code>{code}</code> : <Name name={name} word={code} />}
      {closing}
    </span>
  );
}

/** A button, so that the keyboard and a finger can point too. Without a word, it is a block's. */
export function Name({ name, word }: { name: string; word?: string }) {
  const sign = useContext(ShownFrame)?.analysis.language === "c" ? "" : "%";
  return (
    <button type="button" class="name" data-name={name}>
      {word ?? sign + name}
    </button>
  );
}
