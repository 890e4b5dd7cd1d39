export type ArgumentValue = true | number | string | Array<string> | Array<[string, string]>;
/**
 * The order in which one array's cells are touched, before the transform and after.
 */
export type ArrayLocality = {
    name: string;
    before: Walk;
    after: Walk;
};
export type ArrayRow = {
    name: string;
    /**
     * The rest of each cell's name, what it held at the start, and what it holds at the end.
     */
    cells: Array<[string, string, string]>;
};
export type Arrow = {
    /**
     * Places in `cells`.
     */
    from: number;
    to: number;
    kind: string;
    isReversed: boolean;
};
export type AssembleReply = {
    binary: string;
};
/**
 * Iteration k is labelled `first + k·step`, unless it has a name.
 */
export type Axis = {
    /**
     * "values of `i`", or "iterations of `for.cond`" if no counter starts from a constant.
     */
    meaning: string;
    first: number;
    step: number;
    names: Array<string>;
};
export type BlameReply = {
    verdict: Verdict;
    summary: string;
    /**
     * For a difference: the number of the first dump that shows it, its pass, and arguments for `run`.
     */
    dump: number | null;
    pass: string | null;
    arguments: Array<string> | null;
};
export type BlockOrigin = {
    name: string;
    /**
     * The block that it is or was copied from. Null if it is new, or if that is in doubt.
     */
    origin: string | null;
};
export type BreachInfo = {
    message: string;
    place: PlaceInfo | null;
};
export type CacheShape = {
    bytes: number;
    ways: number;
    /**
     * In bytes.
     */
    line: number;
};
export type CandidateRow = {
    /**
     * Between backticks.
     */
    condition: string;
    /**
     * The value for `unswitch<on=…>` that would choose it, if any would.
     */
    on: string | null;
    block: string;
    form: string;
    isTrivial: boolean;
    growth: number;
    multiplier: number;
    isChosen: boolean;
    isBarred: boolean;
    /**
     * A clause on why it is barred, or else on why it is or is not trivial.
     */
    why: string;
};
export type Cell = {
    row: number;
    stage: Stage;
    /**
     * 0 outside `sub`.
     */
    column: number;
    isRemainder: boolean;
    /**
     * The row and the column of its tile, if the new order has tiles.
     */
    tile: [number, number] | null;
    /**
     * Its place in the new order.
     */
    turn: number;
};
export type CellAccess = {
    cell: string;
    /**
     * Null for a read.
     */
    written: string | null;
};
export type Chapter = "lower" | "prepare" | "clone" | "own";
export type CheckInfo = {
    condition: string;
    holds: boolean;
    /**
     * Why it holds, where that is worth saying.
     */
    detail: string | null;
    reason: Reason | null;
};
export type CheckReply = {
    verdict: Verdict;
    summary: string;
    functions: Array<FunctionCheck>;
};
export type CheckRequest = {
    before: string;
    after: string;
    /**
     * Which dump to read, if `before` is a compiler's log.
     */
    dump?: number;
    function?: string;
    seed?: number;
    /**
     * How many to try, per function.
     */
    inputs?: number;
    /**
     * Try only these, as `run` takes them.
     */
    arguments?: Array<string>;
    /**
     * How many instructions one run may execute.
     */
    steps?: number;
    /**
     * How many MiB it may use.
     */
    memory?: number;
};
export type Choice = {
    text: string;
    isRight: boolean;
    why: string;
};
export type CodeLine = {
    /**
     * How many levels it is indented.
     */
    depth: number;
    spans: Array<Span>;
    isChanged: boolean;
    /**
     * Which of the pictures' colours for copies it has, from 1.
     */
    copy: number | null;
    /**
     * The block that does what it says, and the line of the source that it comes from.
     */
    block: string | null;
    line: number | null;
};
export type CodeReply = {
    lines: Array<CodeLine>;
    /**
     * If not, the IR is broken at this step, and the lines are those of the last step at which it was whole.
     */
    isCurrent: boolean;
};
export type CopyMap = {
    tag: string;
    blocks: Array<MapEntry>;
    values: Array<MapEntry>;
};
export type CostsReply = {
    table: Table;
    cache: CacheShape;
    /**
     * The arrays whose cells the transform has given another order.
     */
    locality: Array<ArrayLocality>;
};
/**
 * What the job's pipeline earns, once `payoff` has run with it and without it.
 */
