// The worker of embeds. Its first message says where the engine's parts are.
import { initInParts } from "./parts";
import { type Serve, server } from "./serve";

let serve: Serve;
addEventListener("message", ({ data }: MessageEvent<string | Record<string, string>>) => {
  if (typeof data === "string") serve(data);
  else serve = server(initInParts(data), (message) => postMessage(message));
});
// Tells the page that it was allowed to start a worker.
postMessage("started");
