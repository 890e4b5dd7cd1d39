// What an embed loads when a step has a table, a forest or an iteration space.
import { ExhibitPane } from "../exhibit/ExhibitPane";
import type { Frame } from "../state/frame";
import style from "./exhibits.css?text";
import type { Session } from "./session";
import { adopt } from "./sheets";

export function Exhibits({
  session,
  frame,
  root,
}: {
  session: Session;
  frame: Frame;
  root: ShadowRoot;
}) {
  adopt(root, style);
  return (
    <ExhibitPane frame={frame} onRerun={(passes, landing) => session.rerun(passes, landing)} />
  );
}
