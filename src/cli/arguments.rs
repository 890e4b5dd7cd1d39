//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::api::request::LimitsRequest;
use crate::interp::{CacheShape, Limits};
use crate::job::{Emit, Job};
use crate::transform::PASSES;
use crate::view::{Detail, Theme};

/// Performs loop transforms on C, LLVM IR and SPIR-V, and shows every phase.
#[derive(Parser)]
#[command(name = "loopscope", version, after_help = pass_help())]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the playground, served on 127.0.0.1
    Serve(Serve),
    /// Transform a file and print the result
    #[command(after_help = pass_help())]
    Opt(Opt),
    /// List the loops, and what each pass would do to each
    Loops(Loops),
    /// List the dependences of each loop, and the strides of its accesses
    Deps(Deps),
    /// Draw one step as SVG or DOT, or write a stepper as one HTML file
    #[command(after_help = pass_help())]
    Render(Render),
    /// Interpret a function, and print its output
    Run(Run),
    /// Run two versions of a program on generated inputs, and look for a difference
    Check(Check),
    /// Trace the blocks of one version of a program to those of another, and draw what changed
    Diff(Diff),
    /// Mark a folder of answers to a task, as CSV
    Mark(Mark),
    /// Write the playground, the lessons and the <loop-scope> element, for any static host
    Site {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Act as an mdBook preprocessor that turns fenced blocks into embeds
    Mdbook {
        #[command(subcommand)]
        supports: Option<Supports>,
    },
    /// Answer JSON requests, one per line of standard input
    Api,
}

#[derive(Subcommand)]
pub enum Supports {
    /// Asked by mdBook: succeeds for the html renderer
    Supports { renderer: String },
}

#[derive(Args)]
pub struct Serve {
    /// A file to open in the page
    pub file: Option<PathBuf>,
    /// By default 7317, or any free port if that is taken
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Do not start a browser
    #[arg(long)]
    pub no_open: bool,
}

#[derive(Args)]
pub struct Source {
    /// C, LLVM IR or SPIR-V, or - for standard input
    pub file: PathBuf,
    /// Which dump of a -print-after-all log to read; `loops` lists them. By default the last
    #[arg(long, value_name = "N")]
    pub dump: Option<usize>,
}

#[derive(Args)]
pub struct Target {
    #[command(flatten)]
    pub source: Source,
    /// Passes, separated by commas: 'lcssa,unroll<count=4>'
    #[arg(short, long, alias = "passes", default_value = "", hide_default_value = true)]
    pub pipeline: String,
    /// Only this function
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
    /// Only the loop with this header, or the one at a line of the source: line:12
    #[arg(long = "loop", value_name = "HEADER")]
    pub header: Option<String>,
}

impl Target {
    pub fn job<'a>(&'a self, source: &'a str) -> Job<'a> {
        Job {
            source,
            pipeline: &self.pipeline,
            function: self.function.as_deref(),
            header: self.header.as_deref(),
            dump: self.source.dump,
        }
    }
}

#[derive(Args)]
pub struct Opt {
    #[command(flatten)]
    pub target: Target,
    /// Write here, and not to standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// The language to write. By default that of the input, with LLVM IR for C, or C for -o OUT.c
    #[arg(long, value_name = "LANGUAGE")]
    pub emit: Option<Emit>,
    /// Write what each pass did to each loop, as JSON
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,
    /// After each loop, verify the whole function and audit the cached analyses
    #[arg(long)]
    pub verify_each: bool,
    /// Skip the safety rules that can be skipped, to see what goes wrong
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Loops {
    #[command(flatten)]
    pub source: Source,
    /// Only this function
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Deps {
    #[command(flatten)]
    pub source: Source,
    /// Only this function
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
    /// Only the loop with this header and those in it, or the one at a line of the source: line:12
    #[arg(long = "loop", value_name = "HEADER")]
    pub header: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    pub target: Target,
    /// A number as in the page (0 is the input), a phase, a pass and its phase (2:verify), or `last`. By default the last, or for .html the first
    #[arg(long, value_name = "N")]
    pub step: Option<String>,
    /// How much of each block to show
    #[arg(long, value_enum, default_value_t)]
    pub detail: Detail,
    /// The colours. By default light, or for .html the reader's own
    #[arg(long, value_enum)]
    pub theme: Option<Theme>,
    /// Draw before, after and the step's text, on 16:9
    #[arg(long)]
    pub slide: bool,
    /// The file to write (.svg, .png, .dot or .html), or - for standard output
    #[arg(short, long, value_name = "OUT.svg")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub source: Source,
    /// By default, main
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
    /// 5, -1.5, true, poison, null, '<1,2>', '[1,2,3]' for a buffer, '&0+8', '@g=[1]' or seed=7
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    pub arguments: Vec<String>,
    /// Count the misses of a cache of this shape, such as 2048,4,64
    #[arg(long, value_name = "BYTES,WAYS,LINE", value_parser = cache_shape)]
    pub cache: Option<CacheShape>,
    #[command(flatten)]
    pub limits: RunLimits,
}

fn cache_shape(text: &str) -> Result<CacheShape, &'static str> {
    match text
        .split(',')
        .map(|number| number.trim().parse())
        .collect::<Result<Vec<_>, _>>()
        .as_deref()
    {
        Ok(&[bytes, ways, line]) => Ok(CacheShape { bytes, ways, line }),
        _ => Err("it takes three whole numbers, such as 2048,4,64"),
    }
}

#[derive(Args)]
pub struct RunLimits {
    /// How many instructions one run may execute
    #[arg(long, value_name = "N", default_value_t = Limits::USUAL_STEPS)]
    steps: u32,
    /// How much memory one run may use, up to 128
    #[arg(long, value_name = "MIB", default_value_t = Limits::USUAL_MEBIBYTES)]
    memory: u32,
}

impl RunLimits {
    pub fn request(&self) -> LimitsRequest {
        LimitsRequest { steps: Some(self.steps), memory: Some(self.memory) }
    }
}

#[derive(Args)]
pub struct Check {
    /// The original
    pub before: PathBuf,
    /// The version that should do the same
    pub after: PathBuf,
    /// By default, every function of the original
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
    /// Another seed gives other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// How many inputs to try, per function
    #[arg(long, value_name = "N", default_value_t = crate::api::check::USUAL_INPUTS)]
    pub inputs: usize,
    #[command(flatten)]
    pub limits: RunLimits,
}

#[derive(Args)]
pub struct Diff {
    /// The earlier version
    pub before: PathBuf,
    /// The later one, in the same language
    pub after: PathBuf,
    /// By default all, and in a picture the first that differs
    #[arg(long, value_name = "F")]
    pub function: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a picture (.svg or .png) or a page (.html)
    #[arg(short, long, value_name = "OUT.svg")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Mark {
    /// The task, as the playground saves it
    #[arg(value_name = "TASK.json")]
    pub task: PathBuf,
    /// It holds one file for each answer
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT.csv", default_value = "-")]
    pub output: PathBuf,
}

fn pass_help() -> String {
    let forms = PASSES
        .iter()
        .flat_map(|pass| pass.forms.iter().map(|form| (pass.spell(form), form.summary)));
    let line = |(spelling, summary): (String, &str)| match spelling.len() {
        ..25 => format!("\n  {spelling:<25}{summary}"),
        _ => format!("\n  {spelling}\n  {:25}{summary}", ""),
    };
    format!("Passes:{}", forms.map(line).collect::<String>())
}
