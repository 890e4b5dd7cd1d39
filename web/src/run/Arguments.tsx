import { fieldsOf, type Signature, withTyped } from "./fields";
import type { Runner } from "./runner";

export function Arguments({ runner, signature }: { runner: Runner; signature: Signature }) {
  const given = runner.arguments.value;
  const fields = fieldsOf(signature, given);
  const isShader = signature.language === "spirv";
  const hint = isShader
    ? "A number, or a list such as [1,2,3] for a vector or a buffer."
    : "A number, or a list such as [1,2,3], which repeats. [~1] is all different.";
  return (
    <div class="arguments">
      <h2>{isShader ? "Inputs" : "Arguments"}</h2>
      {fields.map(({ key, label, value, isParameter }) => (
        <label key={key}>
          <code>{label}</code>
          <input
            type="text"
            spellcheck={false}
            autocapitalize="off"
            value={value}
            placeholder={isParameter ? undefined : "as declared"}
            onInput={({ currentTarget }) =>
              runner.setArguments(withTyped(given, fields, key, currentTarget.value), key)
            }
          />
        </label>
      ))}
      <small>{fields.length === 0 ? "This function takes none." : hint}</small>
    </div>
  );
}
