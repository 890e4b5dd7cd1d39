//! Fills in the forms of the pass table with counts, and with the names in a function's text.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

/// One way to spell a pass, such as `peel<count=N;last>`.
pub struct Form {
    /// As the table has it.
    pub spelling: String,
    /// Whether it takes no `loop=`.
    pub acts_on_function: bool,
    /// Whether it is its pass's only form, and has no parameters. Such a pass copies next to nothing.
    pub is_plain: bool,
}

/// The name of a pass, and then the keys of its parameters.
pub fn words(spelling: &str) -> Vec<&str> {
    let parts = spelling.split(['<', ';', '>']).filter(|part| !part.is_empty());
    parts.map(|part| part.split('=').next().unwrap()).collect()
}

impl Form {
    /// Returns a stage, and how many times larger it may make a nest of this depth. `function`
    /// gives the text that the stage will meet, and is called only if names are needed.
    pub fn fill_in(
        &self,
        rng: &mut Rng,
        (header, depth): (Option<&str>, u32),
        function: impl FnOnce() -> Result<String, String>,
    ) -> Result<(String, u64), String> {
        let words = words(&self.spelling);
        if words.contains(&"blocks") {
            return Ok((format!("{}<{}>", words[0], region(rng, &function()?)), 2));
        }
        let (count, mut function) = (rng.u64(1..=4), Some(function));
        let mut parameters = Vec::from_iter(header.map(|name| format!("loop={name}")));
        for &key in &words[1..] {
            parameters.push(match key {
                "count" => format!("count={count}"),
                "size" | "factor" | "depth" | "inside" => format!("{key}={count}"),
                "on" => format!("on={}", value(rng, &function.take().unwrap()()?)),
                word => word.into(),
            });
        }
        let versions = match words[..] {
            ["distribute"] => 4,
            _ if self.is_plain => 1,
            [_, "full"] | ["unswitch"] => 5,
            ["peel" | "unroll" | "unroll-and-jam", ..] => count + 1,
            _ => 2,
        };
        let stage = format!("{}<{}>", words[0], parameters.join(";")).replace("<>", "");
        Ok((stage, versions.pow(if header.is_some() { 1 } else { depth })))
    }
}

/// A parameter, or something that the function branches or selects on. Most are invariant.
fn value(rng: &mut Rng, function: &str) -> String {
    let tested = |line: &'_ str| {
        let mut markers = ["br i1 %", "select i1 %", "switch i32 %"].into_iter();
        Some(markers.find_map(|marker| line.split_once(marker))?.1.split_once(',')?.0.to_string())
    };
    let mut names = Vec::from_iter(function.lines().filter_map(tested));
    if rng.u8(..4) > 0 {
        names.retain(|name| name.starts_with("inv") || name == "sound");
    }
    let others = ["k", "x", "shaky"].into_iter();
    names.extend(others.filter(|name| function.contains(&format!(" %{name}"))).map(String::from));
    rng.choice(names).unwrap()
}

type Edge<'a> = (&'a str, &'a str);

/// The entry block, and the edges that can be reached from it.
fn control_flow(function: &str) -> (&str, BTreeSet<Edge<'_>>) {
    let (mut blocks, mut successors) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for line in function.lines().skip_while(|line| !line.starts_with("define")).skip(1) {
        match line.split_once(':') {
            Some((label, _)) if !line.starts_with([' ', '!']) => blocks.push(label),
            _ => {
                for rest in line.split("label %").skip(1) {
                    let target = rest.split([',', ' ']).next().unwrap();
                    successors.entry(*blocks.last().unwrap()).or_default().push(target);
                }
            }
        }
    }
    let (mut edges, mut pending) = (BTreeSet::new(), vec![blocks[0]]);
    while let Some(from) = pending.pop() {
        for to in successors.remove(from).unwrap_or_default() {
            edges.insert((from, to));
            pending.push(to);
        }
    }
    (blocks[0], edges)
}

/// Whether the function shrinks to one block when each block with one predecessor joins that.
pub fn is_reducible(function: &str) -> bool {
    let mut edges = control_flow(function).1;
    loop {
        edges.retain(|(from, to)| from != to);
        let mut entries = BTreeMap::<_, usize>::new();
        edges.iter().for_each(|&(_, to)| *entries.entry(to).or_default() += 1);
        let Some(&(above, below)) = edges.iter().find(|&&(_, to)| entries[to] == 1) else {
            return edges.is_empty();
        };
        let merged = |block| if block == below { above } else { block };
        edges = edges.iter().map(|&(from, to)| (merged(from), merged(to))).collect();
    }
}

/// Parameters for `clone` that it has no reason to refuse.
fn region(rng: &mut Rng, function: &str) -> String {
    let (entry, edges) = control_flow(function);
    let targets = Vec::from_iter(edges.iter().map(|&(_, to)| to));
    // `cleanup` may have left one block. That cannot be copied, and the refusal is expected.
    let Some(&first) = rng.choice(&targets) else { return format!("blocks={entry}") };
    let (mut blocks, is_scattered) = (BTreeSet::from([first]), rng.u8(..4) == 0);
    for _ in 0..rng.usize(..10) {
        let onward = edges.iter().filter(|&&(from, _)| is_scattered || blocks.contains(from));
        let onward =
            Vec::from_iter(onward.map(|&(_, to)| to).filter(|block| !blocks.contains(block)));
        blocks.extend(rng.choice(onward));
    }
    let (internal, incoming): (Vec<Edge>, Vec<Edge>) = edges
        .iter()
        .filter(|&&(_, to)| blocks.contains(to))
        .partition(|&&(from, _)| blocks.contains(from));
    let has_one_entry = incoming.iter().all(|&(_, to)| to == incoming[0].1);
    let mut parameters = vec![format!("blocks={}", Vec::from_iter(blocks).join("+"))];
    let mut sets = [("incoming", &incoming), ("original", &internal), ("copy", &internal)].map(
        |(key, edges)| {
            let share = rng.u8(..4);
            (key, Vec::from_iter(edges.iter().filter(|_| rng.u8(..4) < share)))
        },
    );
    if sets[0].1.is_empty() && sets[1].1.is_empty() {
        match has_one_entry {
            true => parameters.extend(rng.bool().then(|| "on=k".into())),
            false => sets[0].1.extend(rng.choice(&incoming)),
        }
    }
    for (key, edges) in sets.into_iter().filter(|(_, edges)| !edges.is_empty()) {
        let edges = Vec::from_iter(edges.iter().map(|(from, to)| format!("{from}:{to}")));
        parameters.push(format!("{key}={}", edges.join("+")));
    }
    parameters.join(";")
}
