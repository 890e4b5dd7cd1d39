//! What is written on a block in a picture, and how much room that takes.

use super::Detail;
use super::line::{Span, Speller, State, width};
use crate::ir::{Block, Edge, Function, Inst, Opcode, Printer};

/// Tenths of a pixel: a 12 px monospaced font advances 0.6 em, give or take.
const LETTER_WIDTH: usize = 73;
pub const LINE_HEIGHT: i32 = 15;
pub const TITLE_HEIGHT: i32 = 18;
const PORTS_HEIGHT: i32 = 13;
const AROUND_LINES: i32 = 4;
pub const MARGIN: i32 = 6;
pub const BADGE_GAP: i32 = 4;
/// After the name of a block that shows less than it holds.
pub const MORE: &str = " …";
const LONGEST_LINE: usize = 70;
const LONGEST_STATEMENT: usize = 48;
const LONGEST_TITLE: usize = 40;
const LONGEST_PORT_LABEL: usize = 10;

#[derive(Clone)]
pub struct Card {
    pub title: String,
    /// What the block is to the constructs that claim it.
    pub badges: Vec<Badge>,
    pub lines: Vec<Line>,
    pub ports: Vec<Port>,
    /// Lines were left out to save room, and a click brings them back.
    pub has_more: bool,
}

#[derive(Clone)]
pub struct Badge {
    pub role: &'static str,
    pub text: String,
}

#[derive(Clone)]
pub struct Line {
    pub inst: Option<Inst>,
    /// In a statement, the other instructions that are read as part of it.
    pub folded: Vec<Inst>,
    pub spans: Vec<Span>,
    pub state: State,
    /// The whole text, if it was shortened.
    pub tooltip: Option<String>,
}

/// Where an edge leaves.
#[derive(Clone)]
pub struct Port {
    pub edge: Edge,
    pub label: String,
    /// From the middle of the block.
    pub offset: i32,
}

pub fn text_width(letters: usize) -> i32 {
    (letters * LETTER_WIDTH).div_ceil(10) as i32
}

impl Card {
    pub fn of_block(speller: &Speller, block: Block, detail: Detail) -> Self {
        let (function, changes) = (speller.function, speller.changes);
        let is_removed = changes.removed_blocks.contains(&block);
        let mut insts: Vec<(Inst, State)> =
            function[block].insts.iter().map(|&inst| (inst, State::Same)).collect();
        for &(index, inst) in changes.removed_insts.get(&block).into_iter().flatten().rev() {
            insts.insert(index.min(insts.len()), (inst, State::Removed));
        }
        let removed = insts.iter().filter(|(_, state)| *state == State::Removed);
        let removed = Vec::from_iter(removed.map(|&(inst, _)| inst));
        let mut lines = Vec::new();
        for (inst, state) in insts.into_iter().take_while(|_| detail != Detail::Names) {
            let state = match (state, changes.moved_insts.contains(&inst)) {
                (State::Removed, true) => State::Left,
                (State::Removed, false) => State::Removed,
                (_, true) => State::Arrived,
                _ if changes.new_insts.contains(&inst) && !changes.new_blocks.contains(&block) => {
                    State::New
                }
                _ => state,
            };
            let first = lines.len();
            if detail != Detail::Statements {
                let texts = instruction_lines(speller, inst, detail).into_iter();
                lines.extend(texts.map(|spans| Line::shortened(Some(inst), spans, state)));
            } else if speller.is_statement(inst, state, &removed) {
                lines.extend(statement_lines(speller, inst, state));
            }
            // A merged block says in its badge where all its lines went.
            if let (State::Left, false, Some(line)) = (state, is_removed, lines.get_mut(first)) {
                let home = title(function, function.block_of(inst));
                line.spans.push(Span::plain(format!(" ⇒ {home}")));
            }
        }
        Self {
            title: title(function, block),
            badges: match is_removed {
                true => vec![fate(function, changes.heirs.get(&block).copied())],
                false => badges(function, block),
            },
            lines,
            ports: ports_of(function, speller.printer, block),
            has_more: false,
        }
    }

    /// One box for a whole loop or copy, with the edges that leave it.
    pub fn of_fold(title: String, summary: String, exits: &[Edge]) -> Self {
        Self {
            title: shorten(title, LONGEST_TITLE),
            badges: Vec::new(),
            lines: vec![Line::shortened(None, vec![Span::plain(summary)], State::Same)],
            ports: bare_ports(exits.iter().copied()),
            has_more: false,
        }
    }

