import type { LoopScopeEvents, MakeStepper } from "./contract.js";
import { FLAG_ATTRIBUTES, TEXT_ATTRIBUTES } from "./settings.js";
export interface LoopScopeElement extends HTMLElement, Record<(typeof TEXT_ATTRIBUTES)[number], string>, Record<(typeof FLAG_ATTRIBUTES)[number], boolean> {
    /** The program, with the reader's edits. Setting it overrides `src` and the inline text. */
    source: string;
    /** Counted from 1, and 0 until a step is on show. It also takes `"last"`, a phase or a step's name. */
    get step(): number;
    set step(step: number | string);
    readonly stepCount: number;
    next(): void;
    previous(): void;
}
type Events = {
    [K in keyof LoopScopeEvents]: CustomEvent<LoopScopeEvents[K]>;
};
declare global {
    interface HTMLElementTagNameMap {
        "loop-scope": LoopScopeElement;
    }
    interface GlobalEventHandlersEventMap extends Events {
    }
}
/** Does nothing on a server, or if another copy of the script came first. */
export declare function defineElement(setUp: () => MakeStepper): void;
export {};
