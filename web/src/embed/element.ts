// The <loop-scope> element: its attributes and properties, and when it comes to life.
import type { Announce, LiveStepper, LoopScopeEvents, MakeStepper } from "./contract.js";
import {
  FLAG_ATTRIBUTES,
  inlineSource,
  isFlagSet,
  readSettings,
  TEXT_ATTRIBUTES,
} from "./settings.js";
import { adopt } from "./sheets.js";
import shellStyle from "./shell.css?text";

export interface LoopScopeElement
  extends HTMLElement,
    Record<(typeof TEXT_ATTRIBUTES)[number], string>,
    Record<(typeof FLAG_ATTRIBUTES)[number], boolean> {
  /** The program, with the reader's edits. Setting it overrides `src` and the inline text. */
  source: string;
  /** Counted from 1, and 0 until a step is on show. It also takes `"last"`, a phase or a step's name. */
  get step(): number;
  set step(step: number | string);
  readonly stepCount: number;
  next(): void;
  previous(): void;
}

type Events = { [K in keyof LoopScopeEvents]: CustomEvent<LoopScopeEvents[K]> };

declare global {
  interface HTMLElementTagNameMap {
    "loop-scope": LoopScopeElement;
  }
  interface GlobalEventHandlersEventMap extends Events {}
}

/** Does nothing on a server, or if another copy of the script came first. */
export function defineElement(setUp: () => MakeStepper): void {
  if (typeof customElements === "undefined" || customElements.get("loop-scope")) return;
  const element = elementClass(setUp);
  reflect(element.prototype);
  customElements.define("loop-scope", element);
}

function reflect(prototype: HTMLElement): void {
  for (const name of TEXT_ATTRIBUTES)
    Object.defineProperty(prototype, name, {
      get() {
        return this.getAttribute(name) ?? "";
      },
      set(value) {
        // An empty `playground` means no link, and a missing one the default.
        if (value || (value === "" && name === "playground")) this.setAttribute(name, value);
        else this.removeAttribute(name);
      },
    });
  for (const name of FLAG_ATTRIBUTES)
    Object.defineProperty(prototype, name, {
      get() {
        return isFlagSet(this, name);
      },
      set(value) {
        if (value) this.setAttribute(name, "");
        else this.removeAttribute(name);
      },
    });
}

const parsed = () =>
  document.readyState === "loading" &&
  new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));

function elementClass(setUp: () => MakeStepper) {
  const makeStepper = setUp();
  const waiting = new Set<LoopScope>();
  const lookout = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      if (isIntersecting && target instanceof LoopScope) LoopScope.wake(target);
  });

  class LoopScope extends HTMLElement {
    static observedAttributes = [
      ...TEXT_ATTRIBUTES,
      ...FLAG_ATTRIBUTES,
      "before",
      "step",
      "step-part",
    ];
    readonly #holder = document.createElement("div");
    readonly #note = document.createElement("p");
    #assignedSource: string | undefined;
    #assignedStep: string | undefined;
    #stepper: LiveStepper | undefined;
    #hide: (() => void) | undefined;

    constructor() {
      super();
      const root = this.attachShadow({ mode: "open" });
      adopt(root, shellStyle);
      root.append(this.#holder, this.#note, document.createElement("slot"));
      // Documentation sites turn pages and open searches on single keys.
      for (const type of ["keydown", "keyup", "keypress"])
        root.addEventListener(type, (event) => event.stopPropagation());
      new MutationObserver(() => this.#configure()).observe(this, {
        childList: true,
        characterData: true,
        subtree: true,
      });
    }

    static wake(element: LoopScope): void {
      if (!waiting.delete(element)) return;
      lookout.unobserve(element);
      element.#start().catch((error) => {
        const message = `Loopscope could not be loaded: ${error}`;
        element.#note.textContent = message;
        element.#announce("loopscope-error", { code: "engine-failure", message });
      });
    }

    connectedCallback(): void {
      // A property that was set before the element was defined hides the accessor.
      for (const name of [...TEXT_ATTRIBUTES, ...FLAG_ATTRIBUTES, "step", "source"]) {
        if (!Object.hasOwn(this, name)) continue;
        const value = Reflect.get(this, name);
        Reflect.deleteProperty(this, name);
        // Client-side routers write `node.src = node.src`, which must not clear the attribute.
        if (value !== undefined) Reflect.set(this, name, value);
      }
      waiting.add(this);
      if (this.#stepper) LoopScope.wake(this);
      else lookout.observe(this);
    }

    disconnectedCallback(): void {
      waiting.delete(this);
      lookout.unobserve(this);
      this.#hide?.();
      this.#hide = undefined;
    }

    attributeChangedCallback(name: string): void {
      if (name === "src") this.#assignedSource = undefined;
      if (name === "step" || name === "step-part") this.#goToStep();
      else this.#configure();
    }

    get source(): string {
      return this.#stepper?.source ?? this.#assignedSource ?? inlineSource(this);
    }

    set source(source: string) {
      this.#assignedSource = String(source);
      this.#configure();
    }

    get step(): number {
      return this.#stepper?.step ?? 0;
    }

    set step(step: number | string) {
      this.#assignedStep = String(step);
      this.removeAttribute("step-part");
      this.setAttribute("step", String(step));
    }

    get stepCount(): number {
      return this.#stepper?.stepCount ?? 0;
    }

    next(): void {
      this.#stepper?.next();
    }

    previous(): void {
      this.#stepper?.previous();
    }

    #goToStep(): void {
      const [step, part] = ["step", "step-part"].map(
        (name) => this.getAttribute(name) || undefined,
      );
      const isOnShow = step === this.#assignedStep && /^\d+$/.test(step ?? "");
      const place = isOnShow ? { number: Number(step) } : { step };
      this.#stepper?.goTo({ ...place, part: part === undefined ? undefined : Number(part) - 1 });
    }

    #configure(): void {
      this.#stepper?.configure(readSettings(this, this.#assignedSource));
    }

    #announce: Announce = (type, detail) => {
      if (type === "loopscope-edit" && "source" in detail) this.#assignedSource = detail.source;
      this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
      // Printing cannot wait for the engine, so those that have no picture to print start now.
      for (const other of waiting) if (!other.querySelector("img, svg")) LoopScope.wake(other);
    };

    async #start(): Promise<void> {
      await parsed();
      if (!this.isConnected || this.#hide) return;
      if (!this.#stepper) {
        this.#stepper = makeStepper(this.#announce);
        this.#goToStep();
        this.#configure();
      }
      this.#note.textContent = "";
      this.#hide = this.#stepper.show(this.#holder);
    }
  }
  return LoopScope;
}