export type CostsRequest = {
    /**
     * Left out, some are chosen on which the loops go round.
     */
    arguments?: Array<string>;
    /**
     * Left out, one is chosen that shows the effect.
     */
    cache?: CacheShape;
    source: string;
    pipeline?: string;
    function?: string;
    loop?: string;
    /**
     * Which dump of a compiler's log to read, counted from 1. By default the last.
     */
    dump?: number;
};
export type Counterexample = {
    /**
     * As `run` takes them.
     */
    arguments: Array<string>;
    difference: string;
};
/**
 * Instructions executed, in all calls. Phis, merges and debug records cost nothing, and are left out.
 */
export type Counts = {
    instructions: number;
    /**
     * Conditional branches and switches.
     */
    branches: number;
    loads: number;
    stores: number;
    /**
     * Only if a cache was given.
     */
    misses?: number;
};
/**
 * The blocks that the inputs which showed no difference went through.
 */
export type Coverage = {
    covered: number;
    missed: Array<string>;
};
export type Coverages = {
    before: Coverage;
    after: Coverage;
};
export type CycleInfo = {
    blocks: Array<string>;
    entries: Array<string>;
};
export type DependenceRow = {
    /**
     * The access that comes first, and the one that comes second. Names stand between backticks.
     */
    source: string;
    sink: string;
    kind: string;
    /**
     * For each loop around both: the distance if it is constant, or else `<`, `≤`, `>`, `≥` or `*`.
     */
    vector: Array<string>;
    /**
     * It is only not ruled out.
     */
    isAssumed: boolean;
    isHarmful: boolean;
};
export type DepsReply = {
    functions: Array<FunctionDependences>;
};
/**
 * How much of each block is shown.
 */
export type Detail = "auto" | "statements" | "full" | "compact" | "names";
export type Dialect = "llvm" | "spirv" | "c";
export type DiffLine = {
    change: LineChange;
    spans: Array<Span>;
};
export type DiffReply = {
    functions: Array<FunctionDiff>;
    /**
     * The check's.
     */
    verdict: Verdict;
    summary: string;
};
export type DiffRequest = {
    before: string;
    after: string;
    function?: string;
};
export type DisassembleReply = {
    source: string;
};
export type DominatorNode = {
    name: string;
    /**
     * 1 at the top.
     */
    depth: number;
    /**
     * Null if frontiers are not shown.
     */
    frontier: Array<string> | null;
};
export type DominatorTree = {
    /**
     * In preorder.
     */
    nodes: Array<DominatorNode>;
    /**
     * While variables are renamed: each one's name, and its stack from the bottom up.
     */
    stacks: Array<[string, Array<string>]>;
};
export type EditInfo = {
    kind: string;
    /**
     * The block or instruction as it is after the edit, or was before its removal.
     */
    text: string;
};
/**
 * A language to write the result in.
 */
export type Emit = "c" | "llvm";
export type ErrorDetails = {
    code: string;
    message: string;
    /**
     * Lines and columns count from 1, in characters. Only errors in a text have them.
     */
    line?: number;
    column?: number;
    /**
     * How many characters are at fault.
     */
    length?: number;
    /**
     * Which text is at fault, if not the one source.
     */
    side?: Side;
};
export type ErrorReply = {
    error: ErrorDetails;
};
export type Exhibit = {
    "kind": "candidates";
    budget: number;
    rows: Array<CandidateRow>;
} | {
    "kind": "forests";
    before: Array<TreeNode>;
    after: Array<TreeNode>;
} | ({
    "kind": "iterations";
} & Space) | ({
    "kind": "statements";
} & StatementGraph) | ({
    "kind": "tree";
} & DominatorTree) | ({
    "kind": "table";
} & Table) | {
    "kind": "costs";
};
export type ExportReply = {
    text: string;
};
export type ExportRequest = {
    format: Format;
    theme?: Theme;
    /**
     * For a `figure`: if the step has questions, show those and not their answers.
     */
    exercise?: boolean;
    trace: string;
    /**
     * Left out, the input is drawn.
     */
    step?: number;
    part?: number;
    /**
     * Show the state alone, without marking what the step changed.
     */
    plain?: boolean;
    /**
     * Draw the input, with the focus on the loop that `step` transforms.
     */
    input?: boolean;
    detail?: Detail;
    /**
     * The headers of loops to draw as one box.
     */
    collapsed?: Array<string>;
    /**
     * The width and the height to fit the picture to. Its text is 12 high.
     */
    room?: [number, number];
    /**
     * Blocks to show whole, however little room there is.
     */
    opened?: Array<string>;
    /**
     * If false, loops go without their counters and trip counts.
     */
    facts?: boolean;
};
/**
 * What became of a function and of some of its names, when its source was edited.
 */
