import type * as Api from "./protocol.js";
/** The reply to each operation. */
export interface Replies {
    passes: Api.PassesReply;
    pipeline: Api.PipelineReply;
    functions: Api.FunctionsReply;
    loops: Api.LoopsReply;
    opt: Api.OptReply;
    run: Api.RunReply;
    costs: Api.CostsReply;
    deps: Api.DepsReply;
    check: Api.CheckReply;
    follow: Api.Followed;
    trace: Api.TraceReply;
    replay: Api.ReplayReply;
    blame: Api.BlameReply;
    diff: Api.DiffReply;
    mark: Api.MarkReply;
    step: Api.StepReply;
    questions: Api.QuestionsReply;
    code: Api.CodeReply;
    picture: Api.Picture;
    export: Api.ExportReply;
    assemble: Api.AssembleReply;
    disassemble: Api.DisassembleReply;
}
/** A reply with `"ok": false`. A refused transform is a result, and not one of these. */
export declare class EngineError extends Error {
    readonly details: Api.ErrorDetails;
    constructor(details: Api.ErrorDetails);
}
export declare const writeRequest: (request: Api.Request) => string;
export declare function readReply<R extends Api.Request>(text: string): Replies[R["op"]];
