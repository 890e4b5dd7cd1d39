/** The engine's sentences, in which code stands between backticks. A `%name` can be pointed at. */
export function Prose({ text }: { text: string }) {
  return (
    <>
      {text
        .split("`")
        .map((piece, index) => (index % 2 === 0 ? piece : <Code key={index} text={piece} />))}
    </>
  );
}

function Code({ text }: { text: string }) {
  return text.startsWith("%") ? <Name name={text.slice(1)} /> : <code>{text}</code>;
}

/** A button, so that the keyboard and a finger can point too. */
export function Name({ name }: { name: string }) {
  return (
    <button type="button" class="name" data-name={name}>
      %{name}
    </button>
  );
}
