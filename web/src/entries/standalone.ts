// The script of a single-file stepper. Its page holds the engine, since `file://` allows no fetch.
import { defineElement } from "../embed/element";
import { fillWindow } from "../embed/fill-window";
import { steppersOn } from "../embed/stepper";
import { startInPage } from "../engine/in-page";

async function engineBytes(): Promise<BufferSource> {
  const base64 = document.getElementById("loopscope_bg.wasm")?.textContent ?? "";
  return (await fetch(`data:application/wasm;base64,${base64}`)).arrayBuffer();
}

defineElement(() => steppersOn(() => startInPage(engineBytes())));
fillWindow();
