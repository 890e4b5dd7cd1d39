//! Asks a student to predict a step. The answers come from the step's own edits, or from the analysis that it shows.

mod analyses;

use serde::Serialize;

use crate::analysis::Analyses;
use crate::analysis::structure::loop_region;
use crate::ir::{Block, DataLayout, Edge, Edit, Function, Inst, Language, Map, Role, Set, Value};
use crate::notation::Notation;
use crate::sort::Sort;
use crate::trace::{Exhibit, Mention, RefusalClass, Run, Step, Tone};

const MOST_CHOICES: usize = 6;
/// Of each kind, for one step.
const MOST_QUESTIONS: usize = 2;
const MOST_WEIGHED: usize = 32;

/// It can be answered from the picture before the step. Names stand between backticks.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Question {
    /// `live-out`, `edge`, `phi`, `legality`, `dominators`, `frontier`, `trip-count` or `direction`.
    kind: &'static str,
    pub prompt: String,
    /// Any number of the choices may be right, and not just one.
    takes_several: bool,
    pub choices: Vec<Choice>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    pub text: String,
    is_right: bool,
    why: String,
}

impl Question {
    /// Whether the lines that tell how a loop counts would give the answer away.
    pub fn is_about_facts(&self) -> bool {
        self.kind == "trip-count"
    }

    /// The likeliest choices come first. They are then sorted, so that their order gives nothing away.
    fn new(
        kind: &'static str,
        prompt: String,
        choices: impl Iterator<Item = Choice>,
    ) -> Option<Self> {
        let mut seen = Set::default();
        let mut choices = Vec::from_iter(
            choices.filter(|choice| seen.insert(choice.text.clone())).take(MOST_CHOICES),
        );
        choices.order_by(|a, b| a.text.cmp(&b.text));
        (choices.len() > 1).then_some(Self { kind, prompt, takes_several: false, choices })
    }
}

/// `number` is the step's, counted from 1.
pub fn questions(
    function: &mut Function,
    (language, layout): (&dyn Language, &DataLayout),
    run: &Run,
    step: &Step,
    number: usize,
) -> Vec<Question> {
    function.seek(step.edits.start);
    let mut questions = Vec::from_iter(legality(run, step));
    if step.phase.id == "close-ssa" {
        questions.extend(live_outs(function, language, run));
    }
    let before = Before::new(function);
    function.seek(step.edits.end);
    questions.extend(analyses::questions(function, layout, run, step));
    if step.phase.purpose != crate::trace::Purpose::Undoes {
        let asker = Asker { function, step, before, after: Flow::new(function) };
        let edits = || function.edits(step.edits.clone()).iter().copied();
        questions.extend(unambiguous(edits().filter_map(|edit| asker.edge(edit))));
        questions.extend(unambiguous(edits().filter_map(|edit| asker.phi(edit))));
    }
    // A later step may change the same edge or phi again, so a prompt says which step it is about.
    // The step's title could give the answer away.
    let phase = step.phase.in_words();
    for question in &mut questions {
        question.prompt = format!("Step {number} ({phase}): {}", question.prompt);
    }
    questions
}

/// The first few. Two edges of a switch can fit one prompt, and then it is asked only if they agree.
fn unambiguous(questions: impl Iterator<Item = Question>) -> Vec<Question> {
    let mut questions = Vec::from_iter(questions.take(MOST_WEIGHED));
    let answer = |question: &Question| {
        question.choices.iter().find(|choice| choice.is_right).map(|choice| choice.text.clone())
    };
    let answers = Vec::from_iter(
        questions.iter().map(|question| (question.prompt.clone(), answer(question))),
    );
    let mut asked = Set::default();
    questions.retain(|question| {
        let mut same = answers.iter().filter(|(prompt, _)| *prompt == question.prompt);
        same.all(|(_, other)| *other == answer(question)) && asked.insert(question.prompt.clone())
    });
    questions.truncate(MOST_QUESTIONS);
    questions
}

fn legality(run: &Run, step: &Step) -> Option<Question> {
    let Some(Exhibit::Iterations(space)) = &step.narration.exhibit else { return None };
    space.new_order.as_ref()?;
    let has_hazard = step.narration.highlights.iter().any(|&(_, tone)| tone == Tone::Problem);
    let class = run
        .checklist
        .iter()
        .rev()
        .find_map(|check| check.refusal.as_ref())
        .map(|refusal| refusal.class)
        .filter(|_| has_hazard);
    let choices = [
        ("Yes", class.is_none()),
        ("No: two accesses to one cell would change order", class == Some(RefusalClass::Illegal)),
        (
            "That cannot be shown from this function alone",
            class.is_some_and(|refusal_class| refusal_class != RefusalClass::Illegal),
        ),
    ];
    let choice = |(text, is_right): (&str, bool)| Choice {
        text: text.into(),
        is_right,
        why: step.narration.text.clone(),
    };
    let pass = run.transform.split('<').next().unwrap_or_default();
    let prompt = format!("Is `{pass}` legal here?");
    Some(Question {
        kind: "legality",
        prompt,
        takes_several: false,
        choices: choices.map(choice).into(),
    })
}

