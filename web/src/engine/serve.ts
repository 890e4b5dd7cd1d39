// Answers requests in order, once the engine has loaded.
import { call } from "loopscope-wasm";

export type FromWorker = { reply: string } | { progress: number } | { failure: string };

export async function serve(
  request: string,
  loaded: Promise<unknown>,
  send: (message: FromWorker) => void,
): Promise<void> {
  try {
    await loaded;
    send({ reply: call(request, (progress) => send({ progress })) });
  } catch (failure) {
    send({ failure: String(failure) });
  }
}
