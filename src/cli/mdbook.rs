//! `mdbook`: a preprocessor that turns each fenced `loopscope` block into an embed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use serde_json::Value;

use super::drawing::{Drawing, embedded_function, name_of, named, opening, record};
use super::files::{self, Input};
use super::{Failure, embed, output, site};
use crate::api::recording::Moment;
use crate::api::request::Format;
use crate::error::{line_and_column, suggestion};
use crate::job::{Finished, Job};
use crate::trace::Outcome;

/// Within the book's sources, which is the only place from which mdBook copies files.
const FOLDER: &str = "loopscope";
const ATTRIBUTES: [&str; 15] = [
    "pipeline",
    "function",
    "loop",
    "dump",
    "goal",
    "arguments",
    "step",
    "step-part",
    "before",
    "theme",
    "detail",
    "playground",
    "editable",
    "result",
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
    has_examples: bool,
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
    let mut book = Book { sources, has_examples: false };

    // mdBook 0.4 calls the list of chapters `sections`, and 0.5 `items`.
    let mut pending =
        Vec::from_iter(contents.as_object_mut().into_iter().flat_map(|object| object.values_mut()));
    while let Some(items) = pending.pop() {
        for chapter in
            items.as_array_mut().into_iter().flatten().filter_map(|item| item.get_mut("Chapter"))
        {
            if let (Some(path), Some(text)) =
                (chapter["path"].as_str(), chapter["content"].as_str())
            {
                chapter["content"] = book.chapter(Path::new(path), text)?.into();
            }
            pending.extend(chapter.get_mut("sub_items"));
        }
    }
    if book.has_examples {
        site::write(&book.sources.join(FOLDER))?;
    }
    output::print(contents.to_string())
}

fn fences(markdown: &str) -> Vec<Fence> {
    let mut fences: Vec<Fence> = Vec::new();
    for (event, span) in Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES).into_offset_iter() {
        match (event, fences.last_mut()) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                let options = info
                    .strip_prefix("loopscope")
                    .filter(|rest| rest.is_empty() || rest.starts_with(' '));
                fences.extend(options.map(|words| Fence {
                    span,
                    options: words.into(),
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
        let (mut result, mut done) = (String::new(), 0);
        for fence in fences(markdown) {
            let line = line_and_column(markdown, fence.span.start).0;
            let element = self.element(&fence, path).map_err(|failure| match failure {
                Failure::Bad(why) | Failure::Negative(why) => {
                    Failure::Bad(format!("{why}\nin the example at {}:{line}", path.display()))
                }
                other => other,
            })?;
            // Unlike most HTML, a comment ends with its line, so the Markdown after it stays Markdown.
            result += &format!("{}<!-- -->{element}", &markdown[done..fence.span.start]);
            done = fence.span.end;
        }
        self.has_examples |= done > 0;
        // mdBook also puts a chapter into print.html and index.html, and only its own variable
        // knows the way from there to the top.
        let script = format!(
            "<script type=\"module\">import(new URL(path_to_root + \"{FOLDER}/pkg/loop-scope.js\", location))</script>\n\n"
        );
        Ok(if done > 0 { script } else { String::new() } + &result + &markdown[done..])
    }

    fn element(&self, fence: &Fence, chapter: &Path) -> Result<String, Failure> {
        let mut options = options(&fence.options)?;
        let get =
            |name| options.iter().rfind(|&&(key, _)| key == name).map(|(_, value)| value.as_str());
        let input = match get("src") {
            Some(file) => files::read(&self.sources.join(chapter).with_file_name(file))?,
            None => {
                Input { name: "the example".into(), text: fence.source.clone(), encoding: None }
            }
        };
        let (pipeline, dump) = (
            get("pipeline").unwrap_or_default(),
            parsed("dump", get("dump"), |text| text.parse().ok())?,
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
        let is_exercise = get("exercise").is_some_and(|flag| flag != "false");
        let stored = get("step").and_then(|text| text.parse().ok());
        let numbered = recording
            .labels()
            .iter()
            .position(|label| stored.is_some() && label.stored_number == stored);
        let step = match get("step") {
            Some(name) if numbered.is_none() => named(&recording, name, &input)?,
            _ => numbered.or_else(|| opening(&recording, is_exercise)),
        };
        let part = parsed("step-part", get("step-part"), |text| {
            text.parse::<usize>().ok()?.checked_sub(1)
        })?;
        parsed("before", get("before"), |text| matches!(text, "input" | "previous").then_some(()))?;
        let drawing = Drawing {
            moment: Moment { step, part, is_exercise, ..Moment::default() },
            detail: parsed("detail", get("detail"), |text| ValueEnum::from_str(text, false).ok())?
                .unwrap_or_default(),
            theme: parsed("theme", get("theme").filter(|&theme| theme != "auto"), |text| {
                ValueEnum::from_str(text, false).ok()
            })?
            .unwrap_or_default(),
            format: Format::Figure,
        };
        let figure = drawing.draw(&mut recording, &input)?;
        options.retain(|&(key, _)| ATTRIBUTES.contains(&key));
        // Only a number needs to become a name: all else means the same in every release.
        for (_, value) in options.iter_mut().filter(|(key, _)| *key == "step" && stored.is_some()) {
            *value = name_of(&recording, step);
        }
        Ok(embed::element(&options, &input.text, &figure))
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
        Ok((known().find(|&candidate| candidate == name).ok_or_else(unknown)?, value.into()))
    };
    words.into_iter().map(option).collect()
}

fn parsed<T>(
    name: &str,
    text: Option<&str>,
    parse: fn(&str) -> Option<T>,
) -> Result<Option<T>, Failure> {
    text.map(|written| {
        parse(written).ok_or_else(|| Failure::Bad(format!("error: `{name}` cannot be `{written}`")))
    })
    .transpose()
}
