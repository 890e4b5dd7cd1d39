import type { Engine } from "../engine/client";
import type { Detail, JobRequest, Picture } from "../engine/protocol";
import type { Size } from "../stage/space";

/** The function as a job leaves it, with no change marked. */
export async function resultPicture(
  engine: Engine,
  job: JobRequest,
  detail: Detail,
  room?: Size,
): Promise<Picture> {
  const { trace, steps } = await engine.call({ op: "trace", ...job });
  const step = steps.length > 0 ? steps.length - 1 : undefined;
  return engine.call({ op: "picture", trace, step, plain: true, detail, room });
}
