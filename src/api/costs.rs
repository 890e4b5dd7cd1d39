//! The `costs` operation: what a transform earns.
//!
//! `payoff` improves a program whether or not a transform has run. So the input runs twice, with it and
//! without, and only what the transformed program saves on top of that is the transform's.

use serde::Serialize;

use super::locality::{self, ArrayLocality, Walk};
use super::run::code_size;
use crate::analysis::Analyses;
use crate::analysis::induction::Induction;
use crate::error::{Error, Result};
use crate::interp::check::{Generator, Side};
use crate::interp::{
    Cache, CacheShape, Contents, Counts, End, Executable, Footsteps, Halt, Input, Limits, Machine,
};
use crate::ir::{Block, Function, Module};
use crate::job::{Finished, Job};
use crate::prose::{Mention, counted, joined};
use crate::trace::Table;
use crate::transform::{Options, PAYOFF, split_pipeline};

/// For each integer. The first is a multiple of the usual unrolling factors.
const SIZES: [i128; 3] = [24, 8, 4];
/// So many get a row of their own.
const MOST_ARRAYS: usize = 6;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CostsReply {
    pub table: Table,
    pub cache: CacheShape,
    /// The arrays whose cells the transform has given another order.
    pub locality: Vec<ArrayLocality>,
}

pub(super) struct Column {
    pub counts: Counts,
    pub size: usize,
    /// Of the loops that hold no other.
    iterations: u64,
    pub halt: Option<Halt>,
    cache: Cache,
    footsteps: Vec<Footsteps>,
}

type Measure = fn(&Counts) -> u32;

/// Each with its title and its unit.
pub(super) const MEASURES: [(&str, &str, Measure); 5] = [
    ("Instructions", "instruction", |counts| counts.instructions),
    ("Branches", "branch", |counts| counts.branches),
    ("Loads", "load", |counts| counts.loads),
    ("Stores", "store", |counts| counts.stores),
    ("Cache misses", "cache miss", |counts| counts.misses.unwrap_or(0)),
];

pub fn costs(job: Job, words: Option<&[String]>, given: Option<CacheShape>) -> Result<CostsReply> {
    let modelled = given.unwrap_or_else(locality::widest);
    let passes = Vec::from_iter(split_pipeline(job.pipeline).map(|(_, text)| text.trim()));
    let transforms = passes.strip_suffix(&[PAYOFF]).unwrap_or(&passes);
    let whole = [transforms, &[PAYOFF]].concat().join(",");
    let run = |pipeline| Job { pipeline, ..job }.run(Options::default(), &mut |_| {});
    let programs = [run("")?, run(PAYOFF)?, run(&whole)?];
    let (module, function) = subject(&programs[0])?;
    let contents = &Contents::new(module, function);

    let (input, first) = first_telling_run(&programs[0], contents, words, modelled)?;
    let mut columns = [
        first,
        measure(&programs[1], contents, &input, modelled)?,
        measure(&programs[2], contents, &input, modelled)?,
    ];
    let cache = given.unwrap_or_else(|| locality::telling(&columns[1].cache, &columns[2].cache));
    for column in &mut columns {
        column.counts.misses = Some(column.cache.misses(cache.ways));
    }
    let verdict = match columns.iter().find_map(|column| column.halt.as_ref()) {
        Some(halt) => format!("These runs cannot be compared: {halt}."),
        None if transforms.is_empty() => format!("No transform ran before `{PAYOFF}`."),
        None => verdict(&columns[1], &columns[2]),
    };
    let title = title(module, function, &input, columns[0].iterations);
    let title = format!("{title}. {}.", locality::describe(cache, given.is_none()));
    let table = Table { title, rows: rows(&columns, cache.ways), note: verdict };
    Ok(CostsReply {
        table,
        cache,
        locality: reordered_arrays(&columns[1], &columns[2], cache.ways),
    })
}

/// Of the inputs that are tried, the first on which the loops go round, or else the last.
pub(super) fn first_telling_run(
    program: &Finished,
    contents: &Contents,
    words: Option<&[String]>,
    cache: CacheShape,
) -> Result<(Input, Column)> {
    let mut chosen = None;
    for input in inputs(program, contents, words)? {
        let column = measure(program, contents, &input, cache)?;
        let is_telling = column.halt.is_none() && column.iterations > 0;
        chosen = Some((input, column));
        if is_telling {
            break;
        }
    }
    Ok(chosen.expect("there is always an input"))
}

fn reordered_arrays(before: &Column, after: &Column, ways: u32) -> Vec<ArrayLocality> {
    let array = |old: &Footsteps| {
        let new = after.footsteps.iter().find(|new| new.name == old.name)?;
        let (before, after) =
            (Walk::new(old, &before.cache, ways)?, Walk::new(new, &after.cache, ways)?);
        (before != after).then(|| ArrayLocality { name: old.name.clone(), before, after })
    };
    before.footsteps.iter().filter_map(array).collect()
}

pub(super) fn subject(finished: &Finished) -> Result<(&Module, &Function)> {
    let module = &finished.program.module;
    match &finished.functions[..] {
        [only] => Ok((module, &module.functions[only.index])),
        _ => Err(Error::new("unknown-function", "name the function whose costs are wanted")),
    }
}

fn inputs(program: &Finished, contents: &Contents, words: Option<&[String]>) -> Result<Vec<Input>> {
    let (module, function) = subject(program)?;
    let bad = |message| Error::new("bad-arguments", message);
    if let Some(words) = words {
        return Ok(vec![Input::parse(module, function, contents, words).map_err(bad)?]);
    }
    let executable = &Executable::new(module, &*program.program.syntax);
    let mut generator = Generator::new(&[Side { executable, function }], contents, 0)
        .map_err(|halt| bad(halt.to_string()))?;
    let mut inputs = Vec::from(SIZES.map(|size| generator.sized(size, &[])));
    inputs.push(generator.example());
    inputs.dedup();
    Ok(inputs)
}

