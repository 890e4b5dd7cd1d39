//! The command line and the local server.

mod api;
mod arguments;
mod assets;
mod deps;
mod diagnostics;
mod diff;
mod drawing;
mod embed;
mod files;
mod interpret;
mod loops;
mod mark;
mod mdbook;
mod opt;
mod output;
mod png;
mod progress;
mod render;
mod serve;
mod site;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command, Supports};

/// Why a command did not succeed.
enum Failure {
    /// The answer is no: the named loop was refused, or two versions differ.
    Negative(String),
    /// Bad input or usage, as a finished message.
    Bad(String),
    /// Whoever reads our output has stopped reading.
    ClosedPipe,
}

/// Runs the `loopscope` command with this process's arguments.
pub fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Serve(arguments) => serve::serve(&arguments),
        Command::Opt(arguments) => opt::opt(&arguments),
        Command::Deps(arguments) => deps::deps(&arguments),
        Command::Diff(arguments) => diff::diff(&arguments),
        Command::Mark(arguments) => mark::mark(&arguments),
        Command::Loops(arguments) => loops::loops(&arguments),
        Command::Render(arguments) => render::render(&arguments),
        Command::Run(arguments) => interpret::run(&arguments),
        Command::Check(arguments) => interpret::check(&arguments),
        Command::Site { folder } => site::write(&folder),
        Command::Mdbook { supports: None } => mdbook::preprocess(),
        Command::Mdbook { supports: Some(Supports::Supports { renderer }) } => {
            mdbook::supports(&renderer)
        }
        Command::Api => api::api(),
    };
    let (status, message) = match result {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Negative(message)) => (1, message),
        Err(Failure::Bad(message)) => (2, message),
    };
    diagnostics::say(&message);
    ExitCode::from(status)
}
