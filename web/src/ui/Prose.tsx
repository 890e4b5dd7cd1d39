/** The engine's sentences, in which code stands between backticks. A `%name` can be pointed at. */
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
  const isName = code.startsWith("%");
  return (
    <span class={isName ? "unbroken" : undefined}>
      {opening}
      {isName ? <Name name={code.slice(1)} /> : <code>{code}</code>}
      {closing}
    </span>
  );
}

/** A button, so that the keyboard and a finger can point too. */
export function Name({ name }: { name: string }) {
  return (
    <button type="button" class="name" data-name={name}>
      %{name}
    </button>
  );
}
