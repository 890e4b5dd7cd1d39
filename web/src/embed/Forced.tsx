// When a pass is forced: the warning, and the check's verdict on the result.
import { FinishedVerdict } from "../run/Verdict";
import type { Frame } from "../state/frame";
import { ForcedWarning } from "../ui/ForcedWarning";
import type { Session } from "./session";

export function Forced({ session, frame }: { session: Session; frame: Frame }) {
  return (
    <div class="forced" role="status">
      <p>
        <ForcedWarning trace={frame.analysis.trace} />
      </p>
      {!frame.questions && <FinishedVerdict engine={session.engine} frame={frame} />}
    </div>
  );
}