fn live_outs(function: &Function, language: &dyn Language, run: &Run) -> Option<Question> {
    let (header, loops) = (run.header?, Analyses::compute(function).loops);
    let blocks = loop_region(function, &loops, loops.headed_by(header)?, language.is_structured());
    let inside = Set::from_iter(blocks.iter().copied());
    let choice = |value: Value| {
        let users = function
            .uses(value)
            .filter(|&(user, slot)| function[user].operands[slot].role != Role::Debug);
        let user =
            users.map(|(user, _)| user).find(|&user| !inside.contains(&function.block_of(user)));
        let text = value.mention(function);
        let why = match user {
            Some(user) => format!(
                "{text} is used in {}, outside the loop.",
                function.block_of(user).mention(function)
            ),
            None => format!("Nothing outside the loop uses {text}."),
        };
        Choice { text, is_right: user.is_some(), why }
    };
    // In C, a conversion of `i` reads as `i` does.
    let notation = Notation::new(function, None);
    let is_own_word = |&inst: &Inst| !function.is_from_c() || !notation.is_transparent(inst);
    let values = function.insts_in(&blocks).filter(is_own_word);
    let values = values.filter_map(|inst| function[inst].result.expand());
    let (right, wrong): (Vec<_>, Vec<_>) = values.map(choice).partition(|choice| choice.is_right);
    let prompt =
        format!("Which of these values are live out of the loop at {}?", header.mention(function));
    let question =
        Question::new("live-out", prompt, right.into_iter().take(MOST_CHOICES / 2).chain(wrong))?;
    Some(Question { takes_several: true, ..question })
}

/// What the student can see.
struct Before {
    blocks: Vec<Block>,
    insts: Vec<Inst>,
    /// The source and the target of each edge.
    ends: Map<Edge, (Block, Block)>,
    is_visible: Set<Inst>,
    inputs: Map<(Inst, Edge), Value>,
    flow: Flow,
}

/// The edges that control can take. Dominators will not do: they also go by a shader's merge
/// instructions, and say nothing about a copy that no edge leads to yet.
struct Flow {
    entry: Block,
    successors: Map<Block, Vec<Block>>,
}

impl Flow {
    fn new(function: &Function) -> Self {
        let successors =
            function.blocks().map(|block| (block, function.successors(block).collect()));
        Self { entry: function.entry(), successors: successors.collect() }
    }

    fn reaches(&self, goal: Block, avoiding: Option<Block>) -> bool {
        let (mut seen, mut pending) = (Set::from_iter(avoiding), vec![self.entry]);
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                if block == goal {
                    return true;
                }
                pending.extend(self.successors.get(&block).into_iter().flatten());
            }
        }
        false
    }
}

impl Before {
    fn new(function: &Function) -> Self {
        let blocks = Vec::from_iter(function.blocks());
        let insts = Vec::from_iter(function.insts_in(&blocks));
        let edges = blocks.iter().flat_map(|&block| function.outgoing(block));
        let ends = edges.map(|&edge| (edge, (function[edge].from, function[edge].to))).collect();
        let inputs = insts
            .iter()
            .flat_map(|&phi| function[phi].inputs().map(move |(edge, value)| ((phi, edge), value)));
        let (is_visible, inputs) = (insts.iter().copied().collect(), inputs.collect());
        Self { is_visible, inputs, blocks, insts, ends, flow: Flow::new(function) }
    }
}

struct Asker<'a> {
    /// As the step leaves it.
    function: &'a Function,
    step: &'a Step,
    before: Before,
    after: Flow,
}

