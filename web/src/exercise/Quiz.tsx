import { useEffect, useRef, useState } from "preact/hooks";
import type { Choice, Question } from "../engine/protocol";
import { Prose, useName } from "../ui/Prose";
import type { Exercise } from "./exercise";

interface Props {
  questions: Question[];
  exercise: Exercise;
}

interface AskProps {
  question: Question;
  onward: string;
  onMarked(isRight: boolean): void;
  /** The student is through, or has given up. */
  onDone(): void;
}

/** A step's questions, one at a time. */
export function Quiz({ questions, exercise }: Props) {
  const [index, setIndex] = useState(0);
  const question = questions[index];
  if (!question) return null;
  const isLast = index === questions.length - 1;
  return (
    <Ask
      key={index}
      question={question}
      onward={isLast ? "Show the step" : "Next question"}
      onMarked={(isRight) => exercise.mark(question, index, isRight)}
      onDone={isLast ? () => exercise.reveal() : () => setIndex(index + 1)}
    />
  );
}

function Ask(props: AskProps) {
  const { prompt, choices, takesSeveral } = props.question;
  // A new picture of the same step brings the same choices as new objects.
  const [chosenTexts, setChosenTexts] = useState<string[]>([]);
  const chosen = choices.filter((option) => chosenTexts.includes(option.text));
  const [isMarked, setIsMarked] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    // An embed that the reader only scrolls past must not take the focus.
    const root = form.current?.getRootNode();
    if (root instanceof ShadowRoot && !root.activeElement) return;
    form.current?.querySelector("input")?.focus({ preventScroll: true });
  }, []);
  // The form is about to go, and would take the focus with it.
  const finish = () => {
    form.current?.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
    props.onDone();
  };

  const mistakes = choices.filter((option) => option.isRight !== chosen.includes(option));
  const toggle = (choice: Choice) => {
    const others = takesSeveral ? chosen.filter((other) => other !== choice) : [];
    setChosenTexts(
      (chosen.includes(choice) ? others : [...others, choice]).map((option) => option.text),
    );
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (isMarked) return finish();
    setIsMarked(true);
    props.onMarked(mistakes.length === 0);
  };
  // With one answer, the reason against the student's choice includes the reason for the right one.
  const explained = takesSeveral && mistakes.length > 0 ? mistakes : chosen;
  return (
    <form class="quiz" ref={form} onSubmit={submit} onKeyDown={keepKey}>
      <fieldset disabled={isMarked}>
        <legend>
          <b>Predict.</b> <Prose text={prompt} />
        </legend>
        {choices.map((choice) => (
          <label key={choice.text} class={isMarked ? markOf(choice, chosen) : undefined}>
            <input
              type={takesSeveral ? "checkbox" : "radio"}
              name="choice"
              checked={chosen.includes(choice)}
              onChange={() => toggle(choice)}
            />
            <ChoiceText text={choice.text} />
            {isMarked && choice.isRight && (
              <span role="img" aria-label="right answer">
                {" "}
                ✓
              </span>
            )}
          </label>
        ))}
      </fieldset>
      <p role="status">
        {isMarked && (
          <>
            <b class={mistakes.length === 0 ? "right" : "wrong"}>
              {mistakes.length === 0 ? "Right. " : "Not quite. "}
            </b>
            <Prose text={explained.map((option) => option.why).join(" ")} />
          </>
        )}
      </p>
      <div onClickCapture={ignoreSecondClick}>
        <button type="submit" class="primary" disabled={!takesSeveral && chosen.length === 0}>
          {isMarked ? props.onward : "Check"}
        </button>{" "}
        {!isMarked && (
          <button type="button" onClick={finish}>
            Skip
          </button>
        )}
      </div>
    </form>
  );
}

/** The first click has put another button under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/** The arrows choose here, and do not step. An Enter that is held down counts once. */
function keepKey(event: KeyboardEvent): void {
  event.stopPropagation();
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

function markOf(choice: Choice, chosen: Choice[]): string | undefined {
  if (choice.isRight) return "right";
  return chosen.includes(choice) ? "wrong" : undefined;
}

/** A name lights up in the graph when it is pointed at. It is no button, since a click must choose. */
function ChoiceText({ text }: { text: string }) {
  const code = text.slice(1, -1);
  const name = useName(code);
  return text.startsWith("`") ? <code data-name={name}>{code}</code> : <span>{text}</span>;
}
