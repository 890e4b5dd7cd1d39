//! Cuts a log into dumps, at the banners between them.
//!
//! ```text
//! *** IR Dump After LICMPass on loop %for.body in function f ***     LLVM
//! *** IR Pass LoopDeletionPass invalidated ***                       LLVM, with no dump
//! ; IR before pass loop-unroll                                       spirv-opt
//! ; *** File after.ll ***                                            two files that are compared
//! ```

use std::ops::Range;

use memchr::memmem;

const OF_LLVM: &str = "*** IR ";
const OF_SPIRV_OPT: &str = "; IR ";
const OF_FILE: &str = "; *** File ";

pub struct Dump {
    /// Such as `After LICMPass on f`.
    pub title: String,
    pub pass: String,
    /// It shows what its pass was given, and not what that made.
    pub is_before: bool,
    /// It is a whole program in any language, and not what LLVM prints.
    pub is_program: bool,
    /// The passes since the dump before that replaced or deleted a loop, and so printed nothing.
    pub silent: Vec<String>,
    pub banner: Range<usize>,
    pub body: Range<usize>,
}

/// A log of two dumps.
#[cfg(feature = "cli")]
pub fn log_of_files(files: [(&str, &str); 2]) -> String {
    let dump =
        |(name, text): (&str, &str)| format!("{OF_FILE}{} ***\n{text}\n", name.replace('\n', " "));
    files.map(dump).concat()
}

#[cfg(feature = "cli")]
pub fn is_log(source: &str) -> bool {
    !dumps_in(source).is_empty()
}

/// Each line that begins with `sign`, but for the marks of a comment.
fn lines_with<'s>(source: &'s str, sign: &'s str) -> impl Iterator<Item = Range<usize>> + 's {
    memmem::find_iter(source.as_bytes(), sign).filter_map(|at| {
        let before = source[..at].trim_end_matches([';', '#', ' ', '\u{feff}']);
        let line =
            source[at..].lines().next().filter(|_| before.is_empty() || before.ends_with('\n'))?;
        Some(before.len()..at + line.trim_end().len())
    })
}

/// Not those that were left out because nothing had changed.
pub fn dumps_in(source: &str) -> Vec<Dump> {
    let mut banners = Vec::from_iter(lines_with(source, OF_FILE));
    if banners.is_empty() {
        banners.extend(lines_with(source, OF_LLVM));
    }
    if banners.is_empty() {
        let is_banner = |line: &Range<usize>| {
            ["before pass ", "after last pass"]
                .iter()
                .any(|words| source[line.clone()].contains(words))
        };
        banners.extend(lines_with(source, OF_SPIRV_OPT).filter(is_banner));
    }
    let ends = Vec::from_iter(banners.iter().skip(1).map(|next| next.start).chain([source.len()]));
    let (mut dumps, mut silent) = (Vec::new(), Vec::new());
    for (banner, end) in banners.into_iter().zip(ends) {
        let dump = Dump::new(source, banner, end);
        if !source[dump.body.clone()].trim().is_empty() {
            dumps.push(Dump { silent: std::mem::take(&mut silent), ..dump });
        } else if let Some(pass) =
            dump.title.strip_prefix("Pass ").and_then(|rest| rest.strip_suffix(" invalidated"))
        {
            silent.extend((!pass.contains('<')).then(|| pass.into()));
        }
    }
    dumps
}

impl Dump {
    fn new(source: &str, banner: Range<usize>, end: usize) -> Self {
        let line = source[banner.clone()].trim_start_matches([';', '#', ' ', '\u{feff}']);
        let words = line.trim_start_matches("*** ").split("***").next().unwrap_or_default().trim();
        let title = words.trim_start_matches("IR ").trim_start_matches("Dump ");
        let (is_before, pass) = match title.split_once(' ').unwrap_or_default() {
            ("before", rest) => (true, rest.trim_start_matches("pass ")),
            // spirv-opt's last dump, too, is the work of the pass in the banner before it.
            ("after", _) => (true, ""),
            ("File", name) => (false, name),
            (time, rest) => (time == "Before", rest.split(" on ").next().unwrap_or_default()),
        };
        Self {
            title: title.into(),
            pass: pass.into(),
            is_before,
            is_program: !line.starts_with(OF_LLVM),
            silent: Vec::new(),
            body: banner.end..end,
            banner,
        }
    }
}
