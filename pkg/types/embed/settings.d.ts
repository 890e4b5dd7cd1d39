export declare const TEXT_ATTRIBUTES: readonly ["src", "pipeline", "function", "loop", "dump", "goal", "arguments", "theme", "detail", "playground"];
export declare const FLAG_ATTRIBUTES: readonly ["editable", "exercise", "result"];
export type Settings = Partial<Record<(typeof TEXT_ATTRIBUTES)[number], string>> & Record<(typeof FLAG_ATTRIBUTES)[number], boolean> & {
    /** The version of the markup. */
    v: string;
    /** It is no property, since every element has a method of that name. */
    before?: string;
    /** Missing if it is to be fetched from `src`. */
    source?: string;
};
export declare function readSettings(element: Element, assignedSource: string | undefined): Settings;
/** Some frameworks write `editable="false"`. */
export declare const isFlagSet: (element: Element, name: string) => boolean;
export declare function inlineSource(element: Element): string;
