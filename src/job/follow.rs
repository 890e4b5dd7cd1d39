//! Follows a function, its loops, blocks and values through an edit of the source.
//!
//! Names cannot do that. In C they are given in order, so a loop that is typed above `for.cond` takes
//! that name. Nor can lines, since two loops often start with the same one. So things are paired by
//! what they hold: their operations, constants and the stems of their names.

use serde::Serialize;

use crate::analysis::{Analyses, Loop, LoopForest};
use crate::ir::{Block, Function, Language, Map, Module, Name, Set, Value};
use crate::lang::{Dialect, Program};
use crate::sort::Sort;

/// With more pairs than this to weigh, things keep their names.
const MOST_PAIRS: usize = 100_000;
/// A function with a new name is the old one if it is at least so alike.
const RENAMED: f64 = 0.7;
/// A block's likeness is 4 at most: 2 for its contents, 1 for its neighbours' and 1 for its role.
const SAME_BLOCK: f64 = 1.6;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Followed {
    /// What the function is called now. Null if it is gone.
    function: Option<String>,
    /// The new text is another program altogether. Loops are then carried over to its first function with any.
    is_replaced: bool,
    /// For each name that was asked about, what it is now, or null if that is gone.
    names: Vec<Option<String>>,
}

/// `function` is that of the first program, and by default its first with a loop. A name may be that
/// of a copy, such as `for.cond.peel1`.
pub fn follow(
    [before, after]: [&Program; 2],
    function: Option<&str>,
    names: &[String],
) -> Followed {
    let gone = || Followed { function: None, is_replaced: false, names: vec![None; names.len()] };
    let Some(old) = shown(&before.module, function) else { return gone() };
    let old = Version::new(before, old);
    let is_known = |function: &Function| before.module.function(&function.name).is_some();
    let renamed = || {
        let contents = old.contents(old.function.blocks());
        let unknown = after.module.functions.iter().filter(|function| !is_known(function));
        let rated = unknown.map(|function| {
            (
                Version::new(after, function).contents(function.blocks()).likeness(&contents),
                function,
            )
        });
        rated
            .filter(|&(likeness, _)| likeness >= RENAMED)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, function)| function)
    };
    let (new, is_replaced) = match after.module.function(&old.function.name).or_else(renamed) {
        Some(new) => (new, false),
        None if after.module.functions.iter().any(is_known) => return gone(),
        None => match shown(&after.module, None) {
            Some(new) => (new, true),
            None => return gone(),
        },
    };
    let new = Version::new(after, new);
    let pairs = if is_replaced { carried_over(&old, &new) } else { paired_blocks(&old, &new) };
    let renaming = renaming(&old, &new, &pairs);
    Followed {
        function: Some(new.function.name.to_string()),
        is_replaced,
        names: names.iter().map(|name| renamed_like_its_stem(name, &renaming)).collect(),
    }
}

fn shown<'m>(module: &'m Module, name: Option<&str>) -> Option<&'m Function> {
    let has_loop = |function: &&Function| {
        let loops = Analyses::compute(function).loops;
        function.blocks().any(|block| loops.headed_by(block).is_some())
    };
    let functions = || module.functions.iter();
    let named = functions().find(|function| name.is_some_and(|name| function.is_spelled(name)));
    named.or_else(|| functions().find(has_loop)).or(functions().next())
}

/// A function, before or after the edit.
struct Version<'a> {
    function: &'a Function,
    language: &'a dyn Language,
    loops: LoopForest,
    /// The user wrote its labels, so they mean something.
    has_own_labels: bool,
}

/// How often each word occurs.
#[derive(Default)]
struct Contents(Map<String, u32>);

impl Contents {
    /// From 0, for nothing in common, to 1.
    fn likeness(&self, other: &Self) -> f64 {
        let shared: u32 =
            self.0.iter().filter_map(|(word, count)| Some(count.min(other.0.get(word)?))).sum();
        let all: u32 = self.0.values().chain(other.0.values()).sum();
        f64::from(2 * shared) / f64::from(all.max(1))
    }
}

/// Without the numbers that only tell namesakes apart.
fn stem(name: &Name) -> String {
    name.to_string().replace(|letter: char| letter.is_ascii_digit(), "").trim_matches('.').into()
}