export type FollowRequest = {
    before: string;
    after: string;
    /**
     * Which dump to read, in a text that is a compiler's log and has that many.
     */
    dump?: number;
    function?: string;
    /**
     * Of blocks and values, or of the copies that passes make of them.
     */
    names: Array<string>;
};
export type Followed = {
    /**
     * What the function is called now. Null if it is gone.
     */
    function: string | null;
    /**
     * The new text is another program altogether. Loops are then carried over to its first function with any.
     */
    isReplaced: boolean;
    /**
     * For each name that was asked about, what it is now, or null if that is gone.
     */
    names: Array<string | null>;
};
export type FormInfo = {
    /**
     * With capitals for what is to be filled in: `peel<count=N;last>`.
     */
    spelling: string;
    summary: string;
    /**
     * It must be told which blocks or which value.
     */
    needsNames: boolean;
    parameters: Array<ParameterInfo>;
};
export type Format = "svg" | "dot" | "figure" | "c" | "slide" | "exhibit" | "input";
export type FunctionCheck = {
    name: string;
    verdict: Verdict;
    summary: string;
    /**
     * Distinct inputs, and those of them that counted.
     */
    tried: number;
    compared: number;
    coverage: Coverages;
    counterexample: Counterexample | null;
};
export type FunctionDependences = {
    name: string;
    /**
     * The nests that are past a limit, of which the other lists say nothing.
     */
    skipped: Array<SkippedNest>;
    dependences: Array<SurveyedDependence>;
    /**
     * Each before those in it.
     */
    loops: Array<SurveyedLoop>;
    accesses: Array<SurveyedAccess>;
};
export type FunctionDiff = {
    name: string;
    /**
     * Those of the later version.
     */
    blocks: Array<BlockOrigin>;
    /**
     * Null if the function is the same in both.
     */
    explanation: string | null;
};
export type FunctionInfo = {
    name: string;
    /**
     * Its name as its author wrote it, if that was mangled.
     */
    demangled: string | null;
    /**
     * The file that its debug information names. `lines` are then lines of that.
     */
    file: string | null;
    /**
     * Outer loops come before the loops in them.
     */
    loops: Array<TreeNode>;
    /**
     * The line of the source on which each of them starts.
     */
    lines: Array<number | null>;
};
export type FunctionSurvey = {
    name: string;
    /**
     * Outer loops come before the loops in them.
     */
    loops: Array<LoopSurvey>;
    irreducible: Array<CycleInfo>;
};
export type FunctionsReply = {
    language: Dialect;
    functions: Array<FunctionInfo>;
    repairs: Array<RepairInfo>;
    /**
     * For C that needed repairs: the program with them made, which needs none.
     */
    mended: string | null;
    /**
     * Only if no pipeline was given.
     */
    pragmas: Array<PragmaInfo>;
    /**
     * The titles of the dumps, if the source is a compiler's log, and the one read, counted from 1.
     */
    dumps: Array<string>;
    dump: number | null;
};
export type InvariantInfo = {
    id: string;
    statement: string;
    holds: boolean;
    breaches: Array<BreachInfo>;
};
export type JobRequest = {
    source: string;
    pipeline?: string;
    function?: string;
    loop?: string;
    /**
     * Which dump of a compiler's log to read, counted from 1. By default the last.
     */
    dump?: number;
};
export type KeyEntry = {
    /**
     * One SVG element, 22 wide and 14 high.
     */
    swatch: string;
    meaning: string;
};
export type Limit = {
    measure: string;
    /**
     * The task's own program has so many, the answer may have so many, and it has so many.
     */
    original: number;
    most: number;
    count: number;
};
export type LineChange = "same" | "added" | "removed" | "skipped";
export type LiveValue = {
    name: string;
    value: string;
    /**
     * For a phi, the block whose input it took.
     */
    from: string | null;
    /**
     * It is a conversion or an address, which C does not name.
     */
    isImplicit: boolean;
};
export type LogRequest = {
    source: string;
    /**
     * By default, the first that has a loop.
     */
    function?: string;
};
export type LoggedFunction = {
    name: string;
    demangled: string | null;
    seemsToLoop: boolean;
};
export type LoopSurvey = {
    header: string;
    /**
     * The line of the source on which it starts.
     */
    line: number | null;
    parent: string | null;
    depth: number;
    blocks: Array<string>;
    latches: Array<string>;
    exits: Array<string>;
    induction: Summary;
    /**
     * Each form of each loop pass that needs no names, tried with its default count.
     */
    passes: Array<RunResult>;
    /**
     * The sets that make `clone` peel, unroll or version this loop.
     */
    presets: Array<Preset>;
};
export type LoopsReply = {
    functions: Array<FunctionSurvey>;
};
export type MapEntry = {
    original: string;
    copy: string;
    /**
     * The copy has been folded away since.
     */
    removed: boolean;
};
export type MarkReply = {
    /**
     * The task in a sentence.
     */
    statement: string;
    arguments: Array<string>;
    isPassed: boolean;
    /**
     * Why, in a sentence.
     */
    summary: string;
    limits: Array<Limit>;
};
export type MarkRequest = {
    task: Task;
    /**
     * By default, the task's own program.
     */
    answer?: string;
    /**
     * It runs on the answer first.
     */
    pipeline?: string;
};
export type NewOrder = {
    /**
     * "Jammed by 2"
     */
    title: string;
    /**
     * In words, for those who cannot see it.
     */
    description: string;
};
export type OptReply = {
    results: Array<RunResult>;
    output: string;
    repairs: Array<RepairInfo>;
};
export type OptRequest = {
    /**
     * After each loop, verify the whole function and audit the cached analyses.
     */
    verifyEach?: boolean;
    emit?: Emit;
    source: string;
    pipeline?: string;
    function?: string;
    loop?: string;
    /**
     * Which dump of a compiler's log to read, counted from 1. By default the last.
     */
    dump?: number;
};
export type Order = {
    title: string;
    /**
     * In words, for those who cannot see it.
     */
    description: string;
    size: [number, number];
    /**
     * One SVG element. Each cell has its number in `data-turn`.
     */
    svg: string;
};
export type ParameterInfo = {
    key: string;
    kind: "word" | "number" | "value" | "blocks" | "edges";
    /**
     * Of a number.
     */
    default: number | null;
};
export type PassInfo = {
    name: string;
    summary: string;
    defaultCount: number | null;
    /**
     * It visits a whole function, and takes no `loop`.
     */
    actsOnFunction: boolean;
    forms: Array<FormInfo>;
};
/**
 * One pass of a pipeline. Its names have no `%` and no quotes.
 */
