//! `mdbook`: a preprocessor that turns each fenced `loopscope` block into an embed.

use std::fs;
use std::hash::BuildHasher;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use serde_json::Value;

use super::files::{self, Input};
use super::render::{Drawing, embedded_function, record};
use super::{Failure, embed, output, site};
use crate::api::request::Format;
use crate::error::{line_and_column, suggestion};
use crate::ir::Map;
use crate::job::{Finished, Job};
use crate::trace::Outcome;
use crate::view::Escaped;

/// Within the book's sources, which is the only place from which mdBook copies files.
const FOLDER: &str = "loopscope";
const ATTRIBUTES: [&str; 10] = [
    "pipeline",
    "function",
    "loop",
    "dump",
    "step",
    "theme",
    "detail",
    "playground",
    "editable",
    "exercise",
];
/// Options that the element does not get. `refused` says that the example is one of a refusal.
const OPTIONS: [&str; 2] = ["src", "refused"];

struct Fence {
    span: Range<usize>,
    options: String,
    source: String,
}

struct Book {
    sources: PathBuf,
    /// By file name.
    pictures: Map<String, String>,
}

pub fn supports(renderer: &str) -> Result<(), Failure> {
    match renderer {
        "html" => Ok(()),
        _ => Err(Failure::Negative(format!(
            "note: for `{renderer}`, Loopscope's examples stay code blocks"
        ))),
    }
}

pub fn preprocess() -> Result<(), Failure> {
    let advice = "this command reads a book from mdBook; in book.toml, add [preprocessor.loopscope] with command = \"loopscope mdbook\"";
    let (context, mut contents): (Value, Value) =
        serde_json::from_str(&files::read(Path::new("-"))?.text)
            .map_err(|_| Failure::Bad(format!("error: {advice}")))?;
    let root = context["root"].as_str().ok_or_else(|| Failure::Bad(format!("error: {advice}")))?;
    let sources = Path::new(root).join(context["config"]["book"]["src"].as_str().unwrap_or("src"));
    let mut book = Book { sources, pictures: Map::default() };

    // mdBook 0.4 calls the list of chapters `sections`, and 0.5 `items`.
    let mut pending =
        Vec::from_iter(contents.as_object_mut().into_iter().flat_map(|it| it.values_mut()));
    while let Some(items) = pending.pop() {
        for chapter in
            items.as_array_mut().into_iter().flatten().filter_map(|it| it.get_mut("Chapter"))
        {
            if let (Some(path), Some(text)) =
                (chapter["path"].as_str(), chapter["content"].as_str())
            {
                chapter["content"] = book.chapter(Path::new(path), text)?.into();
            }
            pending.extend(chapter.get_mut("sub_items"));
        }
    }
    book.write_files()?;
    output::print(contents.to_string())
}

fn fences(markdown: &str) -> Vec<Fence> {
    let mut fences: Vec<Fence> = Vec::new();
    for (event, span) in Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES).into_offset_iter() {
        match (event, fences.last_mut()) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                let options = info
                    .strip_prefix("loopscope")
                    .filter(|it| it.is_empty() || it.starts_with(' '));
                fences.extend(options.map(|it| Fence {
                    span,
                    options: it.into(),
                    source: String::new(),
                }));
            }
            (Event::Text(text), Some(open)) if open.span.contains(&span.start) => {
                open.source += &text
            }
            _ => {}
        }
    }
    fences
}

impl Book {
    fn chapter(&mut self, path: &Path, markdown: &str) -> Result<String, Failure> {
        let folder = "../".repeat(path.components().count() - 1) + FOLDER;
        let (mut result, mut done) = (String::new(), 0);
        for fence in fences(markdown) {
            let line = line_and_column(markdown, fence.span.start).0;
            let element = self.element(&fence, path, &folder).map_err(|failure| match failure {
                Failure::Bad(why) | Failure::Negative(why) => {
                    Failure::Bad(format!("{why}\nin the example at {}:{line}", path.display()))
                }
                other => other,
            })?;
            // Unlike most HTML, a comment ends with its line, so the Markdown after it stays Markdown.
            result += &format!("{}<!-- -->{element}", &markdown[done..fence.span.start]);
            done = fence.span.end;
        }
        let script = if done == 0 {
            String::new()
        } else {
            format!("<script type=\"module\" src=\"{folder}/pkg/loop-scope.js\"></script>\n\n")
        };
        Ok(script + &result + &markdown[done..])
    }

