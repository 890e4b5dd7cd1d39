//! `render`: one step as a picture, or all of them as a page.

use clap::ValueEnum;

use super::arguments::Render;
use super::diagnostics::{say, verdict};
use super::drawing::{Drawing, embedded_function, name_of, named, opening, record};
use super::output::{Destination, would_replace_input};
use super::{Failure, embed, files, png};
use crate::api::recording::Moment;
use crate::api::request::Format;
use crate::job::Job;

pub fn render(arguments: &Render) -> Result<(), Failure> {
    let extension =
        arguments.output.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    let format = match (extension.as_deref(), arguments.slide) {
        (None | Some("svg" | "png"), false) => Format::Svg,
        (None | Some("svg" | "png"), true) => Format::Slide,
        (Some("html" | "htm"), false) => Format::Figure,
        (Some("dot" | "gv"), false) => Format::Dot,
        (Some(other), is_slide) => {
            let writes = match is_slide {
                true => "`render --slide` writes .svg and .png",
                false => "`render` writes .svg, .png, .dot and .html",
            };
            return Err(Failure::Bad(format!("error: {writes} files, not .{other}")));
        }
    };
    let is_page = matches!(format, Format::Figure);
    let source = &arguments.target.source.file;
    let input = files::read(source)?;
    let destination = Destination::of(&arguments.output)?;
    if destination.is_input(source) {
        return Err(would_replace_input("-o", &input.name));
    }
    let job = arguments.target.job(&input.text);
    let function = is_page.then(|| embedded_function(&job, &input)).transpose()?;
    let job = Job { function: function.as_deref().or(job.function), ..job };
    let mut recording = record(&job, &input)?;
    // A stepper can show a refusal, and say why. A lone picture would hide it.
    match verdict(&recording.finished) {
        Err(Failure::Negative(refusal)) if is_page => say(&format!("note: {refusal}")),
        verdict => verdict?,
    }
    let step = match arguments.step.as_deref() {
        None if is_page => opening(&recording, false),
        name => named(&recording, name.unwrap_or("last"), &input)?,
    };
    let drawing = Drawing {
        moment: Moment { step, ..Moment::default() },
        detail: arguments.detail,
        theme: arguments.theme.unwrap_or_default(),
        format,
    };
    let picture = drawing.draw(&mut recording, &input)?;
    if extension.as_deref() == Some("png") {
        return destination.write(png::from_svg(&picture)?);
    }
    let text =
        if is_page { page(arguments, &job, name_of(&recording, step), &picture) } else { picture };
    destination.write(text)
}

fn spelling(value: impl ValueEnum) -> Option<String> {
    value.to_possible_value().map(|possible_value| possible_value.get_name().into())
}

fn page(arguments: &Render, job: &Job, step: String, figure: &str) -> String {
    let attributes = [
        ("pipeline", Some(job.pipeline.into())),
        ("function", job.function.map(String::from)),
        ("loop", job.header.map(String::from)),
        ("dump", job.dump.map(|dump| dump.to_string())),
        ("step", Some(step)),
        ("detail", spelling(arguments.detail)),
        ("theme", arguments.theme.and_then(spelling)),
    ];
    let attributes =
        Vec::from_iter(attributes.into_iter().filter_map(|(name, value)| Some((name, value?))));
    let name = arguments.target.source.file.file_name().unwrap_or_default().to_string_lossy();
    let element = embed::element(&attributes, job.source, figure);
    embed::page(&format!("{name} {}", job.pipeline), &element)
}
