// Answers requests in order, once the engine has loaded.
import { call } from "loopscope-wasm";

export type FromWorker = { reply: string } | { progress: number } | { failure: string };

export type Serve = (request: string) => Promise<void>;

export function server(loaded: Promise<unknown>, send: (message: FromWorker) => void): Serve {
  // A failure to load is the answer to each request, and no error until there is one.
  loaded.catch(() => {});
  return async (request) => {
    try {
      await loaded;
      send({ reply: call(request, (progress) => send({ progress })) });
    } catch (failure) {
      send({ failure: String(failure) });
    }
  };
}
