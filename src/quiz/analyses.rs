//! Questions about what a step finds out: dominators, frontiers, trip counts and direction vectors.

use super::{Choice, MOST_CHOICES, MOST_QUESTIONS, Question};
use crate::analysis::induction::Induction;
use crate::analysis::{Analyses, Frontiers};
use crate::ir::{Block, DataLayout, Function};
use crate::trace::{DependenceRow, Exhibit, Mention, Run, Step, listed};

pub fn questions(
    function: &Function,
    layout: &DataLayout,
    run: &Run,
    step: &Step,
) -> Vec<Question> {
    match step.phase.id {
        "dominator-tree" => Vec::from_iter(dominators(function)),
        "find-frontiers" => Vec::from_iter(frontier(function)),
        "count-trips" => {
            Vec::from_iter(run.header.and_then(|header| trip_count(function, layout, header)))
        }
        "list-dependences" => directions(run),
        _ => Vec::new(),
    }
}

/// Offers some of the right blocks, and some of the others.
fn among_blocks(
    kind: &'static str,
    prompt: String,
    blocks: [Vec<Block>; 2],
    choice: impl Fn(Block, bool) -> Choice,
) -> Option<Question> {
    let [right, wrong] = blocks;
    let right = right.into_iter().take(MOST_CHOICES / 2).map(|block| choice(block, true));
    let question = Question::new(
        kind,
        prompt,
        right.chain(wrong.into_iter().map(|block| choice(block, false))),
    )?;
    Some(Question { takes_several: true, ..question })
}

fn dominators(function: &Function) -> Option<Question> {
    let tree = Frontiers::new(function);
    // A join is where the answer is least plain.
    let interest = |&(block, depth): &(Block, u32)| {
        (
            function.predecessors(block).any(|from| tree.dominators(block).next() != Some(from)),
            depth,
        )
    };
    let (subject, _) = tree.preorder.iter().take(200).copied().max_by_key(interest)?;
    let (name, right) = (subject.mention(function), Vec::from_iter(tree.dominators(subject)));
    let others = function.predecessors(subject).chain(tree.blocks());
    let wrong = Vec::from_iter(
        others.filter(|block| *block != subject && !right.contains(block)).take(2 * MOST_CHOICES),
    );
    let choice = |block: Block, is_right| {
        let text = block.mention(function);
        let why = match is_right {
            true => format!("Every path from the entry to {name} passes through {text}."),
            false => format!("There is a path from the entry to {name} that misses {text}."),
        };
        Choice { text, is_right, why }
    };
    among_blocks(
        "dominators",
        format!("Which of these blocks dominate {name}?"),
        [right, wrong],
        choice,
    )
}

fn frontier(function: &Function) -> Option<Question> {
    let tree = Frontiers::new(function);
    let subject = tree
        .blocks()
        .take(200)
        .max_by_key(|&block| (tree.of(block).len(), tree.dominated(block).take(3).count()))?;
    let (name, right) = (subject.mention(function), tree.of(subject).to_vec());
    let below = Vec::from_iter(tree.dominated(subject));
    let others = function.successors(subject).chain(tree.blocks());
    let wrong =
        Vec::from_iter(others.filter(|block| !right.contains(block)).take(2 * MOST_CHOICES));
    let choice = |block: Block, is_right| {
        let text = block.mention(function);
        let sources =
            function.predecessors(block).filter(|from| *from == subject || below.contains(from));
        let why = match is_right {
            true => format!(
                "{name} dominates {}, with an edge to {text}, and does not strictly dominate that.",
                listed(function, sources)
            ),
            false if below.contains(&block) => {
                format!("{name} strictly dominates {text}, so its dominance does not end there.")
            }
            false => format!("No block that {name} dominates has an edge to {text}."),
        };
        Choice { text, is_right, why }
    };
    among_blocks(
        "frontier",
        format!("Which of these blocks are in the dominance frontier of {name}?"),
        [right, wrong],
        choice,
    )
}

fn trip_count(function: &Function, layout: &DataLayout, header: Block) -> Option<Question> {
    let analyses = Analyses::compute(function);
    let id = analyses.loops.headed_by(header)?;
    let mut induction = Induction::new(function, &analyses, layout, id);
    let count = induction
        .summarize(id)
        .trip_count
        .filter(|count| count.is_exact && !count.has_other_exits)?;
    let why = format!(
        "In iteration k, counted from 0, the test asks whether `{}`. That makes {}.",
        induction.main_test(id)?.comparison.show(&induction),
        count.phrase("`"),
    );
    // The answer is not always the one in the middle.
    let offsets = [[1, -1], [1, 2], [-1, -2]][(function.inst_count() + count.value.len()) % 3];
    let near = |offset: i128| match count.value.parse::<i128>() {
        Ok(number) => Some(number + offset).filter(|&near| near >= 0).map(|near| near.to_string()),
        Err(_) => {
            Some(format!("{} {} {}", count.value, if offset < 0 { '−' } else { '+' }, offset.abs()))
        }
    };
    let texts = [count.value.clone()].into_iter().chain(offsets.into_iter().filter_map(near));
    let choices = texts.map(|text| Choice {
        is_right: text == count.value,
        text: format!("`{text}`"),
        why: why.clone(),
    });
    Question::new(
        "trip-count",
        format!("How many whole iterations does the loop at {} make?", header.mention(function)),
        choices,
    )
}

fn directions(run: &Run) -> Vec<Question> {
    let spaces = run.steps.iter().filter_map(|step| match &step.narration.exhibit {
        Some(Exhibit::Iterations(space)) => Some(&space.dependences),
        _ => None,
    });
    let rows = Vec::from_iter(spaces.flatten());
    let is_alone = |row: &&&DependenceRow| {
        rows.iter().filter(|other| (&other.source, &other.sink) == (&row.source, &row.sink)).count()
            == 1
    };
    rows.iter().filter(is_alone).filter_map(|row| direction(row)).take(MOST_QUESTIONS).collect()
}

fn direction(row: &DependenceRow) -> Option<Question> {
    let sign = |place: &String| match place.replace('−', "-").parse::<i64>() {
        Ok(distance) => Some([">", "=", "<"][(distance.signum() + 1) as usize]),
        Err(_) => ["<", "=", ">"].into_iter().find(|sign| sign == place),
    };
    let right: Vec<&str> =
        row.vector.iter().map(sign).collect::<Option<_>>().filter(|_| !row.is_assumed)?;
    let changed = |(place, sign): (usize, &'static str)| {
        let mut vector = right.clone();
        vector[place] = sign;
        vector
    };
    let places = (0..right.len()).rev().flat_map(|place| ["<", "=", ">"].map(|sign| (place, sign)));
    let why = format!(
        "From the iteration of the first to that of the second, the counters move by `({})`. A step forwards is `<`, and one backwards `>`.",
        row.vector.join(", "),
    );
    let choice = |vector: Vec<&str>| Choice {
        text: format!("`({})`", vector.join(", ")),
        is_right: vector == right,
        why: why.clone(),
    };
    let prompt = format!(
        "First {} and then {} touch one cell. What is the direction vector?",
        row.source, row.sink
    );
    Question::new(
        "direction",
        prompt,
        [right.clone()].into_iter().chain(places.map(changed)).map(choice),
    )
}
