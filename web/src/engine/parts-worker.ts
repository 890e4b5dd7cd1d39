// The worker of embeds. Its first message says where the engine's parts are.
import { initInParts } from "./parts";
import { serve } from "./serve";

let loaded: Promise<void>;
addEventListener("message", ({ data }: MessageEvent<string | Record<string, string>>) => {
  if (typeof data === "string") serve(data, loaded, (message) => postMessage(message));
  else loaded = initInParts(data);
});
// Tells the page that it was allowed to start a worker.
postMessage("started");