export type PassUse = {
    /**
     * All of its text, if it has a fault.
     */
    name: string;
    /**
     * In the order of its form, with defaults filled in.
     */
    parameters: {
        [key in string]: ArgumentValue;
    };
    loop: string | null;
    /**
     * Why it is not understood.
     */
    fault: string | null;
};
export type PassesReply = {
    passes: Array<PassInfo>;
    /**
     * The pass that shows what the others have made possible.
     */
    payoff: string;
};
/**
 * One pass through one block.
 */
export type PathStep = {
    block: string;
    /**
     * The name of the block's original.
     */
    family: string;
    /**
     * The keys, in a picture of the same job, of the block and of the edge that led to it.
     */
    key: string;
    edge: string | null;
    values: Array<LiveValue>;
    /**
     * Empty unless the arrays were asked for.
     */
    accesses: Array<CellAccess>;
};
export type Picture = {
    /**
     * Boxes are `[x, y, width, height]`.
     */
    bounds: [number, number, number, number];
    /**
     * The transformed loop with its copies and neighbours, or everything.
     */
    focus: [number, number, number, number];
    /**
     * All that this step changes or names, if anything.
     */
    action: [number, number, number, number] | null;
    /**
     * A point to hold still when this picture replaces another, or stands beside one.
     */
    anchor: [number, number];
    /**
     * In painting order.
     */
    shapes: Array<Shape>;
    /**
     * For C: the words by which sentences name blocks and values, each with its name in the IR.
     */
    words: {
        [key in string]: string;
    };
    /**
     * What its colours mean.
     */
    key: Array<KeyEntry>;
    /**
     * The drawings of the step's exhibit: an iteration space in each order, or a graph of statements.
     */
    orders: Array<Order>;
};
export type PictureRequest = {
    trace: string;
    /**
     * Left out, the input is drawn.
     */
    step?: number;
    part?: number;
    /**
     * Show the state alone, without marking what the step changed.
     */
    plain?: boolean;
    /**
     * Draw the input, with the focus on the loop that `step` transforms.
     */
    input?: boolean;
    detail?: Detail;
    /**
     * The headers of loops to draw as one box.
     */
    collapsed?: Array<string>;
    /**
     * The width and the height to fit the picture to. Its text is 12 high.
     */
    room?: [number, number];
    /**
     * Blocks to show whole, however little room there is.
     */
    opened?: Array<string>;
    /**
     * If false, loops go without their counters and trip counts.
     */
    facts?: boolean;
};
export type PipelineReply = {
    passes: Array<PassUse>;
};
/**
 * A place in a picture.
 */