    /// Only the lines that are `kept`. Without its test, a branch needs no `true` and `false`.
    pub fn excerpt(&self, function: &Function, kept: impl Fn(&Line) -> bool) -> Self {
        let lines = Vec::from_iter(self.lines.iter().filter(|line| kept(line)).cloned());
        let is_test =
            |line: &Line| line.inst.is_some_and(|inst| function[inst].opcode.is_terminator());
        let ports = match lines.iter().any(is_test) {
            true => self.ports.clone(),
            false => bare_ports(self.ports.iter().map(|port| port.edge)),
        };
        let short = |badge: &Badge| match badge.role {
            "fate" => badge.clone(),
            role => Badge { role, text: role.into() },
        };
        Self {
            title: self.title.clone(),
            badges: self.badges.iter().map(short).collect(),
            has_more: self.has_more || lines.len() < self.lines.len(),
            lines,
            ports,
        }
    }

    fn has_port_labels(&self) -> bool {
        self.ports.iter().any(|port| !port.label.is_empty())
    }

    pub fn size(&self) -> [i32; 2] {
        let more = if self.has_more { MORE } else { "" };
        let title = width(&[Span::plain(&self.title), Span::plain(more)]);
        let letters = self.lines.iter().map(|line| width(&line.spans)).fold(title, usize::max);
        let ports: i32 = self.ports.iter().map(|port| port_width(&port.label)).sum();
        let badges: i32 = self.badges.iter().map(|badge| badge.width() + BADGE_GAP).sum();
        let text = text_width(letters.max(5)).max(text_width(title) + badges);
        let body = if self.lines.is_empty() {
            0
        } else {
            self.lines.len() as i32 * LINE_HEIGHT + AROUND_LINES
        };
        let height = TITLE_HEIGHT + body + if self.has_port_labels() { PORTS_HEIGHT } else { 0 };
        [(text + 2 * MARGIN).max(ports + MARGIN), height]
    }
}

fn title(function: &Function, block: Block) -> String {
    shorten(function[block].name.to_string(), LONGEST_TITLE)
}

impl Badge {
    pub fn width(&self) -> i32 {
        port_width(&self.text)
    }
}

/// What became of a block that is gone.
fn fate(function: &Function, heir: Option<Block>) -> Badge {
    let text =
        heir.map_or("removed".into(), |block| format!("merged into {}", title(function, block)));
    Badge { role: "fate", text }
}

fn badges(function: &Function, block: Block) -> Vec<Badge> {
    let claims = &function[block].claims;
    let badge = |role: &'static str| {
        let is_in_role = |&&claim: &&Edge| {
            (function.claims_of(function[claim].from).get(1) == Some(&claim))
                == (role == "continue")
        };
        let headers: Vec<Block> =
            claims.iter().filter(is_in_role).map(|&edge| function[edge].from).collect();
        let text = match headers[..] {
            [] => return None,
            [header] => format!(
                "{role} of {}",
                shorten(function[header].name.to_string(), LONGEST_TITLE / 2)
            ),
            _ => format!("{role} of {} headers", headers.len()),
        };
        Some(Badge { role, text })
    };
    ["merge", "continue"].into_iter().filter_map(badge).collect()
}

fn shorten(text: String, letters: usize) -> String {
    if text.chars().count() <= letters {
        text
    } else {
        text.chars().take(letters - 1).chain(['…']).collect()
    }
}

fn instruction_lines(speller: &Speller, inst: Inst, detail: Detail) -> Vec<Vec<Span>> {
    let function = speller.function;
    let mnemonic = || speller.printer.mnemonic(function, inst);
    match (&function[inst].opcode, detail) {
        (Opcode::Debug, _) | (Opcode::Jump, Detail::Compact) => Vec::new(),
        (Opcode::Phi, Detail::Compact) => phi_lines(speller, inst, mnemonic()),
        (Opcode::Phi, _) => phi_lines(
            speller,
            inst,
            format!("{} {}", mnemonic(), function[function.result(inst)].ty),
        ),
        (Opcode::Switch, _) | (_, Detail::Compact) => vec![speller.compact(inst)],
        _ => vec![speller.brief(inst)],
    }
}

