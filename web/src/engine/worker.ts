// Runs the engine off the page's thread, so that long work can be cancelled.
import init, { call } from "loopscope-wasm";

export type FromWorker = { reply: string } | { progress: number } | { failure: string };

let ready: Promise<unknown> | undefined;
const send = (message: FromWorker) => postMessage(message);

addEventListener("message", async ({ data }: MessageEvent<string>) => {
  try {
    ready ??= init();
    await ready;
    send({ reply: call(data, (progress) => send({ progress })) });
  } catch (failure) {
    send({ failure: String(failure) });
  }
});