export type PlaceInfo = {
    block: string | null;
    /**
     * The `data-inst` of an instruction's line.
     */
    inst: string | null;
};
/**
 * A pragma that asks for a loop to be transformed.
 */
export type PragmaInfo = {
    line: number;
    function: string;
    /**
     * The one pass that does it, with its loop.
     */
    pipeline: string;
};
export type Preset = {
    name: string;
    blocks: Array<string>;
    /**
     * Each edge is its two ends.
     */
    incoming: Array<[string, string]>;
    original: Array<[string, string]>;
    copy: Array<[string, string]>;
};
export type Purpose = "works" | "opens" | "concludes" | "undoes";
/**
 * It can be answered from the picture before the step. Names stand between backticks.
 */
export type Question = {
    /**
     * `live-out`, `edge`, `phi`, `legality`, `dominators`, `frontier`, `trip-count` or `direction`.
     */
    kind: string;
    prompt: string;
    /**
     * Any number of the choices may be right, and not just one.
     */
    takesSeveral: boolean;
    choices: Array<Choice>;
};
export type QuestionsReply = {
    questions: Array<Question>;
};
export type Reason = {
    code: string;
    message: string;
    class: string;
    /**
     * What decides it.
     */
    places: Array<PlaceInfo>;
    /**
     * A pass that would remove the obstacle, if it ran first.
     */
    remedy: string | null;
};
export type Recurrence = {
    name: string;
    /**
     * What sentences call it: `%i`, or `i` in C.
     */
    word: string;
    start: string;
    /**
     * For a pointer, in bytes.
     */
    step: string;
};
/**
 * Something that was changed or assumed so that the source could be read.
 */
export type RepairInfo = {
    code: string;
    message: string;
    /**
     * The first that needed it.
     */
    line: number;
};
export type ReplayReply = {
    language: Dialect;
    /**
     * The one that is replayed, as it came.
     */
    function: FunctionInfo;
    /**
     * All that the log shows.
     */
    functions: Array<LoggedFunction>;
    dumpCount: number;
    /**
     * What could not be read, in sentences.
     */
    faults: Array<string>;
    /**
     * Names this trace in later requests.
     */
    trace: string;
    steps: Array<StepInfo>;
    results: Array<TracedRun>;
    /**
     * For each pass, the step at which a reader begins: its refusal, or else its own work.
     */
    openings: Array<number | null>;
    output: string;
};
/**
 * What is known of one pass of another compiler.
 */
