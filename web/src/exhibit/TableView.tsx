// A table that the engine has filled in.
import type { ComponentChildren } from "preact";
import type { Table } from "../engine/protocol";
import { Prose } from "../ui/Prose";

interface Props {
  table: Table;
  /** They stand between the conclusion and the figures. */
  children?: ComponentChildren;
}

export function TableView({ table: { title, rows, note }, children }: Props) {
  const [headings = [], ...body] = rows;
  return (
    <>
      {note && (
        <p class="conclusion">
          <Prose text={note} />
        </p>
      )}
      {children}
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
          {body.map(([name = "", ...cells], row) => (
            <tr key={row}>
              <th scope="row">
                <Prose text={name} />
              </th>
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
