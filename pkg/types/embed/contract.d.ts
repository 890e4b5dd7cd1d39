import type { ErrorDetails } from "../engine/protocol.js";
import type { Settings } from "./settings.js";
/** The `detail` of each event that the element sends. They bubble. */
export interface LoopScopeEvents {
    "loopscope-step": {
        step: number;
        stepCount: number;
        phase: string;
        title: string;
    };
    "loopscope-error": ErrorDetails;
    "loopscope-edit": {
        source: string;
    };
    "loopscope-answer": {
        prompt: string;
        isRight: boolean;
    };
}
export type Announce = <K extends keyof LoopScopeEvents>(type: K, detail: LoopScopeEvents[K]) => void;
export interface LiveStepper {
    readonly source: string | undefined;
    readonly step: number;
    readonly stepCount: number;
    configure(settings: Settings): void;
    /** `step` is as markup stores it. A script gives the `number` that is on show. */
    goTo(place: {
        step?: string;
        number?: number;
        part?: number;
    }): void;
    next(): void;
    previous(): void;
    /** Draws into `holder` until the function that it returns is called. */
    show(holder: HTMLElement): () => void;
}
export type MakeStepper = (announce: Announce) => LiveStepper;