export type Replayed = {
    /**
     * The number of its dump, from 1.
     */
    dump: number;
    /**
     * In a long log, a step is compared only when it is asked for. Until then this is null.
     */
    explanation: string | null;
    changesLoop: boolean;
    /**
     * A pipeline that does the like to what `export` gives as the step's `input`.
     */
    ours: string | null;
    /**
     * That input is the very one that the pass was given, and not an earlier one.
     */
    isOwnInput: boolean;
};
export type Request = {
    "op": "passes";
} | {
    "op": "pipeline";
    pipeline: string;
} | ({
    "op": "functions";
} & JobRequest) | ({
    "op": "loops";
} & JobRequest) | ({
    "op": "opt";
} & OptRequest) | ({
    "op": "run";
} & RunRequest) | ({
    "op": "costs";
} & CostsRequest) | ({
    "op": "deps";
} & JobRequest) | ({
    "op": "check";
} & CheckRequest) | ({
    "op": "follow";
} & FollowRequest) | ({
    "op": "trace";
} & JobRequest) | ({
    "op": "replay";
} & LogRequest) | ({
    "op": "blame";
} & LogRequest) | ({
    "op": "diff";
} & DiffRequest) | ({
    "op": "mark";
} & MarkRequest) | ({
    "op": "step";
} & StepRequest) | {
    "op": "questions";
    trace: string;
    step: number;
} | {
    "op": "code";
    trace: string;
    step?: number;
} | ({
    "op": "picture";
} & PictureRequest) | ({
    "op": "export";
} & ExportRequest) | {
    "op": "assemble";
    source: string;
} | {
    "op": "disassemble";
    binary: string;
};
export type RunReply = {
    status: RunStatus;
    /**
     * Null unless the function returned a value.
     */
    result: string | null;
    /**
     * Why it did not return, and where in the source.
     */
    message: string | null;
    line: number | null;
    column: number | null;
    output: string;
    /**
     * The first calls to unknown functions.
     */
    events: Array<string>;
    /**
     * Unknown functions that touch no memory. Their results were made up too, but they are no events.
     */
    formulas: Array<string>;
    /**
     * Each parameter's type and name, and the arguments as they were read.
     */
    parameters: Array<string>;
    arguments: Array<string>;
    /**
     * Each variable that the function names, with a value to try. That is empty if it has one of its own.
     */
    globals: Array<[string, string]>;
    counts: Counts;
    /**
     * The function's instructions, phis, merges and debug records aside.
     */
    size: number;
    /**
     * These two are empty unless asked for.
     */
    arrays: Array<ShownArray>;
    path: Array<PathStep>;
    isPathCutShort: boolean;
};
export type RunRequest = {
    /**
     * Left out, small example arguments are used.
     */
    arguments?: Array<string>;
    /**
     * Record each block that the function passes through, with its values.
     */
    path?: boolean;
    /**
     * List the cells of each array and global that the run touches.
     */
    arrays?: boolean;
    /**
     * Count this cache's misses.
     */
    cache?: CacheShape;
    source: string;
    pipeline?: string;
    function?: string;
    loop?: string;
    /**
     * Which dump of a compiler's log to read, counted from 1. By default the last.
     */
    dump?: number;
    /**
     * How many instructions one run may execute.
     */
    steps?: number;
    /**
     * How many MiB it may use.
     */
    memory?: number;
};
/**
 * What one pass did to one loop.
 */
export type RunResult = {
    function: string;
    /**
     * Null for a pass that acts on the whole function.
     */
    loop: string | null;
    /**
     * The header of the loop that it has become.
     */
    successor: string | null;
    transform: string;
    status: Status;
    reason: Reason | null;
    notes: Array<string>;
    /**
     * How many instructions its copies add, as estimated before copying.
     */
    growth: number;
    /**
     * The unsafe thing that the pass would do if it were given `force`.
     */
    ifForced: string | null;
    /**
     * It was forced to reverse a dependence that it had a witness for.
     */
    isKnownWrong: boolean;
};
export type RunStatus = "returned" | "stopped" | "undefined" | "unsupported" | "limit";
export type Section = "edits" | "maps" | "invariants" | "diff" | "trees";
export type Shape = {
    /**
     * The same in every picture of a trace.
     */
    key: string;
    /**
     * One SVG element.
     */
    svg: string;
    /**
     * A block's or region's top left and bottom right, or the corners of an edge.
     */
    points: Array<[number, number]>;
    /**
     * The key of the shape that this one is a copy of.
     */
    original?: string;
};
export type ShownArray = {
    name: string;
    /**
     * The cell `A[2][3]` is `[3]` in the row `A[2]`, and `p[1].x` is `.x` in `p[1]`.
     */
    rows: Array<ArrayRow>;
    isCutShort: boolean;
};
export type Side = "before" | "after" | "pipeline";
export type SkippedNest = {
    header: string;
    why: string;
};
/**
 * Rows are iterations of the outer loop, and columns those of the first loop in it. Both count from 0.
 */
