export type { LoopScopeEvents } from "../embed/contract.js";
export type { LoopScopeElement } from "../embed/element.js";
