// A field for each of a function's arguments, or of a shader's inputs.
import type { Execution } from "./execution";
import type { Runner } from "./runner";

export function Arguments({ runner, execution }: { runner: Runner; execution: Execution }) {
  const { parameters, arguments: examples } = execution.before.run;
  const words = runner.options.value.arguments ?? examples;
  const isShader = execution.language === "spirv";
  const hint = isShader
    ? "A number, or a list such as [1,2,3] for a vector or a buffer."
    : "A number, or for a pointer a list such as [1,2,3], which repeats.";
  return (
    <div class="arguments">
      <h2>{isShader ? "Inputs" : "Arguments"}</h2>
      {words.map((word, index) => {
        // The words after the parameters' say what they set: `@n=5`.
        const prefix = index < parameters.length ? "" : word.slice(0, word.indexOf("=") + 1);
        const name = prefix.slice(isShader && prefix.startsWith("@") ? 1 : 0, -1);
        return (
          <label key={index}>
            <code>{parameters[index] ?? (name || "also")}</code>
            <input
              type="text"
              spellcheck={false}
              autocapitalize="off"
              value={word.slice(prefix.length)}
              onInput={(event) =>
                runner.change({ arguments: words.with(index, prefix + event.currentTarget.value) })
              }
            />
          </label>
        );
      })}
      <small>{words.length === 0 ? "This function takes none." : hint}</small>
    </div>
  );
}
