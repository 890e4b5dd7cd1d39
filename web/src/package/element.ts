// The types of the npm package's `element` entry.
export type { LoopScopeEvents } from "../embed/contract.js";
export type { LoopScopeElement } from "../embed/element.js";
