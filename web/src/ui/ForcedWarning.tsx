import type { TraceReply } from "../engine/protocol";

export function ForcedWarning({ trace }: { trace: TraceReply }) {
  const isKnownWrong = trace.results.some((result) => result.isKnownWrong);
  return (
    <>
      <strong>⚠ Forced:</strong>{" "}
      {isKnownWrong ? "the result reverses a dependence." : "the result may be wrong."}
    </>
  );
}
