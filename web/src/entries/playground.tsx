import { render } from "preact";
import { Engine } from "../engine/client";
import { sharedWasm } from "../engine/fetch-wasm";
import { launch } from "../engine/launch";
import { openFromAddress, trackInAddress } from "../state/address";
import { keepRecentPrograms } from "../state/recent";
import { Scout } from "../state/scout";
import { Store } from "../state/store";
import { Playground } from "../ui/Playground";
import "../../../src/view/graph.css";
import "../style/colours.css";
import "../style/base.css";
import "../style/dialogs.css";
import "../style/layout.css";
import "../style/source.css";
import "../style/reading.css";
import "../style/header.css";
import "../style/stage.css";
import "../style/graphs.css";
import "../style/telling.css";
import "../style/stepper.css";
import "../style/timeline.css";
import "../style/panels.css";
import "../style/exhibit.css";
import "../style/run.css";
import "../style/choosing.css";
import "../style/cloner.css";
import "../exercise/quiz.css";
import "../code/code.css";
import "../replay/replay.css";
import "../task/task.css";
import "../style/presenting.css";
import "../style/phone.css";

const wasm = sharedWasm(new URL("loopscope_bg.wasm", import.meta.url));
const worker = new URL("worker.js", import.meta.url).href;
const newEngine = () => new Engine(() => launch(worker, wasm()));
const store = new Store(newEngine(), new Scout(newEngine()), newEngine(), newEngine(), newEngine());
await openFromAddress(store);
trackInAddress(store);
keepRecentPrograms(store);

const root = document.getElementById("playground");
if (root) {
  root.replaceChildren();
  render(<Playground store={store} />, root);
}
