// A step's table, forest or iteration space, if it has one.
import type { Theme } from "../engine/protocol";
import { ExhibitPane } from "../exhibit/ExhibitPane";
import type { Frame } from "../state/frame";
import type { Session } from "./session";

interface Props {
  session: Session;
  frame: Frame;
  theme: Theme;
}

export function Exhibits({ session, frame, theme }: Props) {
  return (
    <ExhibitPane
      frame={frame}
      theme={theme}
      onRerun={(passes, landing) => session.choose(passes, landing)}
    />
  );
}
