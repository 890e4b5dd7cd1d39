import type { ErrorDetails } from "../engine/protocol";
import { Prose } from "./Prose";

/** `isInText` says that the error's position, if it has one, is in the text on show. */
export function ErrorText({ error, isInText }: { error: ErrorDetails; isInText: boolean }) {
  return (
    <span>
      {isInText && error.line !== undefined && `Line ${error.line}, column ${error.column}: `}
      <Prose text={error.message} />
    </span>
  );
}