    fn element(&mut self, fence: &Fence, chapter: &Path, folder: &str) -> Result<String, Failure> {
        let mut options = options(&fence.options)?;
        let get = |name| options.iter().rfind(|it| it.0 == name).map(|it| it.1.as_str());
        let input = match get("src") {
            Some(file) => files::read(&self.sources.join(chapter).with_file_name(file))?,
            None => {
                Input { name: "the example".into(), text: fence.source.clone(), encoding: None }
            }
        };
        let (pipeline, dump) = (
            get("pipeline").unwrap_or_default(),
            parsed("dump", get("dump"), |it| it.parse().ok())?,
        );
        let job = Job {
            source: &input.text,
            pipeline,
            function: get("function"),
            header: get("loop"),
            dump,
        };
        let function = embedded_function(&job, &input)?;
        let mut recording = record(&Job { function: Some(&function), ..job }, &input)?;
        check_outcome(&recording.finished, get("refused").is_some())?;
        let drawing = Drawing {
            step: get("step"),
            detail: parsed("detail", get("detail"), |it| ValueEnum::from_str(it, false).ok())?
                .unwrap_or_default(),
            theme: parsed("theme", get("theme").filter(|&it| it != "auto"), |it| {
                ValueEnum::from_str(it, false).ok()
            })?
            .unwrap_or_default(),
            format: Format::Svg,
        };
        let mut picture = drawing.draw(&mut recording, &input)?;
        if get("exercise").is_some_and(|it| it != "false") {
            // The step's own picture would give the answer away.
            picture = Drawing { step: Some("0"), ..drawing }.draw(&mut recording, &input)?;
        }
        let name = format!("{:016x}.svg", rustc_hash::FxBuildHasher.hash_one(&picture));
        let fallback = format!(
            "<img src=\"{folder}/pictures/{name}\" alt=\"The control-flow graph {}\">",
            Escaped(pipeline)
        );
        self.pictures.insert(name, picture);
        options.retain(|it| ATTRIBUTES.contains(&it.0));
        Ok(embed::element(&options, &input.text, &fallback))
    }

    fn write_files(&self) -> Result<(), Failure> {
        let folder = self.sources.join(FOLDER);
        for old in fs::read_dir(folder.join("pictures")).into_iter().flatten().flatten() {
            let name = old.file_name().to_string_lossy().into_owned();
            let is_ours = name
                .strip_suffix(".svg")
                .is_some_and(|it| it.len() == 16 && u64::from_str_radix(it, 16).is_ok());
            if is_ours && !self.pictures.contains_key(&name) {
                _ = fs::remove_file(old.path());
            }
        }
        if !self.pictures.is_empty() {
            site::write(&folder)?;
        }
        self.pictures.iter().try_for_each(|(name, svg)| {
            site::update(&folder.join("pictures").join(name), svg.as_bytes())
        })
    }
}

/// An example is bad if a loop that it names is refused, or if all that it tries is.
fn check_outcome(finished: &Finished, expects_refusal: bool) -> Result<(), Failure> {
    let has_applied = finished.runs().any(|(_, run)| matches!(run.outcome, Outcome::Applied));
    let refusal = finished.runs().find_map(|(_, run)| match &run.outcome {
        Outcome::Refused(refusal) if run.was_named || !has_applied || expects_refusal => {
            Some((run, refusal))
        }
        _ => None,
    });
    Err(Failure::Bad(match (refusal, expects_refusal) {
        (Some((run, refusal)), false) => format!(
            "error: {} is refused: {}; if that is the point, add `refused` to the fence",
            run.transform, refusal.message
        ),
        (None, true) => "error: the fence says `refused`, but nothing is".into(),
        _ => return Ok(()),
    }))
}

/// Such as `pipeline="peel<count=2>" editable`.
fn options(text: &str) -> Result<Vec<(&'static str, String)>, Failure> {
    let words = shlex::split(text).ok_or_else(|| {
        Failure::Bad("error: a quote in the fence's options is not closed".into())
    })?;
    let option = |word: String| {
        let (name, value) = word.split_once('=').unwrap_or((&word, ""));
        let known = || ATTRIBUTES.into_iter().chain(OPTIONS);
        let unknown = || {
            Failure::Bad(format!("error: `{name}` is not an option{}", suggestion(name, known())))
        };
        Ok((known().find(|&it| it == name).ok_or_else(unknown)?, value.into()))
    };
    words.into_iter().map(option).collect()
}

fn parsed<T>(
    name: &str,
    text: Option<&str>,
    parse: fn(&str) -> Option<T>,
) -> Result<Option<T>, Failure> {
    text.map(|it| {
        parse(it).ok_or_else(|| Failure::Bad(format!("error: `{name}` cannot be `{it}`")))
    })
    .transpose()
}
