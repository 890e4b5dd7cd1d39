// Requests and replies of the JSON API, as typed values.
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
export class EngineError extends Error {
  constructor(readonly details: Api.ErrorDetails) {
    super(details.message);
  }
}

export const writeRequest = (request: Api.Request) => JSON.stringify({ api: 1, ...request });

export function readReply<R extends Api.Request>(text: string): Replies[R["op"]] {
  const reply: ({ ok: true } & Replies[R["op"]]) | ({ ok: false } & Api.ErrorReply) =
    JSON.parse(text);
  if (!reply.ok) throw new EngineError(reply.error);
  return reply;
}
