// A table that the engine has filled in.
import type { Table } from "../engine/protocol";
import { Prose } from "../ui/Prose";

export function TableView({ table: { title, rows, note } }: { table: Table }) {
  const [headings = [], ...body] = rows;
  return (
    <>
      {note && (
        <p class="conclusion">
          <Prose text={note} />
        </p>
      )}
      <table class="filled">
        {title && (
          <caption>
            <Prose text={title} />
          </caption>
        )}
        <thead>
          <tr>
            {headings.map((heading) =>
              heading ? (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ) : (
                <td key="corner" />
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {body.map(([name = "", ...cells]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {cells.map((cell, index) => (
                <td key={index}>
                  <Prose text={cell} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