export type Space = {
    /**
     * The two headers.
     */
    outer: string;
    inner: string;
    /**
     * What to write on the rows, and on the columns.
     */
    axes: [Axis, Axis];
    /**
     * How many rows a jam runs together. It is 1 for any other order.
     */
    factor: number;
    /**
     * Null if only the present order is shown.
     */
    newOrder: NewOrder | null;
    /**
     * The run-time values that were assumed, such as `%n = 6`.
     */
    assumed: Array<string>;
    /**
     * In the original order of execution.
     */
    cells: Array<Cell>;
    arrows: Array<Arrow>;
    dependences: Array<DependenceRow>;
};
export type Span = {
    text: string;
    /**
     * The bare name of the value or block that it mentions.
     */
    name?: string;
    /**
     * The name of the original, which all copies of that value or block share.
     */
    family?: string;
};
export type Stage = "fore" | "sub" | "aft";
export type StatementArrow = {
    /**
     * Places in `nodes`.
     */
    from: number;
    to: number;
    kind: string;
    /**
     * It joins two iterations of the loop.
     */
    isCarried: boolean;
    /**
     * It is only not ruled out.
     */
    isAssumed: boolean;
};
/**
 * A loop's statements, and the dependences between them.
 */
export type StatementGraph = {
    /**
     * In the order of the code.
     */
    nodes: Array<StatementNode>;
    arrows: Array<StatementArrow>;
};
export type StatementNode = {
    /**
     * `S1`
     */
    label: string;
    /**
     * `a[i] = …`
     */
    text: string;
    /**
     * Those on one cycle have the same. No arrow goes to a lesser one.
     */
    group: number;
};
export type Status = "applied" | "unchanged" | "refused";
export type StepInfo = {
    phase: string;
    /**
     * The phase in words.
     */
    shortTitle: string;
    purpose: Purpose;
    /**
     * What each of `parts` is about, such as `edge`.
     */
    partName: string;
    title: string;
    /**
     * Names stand between backticks.
     */
    explanation: string;
    /**
     * The function that does this work in a production compiler.
     */
    upstream: string;
    /**
     * Its place in `results`.
     */
    result: number;
    /**
     * An explanation for each edge or phi that the step can be opened into.
     */
    parts: Array<string>;
    exhibit: Exhibit | null;
    /**
     * Only for a pass of another compiler.
     */
    replayed?: Replayed;
    /**
     * Such as `1:remap-edges`. It stays when later releases add steps.
     */
    name: string;
    /**
     * The number by which a stored link or embed names it, if one can.
     */
    storedNumber: number | null;
    chapter: Chapter;
    /**
     * The pass is refused in this step.
     */
    isRefusal: boolean;
    /**
     * It changes the function.
     */
    hasEdits: boolean;
};
/**
 * A section that was not asked for is null.
 */
