//! Programs with arbitrary control flow must print the same after every pipeline.
//!
//! `LOOPSCOPE_SEEDS=500 cargo test --test random_cfgs` searches for longer.
#![cfg(feature = "cli")]

pub mod support;

use fastrand::Rng;
use support::{Verdict, check_all, ensure, ensure_same, llvm, transform};

const FUNCTIONS: usize = 40;
const VARIABLES: usize = 4;
/// Bounds the depth of nests, since each level multiplies the size of the output.
const HEADERS: usize = 4;

/// Writes one function, with its variables in allocas so that any CFG is valid.
///
/// Blocks branch back and forth at random, but each has a successor later in the list, and takes it
/// once the fuel has run out. So the function ends, and no edge exists only to make it end.
struct Generator<'a> {
    rng: &'a mut Rng,
    text: String,
    values: usize,
    /// Whether each block is a landing pad.
    is_pad: Vec<bool>,
    /// The blocks that an edge may go back to.
    headers: Vec<usize>,
}

impl Generator<'_> {
    fn function(rng: &mut Rng, name: &str) -> String {
        let (blocks, has_pads) = (rng.usize(3..16), rng.u8(..3) == 0);
        let is_inner = |block| (1..blocks - 1).contains(&block);
        let is_pad = (0..blocks).map(|it| has_pads && is_inner(it) && rng.u8(..4) == 0).collect();
        let headers = rng.choose_multiple(0..blocks - 1, HEADERS);
        let mut generator = Generator { rng, text: String::new(), values: 0, is_pad, headers };
        generator.entry();
        for block in 0..blocks {
            generator.block(block);
        }
        let personality = "personality ptr @__gxx_personality_v0";
        format!("define i32 @{name}(i32 %n, i32 %k) {personality} {{\n{}}}\n", generator.text)
    }

    fn entry(&mut self) {
        self.emit("entry:\n  %fuel = alloca i32\n  store i32 40, ptr %fuel".into());
        for variable in 0..VARIABLES {
            let start = self.rng.choice(["%n", "%k", "1"]).unwrap();
            self.emit(format!("%v{variable} = alloca i32\n  store i32 {start}, ptr %v{variable}"));
        }
        self.emit("br label %b0".into());
    }

    fn block(&mut self, block: usize) {
        self.text += &format!("b{block}:\n");
        if self.is_pad[block] {
            let pad = self.value("landingpad { ptr, i32 } catch ptr null".into());
            let thrown = self.value(format!("call i32 @catch({{ ptr, i32 }} {pad})"));
            self.store(&thrown);
        }
        for _ in 0..self.rng.usize(..4) {
            self.assignment();
        }
        if block == self.is_pad.len() - 1 || block > 2 && self.rng.u8(..12) == 0 {
            self.finish();
        } else {
            self.branch(block);
        }
    }

    fn assignment(&mut self) {
        let mut value = self.load();
        // A plain copy makes phis that feed each other.
        if let Some(operation) = ["add", "sub", "xor"].get(self.rng.usize(..4)) {
            let (other, factor) = (self.load(), self.rng.u32(1..500) * 2 + 1);
            let scaled = self.value(format!("mul i32 {other}, {factor}"));
            let mixed = self.value(format!("{operation} i32 {value}, {scaled}"));
            value = self.value(format!("add i32 {mixed}, {factor}"));
        }
        self.store(&value);
    }

    fn finish(&mut self) {
        let mut hash = self.value("load i32, ptr %fuel".into());
        for variable in 0..VARIABLES {
            let value = self.value(format!("load i32, ptr %v{variable}"));
            let scaled = self.value(format!("mul i32 {hash}, 31"));
            hash = self.value(format!("add i32 {scaled}, {value}"));
        }
        self.emit(format!("ret i32 {hash}"));
    }

    fn branch(&mut self, block: usize) {
        let onward = self.later_block(block);
        let pads: Vec<usize> = self.targets(block).filter(|&it| self.is_pad[it]).collect();
        match self.rng.u8(..10) {
            0 => self.emit(format!("br label %b{onward}")),
            1 | 2 => {
                let choice = self.choice(5);
                let case = |case| format!("i32 {case}, label %b{} ", self.any_block(block));
                let cases: String = (1..4).map(case).collect();
                self.emit(format!("switch i32 {choice}, label %b{onward} [ {cases}]"));
            }
            3..7 if !pads.is_empty() => {
                let (choice, pad) = (self.choice(2), self.rng.choice(pads).unwrap());
                let call = format!("invoke i32 @may_throw(i32 {choice}, i32 1)");
                if self.rng.bool() {
                    self.value(format!("{call} to label %b{onward} unwind label %b{pad}"));
                } else {
                    let result =
                        self.value(format!("{call} to label %r{block} unwind label %b{pad}"));
                    self.text += &format!("r{block}:\n");
                    self.store(&result);
                    self.emit(format!("br label %b{onward}"));
                }
            }
            _ => {
                let (choice, other) = (self.choice(3), self.any_block(block));
                let goes_on = self.value(format!("icmp eq i32 {choice}, 0"));
                self.emit(format!("br i1 {goes_on}, label %b{onward}, label %b{other}"));
            }
        }
    }

    /// Burns fuel, and gives a number below `bound` that depends on the data: 0 with no fuel left.
    fn choice(&mut self, bound: u32) -> String {
        let (fuel, value) = (self.value("load i32, ptr %fuel".into()), self.load());
        let left = self.value(format!("sub i32 {fuel}, 1"));
        self.emit(format!("store i32 {left}, ptr %fuel"));
        let mixed = self.value(format!("add i32 {value}, {fuel}"));
        let choice = self.value(format!("urem i32 {mixed}, {bound}"));
        let has_fuel = self.value(format!("icmp sgt i32 {fuel}, 0"));
        self.value(format!("select i1 {has_fuel}, i32 {choice}, i32 0"))
    }

    /// Mostly the next block: long jumps forward make cycles irreducible, and leave few loops.
    fn later_block(&mut self, block: usize) -> usize {
        let later: Vec<_> = (block + 1..self.is_pad.len()).filter(|&it| !self.is_pad[it]).collect();
        if self.rng.u8(..8) == 0 { self.rng.choice(later).unwrap() } else { later[0] }
    }

    fn any_block(&mut self, block: usize) -> usize {
        let mut blocks: Vec<_> = self.targets(block).filter(|&it| !self.is_pad[it]).collect();
        if blocks[0] <= block && self.rng.bool() {
            blocks.retain(|&it| it <= block);
        }
        self.rng.choice(blocks).unwrap()
    }

    fn targets(&self, block: usize) -> impl Iterator<Item = usize> {
        (0..self.is_pad.len()).filter(move |it| *it > block || self.headers.contains(it))
    }

    fn load(&mut self) -> String {
        let variable = self.rng.usize(..VARIABLES);
        self.value(format!("load i32, ptr %v{variable}"))
    }

    fn store(&mut self, value: &str) {
        let variable = self.rng.usize(..VARIABLES);
        self.emit(format!("store i32 {value}, ptr %v{variable}"));
    }

    fn value(&mut self, instruction: String) -> String {
        self.values += 1;
        let name = format!("%t{}", self.values);
        self.emit(format!("{name} = {instruction}"));
        name
    }

    fn emit(&mut self, instruction: String) {
        self.text += &format!("  {instruction}\n");
    }
}

