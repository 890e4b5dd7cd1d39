// What an embed loads when a step has a table, a forest or an iteration space.
import type { Theme } from "../engine/protocol";
import { ExhibitPane } from "../exhibit/ExhibitPane";
import type { Frame } from "../state/frame";
import style from "./exhibits.css?text";
import type { Session } from "./session";
import { adopt } from "./sheets";

interface Props {
  session: Session;
  frame: Frame;
  theme: Theme;
  root: ShadowRoot;
}

export function Exhibits({ session, frame, theme, root }: Props) {
  adopt(root, style);
  return (
    <ExhibitPane
      frame={frame}
      theme={theme}
      onRerun={(passes, landing) => session.choose(passes, landing)}
    />
  );
}
