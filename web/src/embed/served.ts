// All that an element on a served page loads once it is in sight.
import { type EngineFiles, launch } from "./launch";
import { steppersOn } from "./stepper";

export const servedSteppers = (files: EngineFiles, playground: string | undefined) =>
  steppersOn(() => launch(files), playground);