export type StepReply = {
    edits: Array<EditInfo> | null;
    /**
     * One per copy that this pass has made of this loop so far.
     */
    maps: Array<CopyMap> | null;
    invariants: Array<InvariantInfo> | null;
    diff: Array<DiffLine> | null;
    trees: Trees | null;
    /**
     * Only for a pass of another compiler.
     */
    replayed?: Replayed;
};
export type StepRequest = {
    trace: string;
    step: number;
    part?: number;
    /**
     * What to work out. Everything by default.
     */
    include?: Array<Section>;
    /**
     * Compare the text with the input, and not with the step before.
     */
    diffFromInput?: boolean;
};
export type Stride = {
    loop: string;
    /**
     * How far one iteration moves it: so many cells, or `n` of them, or `3 bytes`. Null if that varies.
     */
    stride: string | null;
};
export type Summary = {
    /**
     * The header's phis that change by the same amount in every iteration.
     */
    recurrences: Array<Recurrence>;
    tripCount: TripCount | null;
    /**
     * If there is none, a clause that names what is in the way.
     */
    whyUncounted: string | null;
};
export type SurveyedAccess = {
    access: string;
    writes: boolean;
    /**
     * For each loop around it, from the outermost in.
     */
    strides: Array<Stride>;
};
export type SurveyedDependence = {
    kind: string;
    /**
     * Two accesses, or twice a variable that a phi carries.
     */
    from: string;
    to: string;
    /**
     * For each loop around both, from the outermost in.
     */
    direction: Array<string>;
    distance: Array<bigint | null>;
    /**
     * A header. Null if both are in one iteration of all those loops.
     */
    carriedBy: string | null;
    /**
     * Two iterations that show it.
     */
    example: string | null;
    /**
     * If it is only not ruled out: what is not known.
     */
    unknown: string | null;
    /**
     * If it only joins the terms of a reduction: "sum", "maximum", …
     */
    reduction: string | null;
};
export type SurveyedLoop = {
    header: string;
    /**
     * Its counter's name, or else its header's.
     */
    name: string;
    isIndependent: boolean;
    /**
     * Why its iterations are not.
     */
    why: string | null;
};
/**
 * Code stands between backticks.
 */
export type Table = {
    title: string;
    /**
     * The first holds the headings.
     */
    rows: Array<Array<string>>;
    /**
     * What to make of it. It may be empty.
     */
    note: string;
};
/**
 * As a teacher saves it.
 */
export type Task = {
    /**
     * The version of this format, which is 1.
     */
    task: number;
    source: string;
    function?: string;
    /**
     * Such as `branches <= 50%, misses < 600`.
     */
    goal: string;
    /**
     * Those of the run that is counted. Left out, some are chosen on which the loops go round.
     */
    arguments?: Array<string>;
};
export type Theme = "light" | "dark";
export type TraceReply = {
    /**
     * Names this trace in later requests.
     */
    trace: string;
    steps: Array<StepInfo>;
    results: Array<TracedRun>;
    /**
     * For each pass, the step at which a reader begins: its refusal, or else its own work.
     */
    openings: Array<number | null>;
    output: string;
};
export type TracedRun = {
    /**
     * Its pass's place in the pipeline.
     */
    pass: number;
    checklist: Array<CheckInfo>;
    /**
     * Its first step that is neither lowering nor preparation.
     */
    firstOwnStep: number | null;
    function: string;
    /**
     * Null for a pass that acts on the whole function.
     */
    loop: string | null;
    /**
     * The header of the loop that it has become.
     */
    successor: string | null;
    transform: string;
    status: Status;
    reason: Reason | null;
    notes: Array<string>;
    /**
     * How many instructions its copies add, as estimated before copying.
     */
    growth: number;
    /**
     * The unsafe thing that the pass would do if it were given `force`.
     */
    ifForced: string | null;
    /**
     * It was forced to reverse a dependence that it had a witness for.
     */
    isKnownWrong: boolean;
};
/**
 * A node of a tree that is listed in preorder.
 */
export type TreeNode = {
    name: string;
    /**
     * 1 at the top.
     */
    depth: number;
};
/**
 * Analysed afresh, for the graph as it is at this step.
 */
export type Trees = {
    dominators: Array<TreeNode>;
    /**
     * For each of those, its dominance frontier.
     */
    frontiers: Array<Array<string>>;
    /**
     * The dominator tree, unless it is too large to draw.
     */
    drawing: Order | null;
    loops: Array<TreeNode>;
    /**
     * The blocks of each irreducible cycle.
     */
    irreducible: Array<Array<string>>;
};
export type TripCount = {
    /**
     * How many whole iterations there are: a number in decimal, or a formula.
     */
    value: string;
    isConstant: boolean;
    /**
     * If not, the counter may wrap around, and then the loop runs longer.
     */
    isExact: boolean;
    /**
     * If so, it may end sooner.
     */
    hasOtherExits: boolean;
};
export type Verdict = "no-difference" | "different" | "inconclusive";
export type Walk = {
    rows: number;
    columns: number;
    /**
     * The first accesses: each one's row, its column, and 1 if it missed.
     */
    steps: Array<[number, number, number]>;
    /**
     * Of the whole run.
     */
    accesses: number;
    misses: number;
};