impl<'a> Version<'a> {
    fn new(program: &'a Program, function: &'a Function) -> Self {
        let (language, loops) = (&*program.syntax, Analyses::compute(function).loops);
        Self { function, language, loops, has_own_labels: program.reading.language != Dialect::C }
    }

    fn all_loops(&self) -> Vec<Loop> {
        self.loops.outer_first(self.function.blocks())
    }

    /// Those that are in no inner loop.
    fn own_blocks(&self) -> Map<Option<Loop>, Vec<Block>> {
        let mut groups: Map<_, Vec<Block>> = Map::default();
        for block in self.function.blocks() {
            groups.entry(self.loops.innermost(block)).or_default().push(block);
        }
        groups
    }

    fn contents(&self, blocks: impl IntoIterator<Item = Block>) -> Contents {
        let (function, mut contents) = (self.function, Contents::default());
        for &inst in blocks.into_iter().flat_map(|block| &function[block].insts) {
            let word = |value: Value| match function.constant(value) {
                Some(_) => self.language.spell_value(function, value),
                None => stem(&function[value].name),
            };
            let values = function[inst].arguments().chain(function[inst].result.expand());
            for word in values.map(word).chain([self.language.mnemonic(function, inst)]) {
                *contents.0.entry(word).or_default() += 1;
            }
        }
        contents
    }

    fn results(&self, block: Block) -> impl Iterator<Item = &'a Name> {
        let function = self.function;
        let values =
            function[block].insts.iter().filter_map(|&inst| function[inst].result.expand());
        values.map(|value| &function[value].name)
    }

    /// A label that the user wrote decides. One that was made up only breaks a tie.
    fn bonus(&self, old: &Name, new: &Name) -> f64 {
        match old {
            _ if old != new => 0.0,
            Name::Text(_) if self.has_own_labels => 10.0,
            _ => 0.001,
        }
    }
}

/// Pairs places in two lists, the most alike first.
fn pair_up(
    [old, new]: [usize; 2],
    least: f64,
    likeness: impl Fn(usize, usize) -> f64,
) -> Vec<(usize, usize)> {
    let pairs = (0..old).flat_map(|a| (0..new).map(move |b| (a, b)));
    let mut rated = Vec::from_iter(pairs.map(|(a, b)| (likeness(a, b), a, b)));
    rated.retain(|&(likeness, _, _)| likeness >= least);
    rated.order_by(|x, y| y.0.total_cmp(&x.0));
    let (mut olds, mut news, mut pairs) = (Set::default(), Set::default(), Vec::new());
    for (_, a, b) in rated {
        if !olds.contains(&a) && news.insert(b) {
            olds.insert(a);
            pairs.push((a, b));
        }
    }
    pairs
}

fn paired_blocks(old: &Version, new: &Version) -> Vec<(Block, Block)> {
    let versions = [old, new];
    let (loops, own) = (versions.map(Version::all_loops), versions.map(Version::own_blocks));
    if loops[0].len() * loops[1].len() > MOST_PAIRS {
        return namesakes(versions, versions.map(|version| version.function.blocks().collect()));
    }
    let header = |side: usize, index: usize| versions[side].loops.header(loops[side][index]);
    let contents = [0, 1].map(|side| {
        Vec::from_iter(
            loops[side].iter().map(|&id| versions[side].contents(own[side][&Some(id)].clone())),
        )
    });
    let likeness = |a: usize, b: usize| {
        let names = (&old.function[header(0, a)].name, &new.function[header(1, b)].name);
        contents[0][a].likeness(&contents[1][b]) + old.bonus(names.0, names.1)
    };
    // However unlike they are: if one loop went and another came, it was rewritten.
    let paired = pair_up([loops[0].len(), loops[1].len()], 0.0, likeness);
    let mut pairs = Vec::from_iter(paired.iter().map(|&(a, b)| (header(0, a), header(1, b))));
    let regions = paired.iter().map(|&(a, b)| [Some(loops[0][a]), Some(loops[1][b])]);
    for region in regions.chain([[None, None]]) {
        let others = [0, 1].map(|side| {
            let blocks = own[side].get(&region[side]).into_iter().flatten().copied();
            Vec::from_iter(blocks.filter(|&block| versions[side].loops.headed_by(block).is_none()))
        });
        pairs.extend(paired_within(versions, others));
    }
    pairs
}

