//! `diff`: what changed between two versions of a program.

use std::fmt::Write;
use std::path::Path;

use super::arguments::Diff;
use super::diagnostics::describe;
use super::files::{self, Input};
use super::loops::heading;
use super::output::{self, Destination, would_replace_input};
use super::progress::watch;
use super::{Failure, embed, png};
use crate::api::diff::{self, BlockOrigin, DiffReply};
use crate::api::recording::Moment;
use crate::api::replay::Replaying;
use crate::api::request::Format;
use crate::error::{Error, Side};
use crate::lang::log::log_of_files;

pub fn diff(arguments: &Diff) -> Result<(), Failure> {
    let inputs = [files::read(&arguments.before)?, files::read(&arguments.after)?];
    let picture = arguments
        .output
        .as_deref()
        .map(|path| Picture::new(path, arguments, &inputs))
        .transpose()?;
    let has_output_to_itself = picture
        .as_ref()
        .is_some_and(|picture| picture.destination.collides_with(&Destination::StandardOutput));
    if has_output_to_itself && arguments.json {
        return Err(Failure::Bad("error: -o and --json would write to the same place".into()));
    }
    let texts = inputs.each_ref().map(|input| input.text.as_str());
    let reply =
        watch("comparing", |progress| diff::diff(texts, arguments.function.as_deref(), progress));
    let reply = reply
        .map_err(|error| describe(&error, &inputs[usize::from(error.side == Some(Side::After))]))?;
    if let Some(picture) = picture {
        picture.write(&inputs, arguments.function.as_deref(), &reply.summary)?;
    }
    match arguments.json {
        _ if has_output_to_itself => Ok(()),
        true => output::print(format!("{:#}\n", serde_json::json!(reply))),
        false => output::print(listing(&reply)),
    }
}

fn listing(reply: &DiffReply) -> String {
    let mut text = String::new();
    for function in &reply.functions {
        let Some(explanation) = &function.explanation else { continue };
        _ = writeln!(text, "{}  {explanation}", heading(&function.name));
        for BlockOrigin { name, origin } in &function.blocks {
            _ = match origin {
                Some(origin) if origin == name => Ok(()),
                Some(origin) => writeln!(text, "  %{name} comes from %{origin}"),
                None => writeln!(text, "  %{name} is new"),
            };
        }
    }
    format!(
        "{}check: {}\n",
        if text.is_empty() { "no function differs\n" } else { &text },
        reply.summary
    )
}

struct Picture {
    destination: Destination,
    extension: String,
}

impl Picture {
    fn new(path: &Path, arguments: &Diff, inputs: &[Input; 2]) -> Result<Self, Failure> {
        let extension = path
            .extension()
            .map_or("svg".into(), |extension| extension.to_string_lossy().to_lowercase());
        if !["svg", "png", "html", "htm"].contains(&extension.as_str()) {
            return Err(Failure::Bad(format!(
                "error: `diff` writes .svg, .png and .html files, not .{extension}"
            )));
        }
        let destination = Destination::of(path)?;
        match [&arguments.before, &arguments.after]
            .iter()
            .position(|source| destination.is_input(source))
        {
            Some(index) => Err(would_replace_input("-o", &inputs[index].name)),
            None => Ok(Self { destination, extension }),
        }
    }

    fn write(
        self,
        inputs: &[Input; 2],
        function: Option<&str>,
        verdict: &str,
    ) -> Result<(), Failure> {
        // A page that is passed on should not tell where its files were.
        let names = inputs
            .each_ref()
            .map(|input| input.name.rsplit(['/', '\\']).next().unwrap_or_default());
        let log = log_of_files([0, 1].map(|index| (names[index], inputs[index].text.as_str())));
        let fail = |error: Error| Failure::Bad(format!("error: {}", error.message));
        let mut replaying = Replaying::open(log.clone(), function, &mut |_| {}).map_err(fail)?;
        let function = replaying.replay.subject.name.to_string();
        let recording = replaying.recording(Some(0)).map_err(fail)?;
        recording.finished.functions[0].runs[0].steps[0].narration.text +=
            &format!(" Check: {verdict}.");
        let format = if self.extension.starts_with("htm") { Format::Figure } else { Format::Slide };
        let moment = Moment { step: Some(0), ..Moment::default() };
        let drawn = recording
            .export(moment, &Default::default(), format, Default::default())
            .map_err(fail)?;
        match self.extension.as_str() {
            "svg" => self.destination.write(drawn),
            "png" => self.destination.write(png::from_svg(&drawn)?),
            _ => {
                let element = embed::element(&[("function", function)], &log, &drawn);
                self.destination.write(embed::page(&names.join(" → "), &element))
            }
        }
    }
}
