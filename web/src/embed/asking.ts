// What an embed loads for an exercise.
import { Quiz } from "../exercise/Quiz";
import style from "../exercise/quiz.css?text";
import { Score } from "../exercise/Score";
import { adopt } from "./sheets";

export function styledIn(root: ShadowRoot) {
  adopt(root, style);
  return { Quiz, Score };
}
