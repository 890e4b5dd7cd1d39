import { useEffect, useState } from "preact/hooks";
import { detailsOf } from "../engine/client";

/** Both are missing until the engine has answered. */
interface Answer<T> {
  value?: T;
  error?: string;
}

/** Asks again whenever one of `inputs` changes, and never returns the answer to an older question. */
export function useAnswer<T>(
  ask: () => Promise<T> | undefined,
  inputs: unknown[],
  onUnwanted?: () => void,
): Answer<T> {
  const [last, setLast] = useState<{ inputs: unknown[]; answer: Answer<T> }>();
  useEffect(() => {
    let isCurrent = true;
    const asked = ask();
    asked
      ?.then(
        (value) => ({ value }),
        (error) => ({ error: detailsOf(error).message }),
      )
      .then((answer) => isCurrent && setLast({ inputs, answer }));
    return () => {
      isCurrent = false;
      if (asked) onUnwanted?.();
    };
  }, inputs);
  return last?.inputs.every((input, index) => input === inputs[index]) ? last.answer : {};
}