fn paired_within(
    versions @ [old, new]: [&Version; 2],
    blocks: [Vec<Block>; 2],
) -> Vec<(Block, Block)> {
    if blocks[0].len() * blocks[1].len() > MOST_PAIRS {
        return namesakes(versions, blocks);
    }
    let describe = |version: &Version, block: Block| {
        let function = version.function;
        let around = function.predecessors(block).chain(function.successors(block));
        // `for.body` and `while.body` have one role.
        let role = stem(&function[block].name).rsplit('.').next().map(String::from);
        (version.contents([block]), version.contents(around), role)
    };
    let described = [0, 1].map(|side| {
        Vec::from_iter(blocks[side].iter().map(|&block| describe(versions[side], block)))
    });
    let likeness = |a: usize, b: usize| {
        let (x, y) = (&described[0][a], &described[1][b]);
        let bonus = old.bonus(&old.function[blocks[0][a]].name, &new.function[blocks[1][b]].name);
        2.0 * x.0.likeness(&y.0) + x.1.likeness(&y.1) + f64::from(x.2 == y.2) + bonus
    };
    let pairs = pair_up([blocks[0].len(), blocks[1].len()], SAME_BLOCK, likeness);
    pairs.into_iter().map(|(a, b)| (blocks[0][a], blocks[1][b])).collect()
}

fn namesakes([old, new]: [&Version; 2], blocks: [Vec<Block>; 2]) -> Vec<(Block, Block)> {
    let by_name = Map::from_iter(blocks[1].iter().map(|&block| (&new.function[block].name, block)));
    blocks[0]
        .iter()
        .filter_map(|&block| Some((block, *by_name.get(&old.function[block].name)?)))
        .collect()
}

/// In another program, a loop is its namesake, or else the first that has none inside it.
fn carried_over(old: &Version, new: &Version) -> Vec<(Block, Block)> {
    let loops = new.all_loops();
    let innermost = loops.iter().find(|&&id| new.loops.child_count(Some(id)) == 0);
    let pair = |id: Loop| {
        let header = old.loops.header(id);
        let is_namesake =
            |&&id: &&Loop| new.function[new.loops.header(id)].name == old.function[header].name;
        Some((header, new.loops.header(*loops.iter().find(is_namesake).or(innermost)?)))
    };
    old.all_loops().into_iter().filter_map(pair).collect()
}

/// Has every block and result of the old function. A value goes with its block, by its stem.
fn renaming(old: &Version, new: &Version, pairs: &[(Block, Block)]) -> Map<String, Option<Name>> {
    let names = |block| old.results(block).chain([&old.function[block].name]);
    let mut renaming =
        Map::from_iter(old.function.blocks().flat_map(names).map(|name| (name.to_string(), None)));
    for &(a, b) in pairs {
        renaming.insert(old.function[a].name.to_string(), Some(new.function[b].name.clone()));
        let mut waiting: Map<String, Vec<&Name>> = Map::default();
        for name in Vec::from_iter(new.results(b)).into_iter().rev() {
            waiting.entry(stem(name)).or_default().push(name);
        }
        for name in old.results(a) {
            let partner = waiting.get_mut(&stem(name)).and_then(Vec::pop);
            renaming.insert(name.to_string(), partner.cloned());
        }
    }
    renaming
}

/// `for.cond.peel1` follows `for.cond`, and `bb7.peel1` follows `7`. Any other name, such as a parameter's, stays.
fn renamed_like_its_stem(name: &str, renaming: &Map<String, Option<Name>>) -> Option<String> {
    if let Some(partner) = renaming.get(name) {
        return partner.as_ref().map(Name::to_string);
    }
    for (end, _) in name.rmatch_indices(['.', '_']) {
        let (original, suffix) = name.split_at(end);
        let number = ["bb", "v"]
            .into_iter()
            .find_map(|prefix| Some((prefix, original.strip_prefix(prefix)?)));
        let (prefix, key) =
            number.filter(|&(_, digits)| digits.parse::<u32>().is_ok()).unwrap_or(("bb", original));
        match renaming.get(key) {
            Some(Some(Name::Number(number))) => return Some(format!("{prefix}{number}{suffix}")),
            Some(partner) => return partner.as_ref().map(|name| format!("{name}{suffix}")),
            None => {}
        }
    }
    Some(name.into())
}
