// Makes the live stepper behind each element. All of them share one engine.
import { render } from "preact";
import { type Channel, Engine } from "../engine/client";
import quizStyle from "../exercise/quiz.css?text";
import type { MakeStepper } from "./contract";
import { Embed } from "./Embed";
import style from "./embed.css?text";
import exhibitStyle from "./exhibits.css?text";
import { countsOf, Session } from "./session";
import { adopt } from "./sheets";

/** `playground` is where the link leads if the element does not say. */
export function steppersOn(startEngine: () => Channel, playground?: string): MakeStepper {
  const engine = new Engine(startEngine);
  return (announce) => {
    const session = new Session(engine, announce);
    return {
      get source() {
        return session.source.peek();
      },
      get step() {
        return countsOf(session.frame.peek()).step;
      },
      get stepCount() {
        return countsOf(session.frame.peek()).stepCount;
      },
      configure: (settings) =>
        session.configure({ ...settings, playground: settings.playground ?? playground }),
      goTo: (place) => session.goTo(place),
      next: session.next,
      previous: session.previous,
      show(holder) {
        const root = holder.getRootNode();
        for (const sheet of [style, exhibitStyle, quizStyle]) adopt(root, sheet);
        if (root instanceof ShadowRoot) render(<Embed session={session} root={root} />, holder);
        return () => {
          session.isPlaying.value = false;
          render(null, holder);
        };
      },
    };
  };
}
