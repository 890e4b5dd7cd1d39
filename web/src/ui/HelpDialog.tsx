import { Dialog } from "./Dialog";
import { KEYS } from "./input";

export function HelpDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="How to read this page" onClose={onClose}>
      <ul>
        <li>Control flows down. A loop is a shaded outline, and its back edge is dashed.</li>
        <li>
          A copy has its own colour, and a suffix such as <code>.peel1</code> or <code>_peel1</code>{" "}
          on its names.
        </li>
        <li>
          What a step changed is bold on yellow, or a thick orange edge. What it removed is struck
          out or dotted. A line that it moved is left behind in italics.
        </li>
        <li>
          Where room is short, a block marked … leaves out lines that the step does not concern, and
          a dashed box stands for a whole copy or loop. Click either to open it.
        </li>
        <li>
          Point at a name to light its definition and uses. Its original and copies are underlined.
        </li>
        <li>
          In a shader, a badge marks each merge block, where a loop or a branch ends, and each
          loop’s continue target.
        </li>
        <li>Blue lines marked ↻ tell how a loop counts. They are not part of the program.</li>
        <li>
          Point at a line of C to light its instructions, or at an instruction to light its line.
        </li>
        <li>
          Click a loop’s outline, or the ↻ beside its line of C, to see what applies to it, or to
          collapse it.
        </li>
        <li>
          In “Clone by hand”, Tab moves among the blocks and edges, and Space or Enter picks one.
        </li>
        <li>
          To try your own loop, paste or drop a C function, or what{" "}
          <code>clang -S -emit-llvm -O1 -fno-discard-value-names</code> writes, or drop the{" "}
          <code>.spv</code> file from <code>glslangValidator -V</code>.
        </li>
      </ul>
      <table>
        <tbody>
          {KEYS.map(([keys, meaning]) => (
            <tr key={keys}>
              <th scope="row">
                <kbd>{keys}</kbd>
              </th>
              <td>{meaning}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}