/// A long statement wraps after an operator or a comma, but not within a subscript.
fn statement_lines(speller: &Speller, inst: Inst, state: State) -> Vec<Line> {
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let spans = speller.statement(inst);
    let mut open_subscripts = 0;
    let may_break_after = |span: &Span| {
        open_subscripts +=
            span.text.matches('[').count() as isize - span.text.matches(']').count() as isize;
        open_subscripts == 0 && span.text.ends_with(' ')
    };
    for phrase in spans.split_inclusive(may_break_after) {
        if width(&row) > LONGEST_STATEMENT / 4 && width(&row) + width(phrase) > LONGEST_STATEMENT {
            rows.push(std::mem::replace(&mut row, vec![Span::plain("    ")]));
        }
        row.extend_from_slice(phrase);
    }
    rows.push(row);
    let folded = speller.notation().parts_of(inst).split_off(1);
    let line = |spans| Line { folded: folded.clone(), ..Line::shortened(Some(inst), spans, state) };
    rows.into_iter().map(line).collect()
}

/// A phi wraps instead of being shortened, since its inputs are the point.
fn phi_lines(speller: &Speller, phi: Inst, operation: String) -> Vec<Vec<Span>> {
    let (mut lines, mut line) = (Vec::new(), speller.opening(phi, operation));
    for input in speller.inputs(phi) {
        if width(&line) + 1 + width(&input) > LONGEST_LINE {
            lines.push(std::mem::replace(&mut line, vec![Span::plain("   ")]));
        }
        line.push(Span::plain(" "));
        line.extend(input);
    }
    lines.push(line);
    lines
}

impl Line {
    /// Something that is known about a loop, and is not part of the program.
    pub fn fact(text: &str) -> Self {
        Self::shortened(None, vec![Span::plain(format!("↻ {text}"))], State::Fact)
    }

    /// Its own instruction, and those that are read as part of it.
    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        self.inst.into_iter().chain(self.folded.iter().copied())
    }

    fn shortened(inst: Option<Inst>, mut spans: Vec<Span>, state: State) -> Self {
        if width(&spans) <= LONGEST_LINE {
            return Self { inst, folded: Vec::new(), spans, state, tooltip: None };
        }
        let tooltip = Some(shorten(spans.iter().map(|span| span.text.as_str()).collect(), 600));
        // Names carry the data flow, so the text between them gives way first, longest first.
        let length = |span: &Span| span.text.chars().count();
        while let Some(excess) =
            width(&spans).checked_sub(LONGEST_LINE).filter(|&excess| excess > 0)
            && let Some(longest) = spans
                .iter_mut()
                .filter(|span| span.name.is_none() && length(span) > 14)
                .max_by_key(|span| length(span))
        {
            let kept = length(longest).saturating_sub(excess + 1).max(12);
            longest.text = shorten(std::mem::take(&mut longest.text), kept) + " ";
        }
        let mut cells_left = LONGEST_LINE;
        let is_cut = width(&spans) > cells_left;
        spans.retain_mut(|span| {
            if is_cut && cells_left > 0 && length(span) >= cells_left {
                span.text = shorten(std::mem::take(&mut span.text) + " ", cells_left);
            }
            let has_room = cells_left > 0;
            cells_left = cells_left.saturating_sub(length(span));
            has_room
        });
        Self { inst, folded: Vec::new(), spans, state, tooltip }
    }
}

pub fn port_label(
    function: &Function,
    printer: &dyn Printer,
    block: Block,
    index: usize,
) -> String {
    let Some(terminator) = function.terminator(block).map(|inst| &function[inst]) else {
        return String::new();
    };
    match (&terminator.opcode, index) {
        (Opcode::Branch, _) => ["true", "false"][index].into(),
        (Opcode::Invoke, _) => ["normal", "unwind"][index].into(),
        (Opcode::Switch, 0) => "default".into(),
        (Opcode::Switch, _) => {
            let case = terminator.operands[index].value;
            shorten(printer.spell_number(function, case), LONGEST_PORT_LABEL)
        }
        _ => String::new(),
    }
}

fn port_width(label: &str) -> i32 {
    text_width(label.chars().count()).max(4) + 8
}

pub fn ports_of(function: &Function, printer: &dyn Printer, block: Block) -> Vec<Port> {
    let labelled = |(index, &edge)| (edge, port_label(function, printer, block, index));
    ports(function.outgoing(block).iter().enumerate().map(labelled))
}

fn bare_ports(edges: impl Iterator<Item = Edge>) -> Vec<Port> {
    ports(edges.map(|edge| (edge, String::new())))
}

fn ports(labelled: impl Iterator<Item = (Edge, String)>) -> Vec<Port> {
    let mut x = 0;
    let port = |(edge, label): (Edge, String)| {
        x += port_width(&label);
        Port { edge, offset: x - port_width(&label) / 2, label }
    };
    let mut ports: Vec<Port> = labelled.map(port).collect();
    for port in ports.iter_mut() {
        port.offset -= x / 2;
    }
    ports
}