pub(super) fn measure(
    program: &Finished,
    contents: &Contents,
    input: &Input,
    cache: CacheShape,
) -> Result<Column> {
    let (module, function) = subject(program)?;
    let executable = Executable::new(module, &*program.program.syntax);
    let mut machine = Machine::new(&executable, contents, Limits::new(None, None)?);
    machine.set_cache(Cache::new(cache)?);
    let halt = match machine.run(function, input) {
        End::Returned(_) | End::Halted(Halt::Stopped(_), _) => None,
        End::Halted(halt, _) => Some(halt),
    };
    let bodies = innermost_bodies(module, function).into_iter();
    let iterations = bodies.map(|body| u64::from(machine.count_of(body))).sum();
    let ways = cache.ways;
    let cache = machine.take_cache().expect("it was set before the run");
    let footsteps = machine.footsteps(&cache);
    Ok(Column {
        counts: Counts { misses: Some(cache.misses(ways)), ..machine.counts },
        size: code_size(function),
        iterations,
        halt,
        cache,
        footsteps,
    })
}

/// For each loop that holds no other, a block that runs once per iteration.
fn innermost_bodies(module: &Module, function: &Function) -> Vec<Block> {
    let analyses = Analyses::compute(function);
    let (loops, induction) =
        (&analyses.loops, Induction::of_function(function, &analyses, &module.layout));
    let innermost = loops.outer_first(function.blocks()).into_iter();
    let body = |id| {
        // A test at the top also runs when no iteration follows.
        let behind_test = induction.exit_branches(id).first().map(|&(stay, _)| function[stay].to);
        let has_work = |&block: &Block| {
            function[block].incoming.len() == 1
                && (function[block].insts.len() > 1
                    || !function.successors(block).eq([loops.header(id)]))
        };
        behind_test.filter(has_work).unwrap_or(loops.header(id))
    };
    innermost.filter(|&id| loops.child_count(Some(id)) == 0).map(body).collect()
}

fn title(module: &Module, function: &Function, input: &Input, iterations: u64) -> String {
    let words = input.words(module);
    let is_number = |word: &&String| word.parse::<f64>().is_ok();
    let numbers = function.params.iter().zip(&words).filter(|(_, word)| is_number(word));
    let given = numbers.map(|(param, word)| format!("`{} = {word}`", param.value.bare(function)));
    let iterations = counted(iterations as usize, "iteration");
    match Vec::from_iter(given) {
        given if given.is_empty() => format!("One run of {iterations}"),
        given => format!("One run of {iterations}, with {}", joined(&given)),
    }
}

fn rows(columns: &[Column; 3], ways: u32) -> Vec<Vec<String>> {
    let row = |title: String, cell: &dyn Fn(&Column) -> String| {
        Vec::from_iter([title].into_iter().chain(columns.iter().map(cell)))
    };
    let headings = ["", "Input", "Input + payoff", "Transformed + payoff"];
    let mut rows = vec![Vec::from(headings.map(String::from))];
    for (title, _, measure) in MEASURES {
        rows.push(row(title.into(), &|column| grouped(measure(&column.counts) as usize)));
    }
    for name in
        columns[0].cache.traffic().filter_map(|traffic| traffic.name.as_ref()).take(MOST_ARRAYS)
    {
        let misses = |column: &Column| {
            let own = column.cache.traffic().find(|traffic| traffic.name.as_ref() == Some(name));
            grouped(own.map_or(0, |traffic| traffic.misses(ways)) as usize)
        };
        rows.push(row(format!("Misses in `{name}`"), &misses));
    }
    let iterations = columns[0].iterations;
    for (title, _, measure) in MEASURES.into_iter().take(4).filter(|_| iterations > 0) {
        let share = |column: &Column| f64::from(measure(&column.counts)) / iterations as f64;
        rows.push(row(format!("{title} per iteration"), &|column| format!("{:.2}", share(column))));
    }
    rows.push(row("Code size".into(), &|column| column.size.to_string()));
    rows
}

fn verdict(without: &Column, with: &Column) -> String {
    let differences = |from: &Column, to: &Column| {
        let difference = |(_, unit, measure): (&str, &str, Measure)| {
            let amount = measure(&from.counts).saturating_sub(measure(&to.counts));
            let share = match 100.0 * f64::from(amount) / f64::from(measure(&without.counts)) {
                percent @ 1.0..=100.0 => format!(" ({percent:.0}%)"),
                _ => String::new(),
            };
            (amount > 0).then(|| in_groups(amount as usize, unit) + &share)
        };
        Vec::from_iter(MEASURES.into_iter().rev().filter_map(difference))
    };
    let mut sentences = vec![match &differences(without, with)[..] {
        [] => "On this run the transform earns nothing.".into(),
        saved => format!("The transform saves {}.", joined(saved)),
    }];
    let spent = differences(with, without);
    if !spent.is_empty() {
        sentences.push(format!("The run takes another {}.", joined(&spent)));
    }
    if with.size > without.size {
        let growth = counted(with.size - without.size, "instruction");
        sentences.push(format!("The code grows by {growth}."));
    }
    sentences.join(" ")
}

/// `1024`, but `1,262,500`.
fn grouped(number: usize) -> String {
    let mut digits = number.to_string();
    if digits.len() > 4 {
        (1..digits.len() - 2).rev().step_by(3).for_each(|place| digits.insert(place, ','));
    }
    digits
}

fn in_groups(count: usize, noun: &str) -> String {
    counted(count, noun).replacen(&count.to_string(), &grouped(count), 1)
}