impl Asker<'_> {
    /// What was said when `edit` was made.
    fn reason(&self, edit: Edit) -> &str {
        let part = self
            .step
            .parts
            .iter()
            .find(|part| self.function.edits(part.edits.clone()).contains(&edit));
        part.map_or(&self.step.narration.text, |part| &part.narration.text)
    }

    fn edge(&self, edit: Edit) -> Option<Question> {
        let (function, Edit::Retarget { edge, new, .. }) = (self.function, edit) else {
            return None;
        };
        let (from, old) = *self.before.ends.get(&edge)?;
        let is_final =
            new == function[edge].to && new != old && function.outgoing(from).contains(&edge);
        (is_final && self.before.blocks.contains(&new)).then_some(())?;
        let choice = |block: Block| {
            let text = block.mention(function);
            let slip = match function[block].origin {
                _ if block == new => String::new(),
                _ if block == old => format!("{text} is where it leads before this step. "),
                Some(origin) => {
                    format!("{text} belongs to the copy `{}`. ", function[origin.replica].tag)
                }
                None => format!("{text} is one of the original blocks. "),
            };
            Choice { text, is_right: block == new, why: slip + self.reason(edit) }
        };
        let near = [new, old, from]
            .into_iter()
            .chain(function.successors(from))
            .chain(function.successors(new));
        let families = Vec::from_iter(near.map(|block| function.root_block(block)));
        let kin = families.iter().flat_map(|&root| {
            self.before
                .blocks
                .iter()
                .copied()
                .filter(move |&block| function.root_block(block) == root)
        });
        let prompt = format!(
            "The edge from {} now leads to {}. Where will it lead?",
            from.mention(function),
            old.mention(function)
        );
        Question::new(
            "edge",
            prompt,
            [new, old].into_iter().chain(kin).take(MOST_CHOICES).map(choice),
        )
    }

    fn phi(&self, edit: Edit) -> Option<Question> {
        let function = self.function;
        let (phi, right) = match edit {
            Edit::InsertOperand { inst, operand, .. } => (inst, operand.value),
            Edit::SetOperand { inst, new, .. } => (inst, new),
            _ => return None,
        };
        let is_visible = |value| {
            function.defining_inst(value).is_none_or(|inst| self.before.is_visible.contains(&inst))
        };
        (self.before.is_visible.contains(&phi)
            && function[phi].block.is_some()
            && is_visible(right))
        .then_some(())?;
        let is_changed = |edge| !matches!(edit, Edit::InsertOperand { operand, .. } if operand.role != Role::Input(edge));
        let (edge, _) =
            function[phi].inputs().find(|&(edge, value)| value == right && is_changed(edge))?;
        let from = function[edge].from;
        (self.before.ends.get(&edge) == Some(&(from, function.block_of(phi)))).then_some(())?;

        let choice = |value: Value| {
            let text = value.mention(function);
            // What is said must be true of the picture on show, and of the one that follows.
            let flows = [&self.before.flow, &self.after];
            let can_bypass = |home| flows.iter().all(|flow| flow.reaches(from, Some(home)));
            let must_pass = |home| {
                flows.iter().all(|flow| flow.reaches(from, None) && !flow.reaches(from, Some(home)))
            };
            let other = function[phi]
                .inputs()
                .find(|&(_, input)| input == value)
                .map(|(edge, _)| function[edge].from);
            let slip = match (function.defining_block(value), other) {
                _ if value == right => String::new(),
                (_, Some(other)) => {
                    format!("{text} is what it will receive from {}. ", other.mention(function))
                }
                (Some(home), _) if can_bypass(home) => format!(
                    "Control can reach {} without passing {}, where {text} is defined. ",
                    from.mention(function),
                    home.mention(function)
                ),
                (Some(home), _) if must_pass(home) => format!(
                    "{text} is defined by then, but is not the value that this edge carries. "
                ),
                _ => format!("{text} is not the value that this edge carries. "),
            };
            Choice { text, is_right: value == right, why: slip + self.reason(edit) }
        };
        let near = Vec::from_iter(
            [right]
                .into_iter()
                .chain(function[phi].inputs().map(|(_, input)| input))
                .filter(|&value| is_visible(value)),
        );
        let families = Set::from_iter(
            near.iter().chain([&function.result(phi)]).map(|&value| function.root_value(value)),
        );
        let values = self.before.insts.iter().filter_map(|&inst| function[inst].result.expand());
        let kin = values.filter(|&value| families.contains(&function.root_value(value)));
        let (name, source) = (phi.mention(function), from.mention(function));
        let prompt = match self.before.inputs.get(&(phi, edge)) {
            Some(&now) if now == right => return None,
            Some(now) => format!(
                "{name} now receives {} from {source}. What will it receive instead?",
                now.mention(function)
            ),
            None => {
                format!("{name} has no input from {source} yet. What will it receive from there?")
            }
        };
        Question::new("phi", prompt, near.iter().copied().chain(kin).map(choice))
    }
}