/// A module in SSA form whose `@f` prints the name and result of each generated function.
fn module(seed: u64) -> Verdict<String> {
    let mut rng = Rng::with_seed(seed);
    let (mut functions, mut calls) = (String::new(), String::new());
    for index in 0..FUNCTIONS {
        functions += &Generator::function(&mut rng, &format!("g{index}"));
        calls += &format!("%r{index} = call i32 @g{index}(i32 %n, i32 %k)\n");
        calls += &format!("call i32 (ptr, ...) @printf(ptr @line, i32 {index}, i32 %r{index})\n");
    }
    let text = format!(
        r#"@line = private constant [9 x i8] c"g%d: %d\0A\00"
        declare i32 @printf(ptr, ...)
        declare i32 @may_throw(i32, i32)
        declare i32 @catch({{ ptr, i32 }})
        declare i32 @__gxx_personality_v0(...)
        {functions}
        define i32 @f(i32 %n, i32 %k) {{ {calls} ret i32 0 }}"#
    );
    llvm::opt(&text, "mem2reg")
}

/// Runs the pipeline on each seed's module, and then `judge` on the output.
fn check(pipeline: &str, judge: fn(&str) -> Verdict) {
    let seeds = std::env::var("LOOPSCOPE_SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    let check = |source: &str| {
        let (output, report) = transform(source, pipeline)?;
        report.ensure_refusals_among(&[])?;
        let applied = report.count("applied");
        ensure(applied >= FUNCTIONS / 2, format!("it applied only {applied} times"))?;
        ensure_same(&llvm::interpret(source)?, &llvm::interpret(&output)?, "it prints otherwise")?;
        judge(&output)
    };
    check_all(&Vec::from_iter(0..seeds), |&seed| {
        let source = module(seed)?;
        check(&source).map_err(|fault| {
            let path = format!("{}/random-{seed}.ll", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, source).unwrap();
            format!("{path} -p '{pipeline}': {fault}")
        })
    });
}

#[test]
fn loop_simplify() {
    check("loop-simplify", llvm::ensure_simplified);
}

#[test]
fn lcssa() {
    check("lcssa", llvm::ensure_closed);
}

#[test]
fn peel() {
    check("peel<count=2>", |_| Ok(()));
}

#[test]
fn unroll() {
    check("unroll<count=3>", |_| Ok(()));
}

#[test]
fn one_pass_after_another() {
    check("unroll<count=2>,peel<count=1>,loop-simplify,lcssa", llvm::ensure_closed);
}
