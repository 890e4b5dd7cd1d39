interface Props {
  functions: { name: string; demangled: string | null; hasLoop: boolean }[];
  chosen: string;
  onChoose(name: string): void;
}

export function FunctionMenu({ functions, chosen, onChoose }: Props) {
  return (
    <label>
      <span>Function</span>
      <select value={chosen} onChange={(event) => onChoose(event.currentTarget.value)}>
        {functions.map(({ name, demangled, hasLoop }) => (
          <option key={name} value={name}>
            {demangled ?? `@${name}`}
            {!hasLoop && " (no loops)"}
          </option>
        ))}
      </select>
    </label>
  );
}
