// What the colours of the picture on show mean.
import type { Picture, Theme } from "../engine/protocol";

export function Key({ picture, theme }: { picture: Picture | undefined; theme: Theme }) {
  return (
    <ul class="key" aria-label="Key">
      {picture?.key.map(({ swatch, meaning }) => (
        <li key={meaning}>
          <svg
            class="cfg"
            data-theme={theme}
            viewBox="0 0 22 14"
            aria-hidden="true"
            dangerouslySetInnerHTML={{ __html: swatch }}
          />
          {meaning}
        </li>
      ))}
    </ul>
  );
}
