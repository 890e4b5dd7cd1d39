//! Writing output whole or not at all, and never over a file that the command also reads or writes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::Failure;

/// The parts of one output, in order.
pub type Pieces = Vec<Vec<u8>>;

pub fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    write_to(io::stdout().lock(), Path::new("standard output"), text.as_ref())
}

fn write_to(mut stream: impl Write, name: &Path, bytes: &[u8]) -> Result<(), Failure> {
    stream.write_all(bytes).and_then(|()| stream.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => cannot_write(name, &error),
    })
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::Bad(format!("error: cannot write {}: {error}", path.display()))
}

/// Where a path leads.
#[derive(PartialEq)]
pub enum Destination {
    StandardOutput,
    StandardError,
    /// A device, a pipe or an open descriptor, which is written to and not replaced.
    Stream(PathBuf),
    /// With every link resolved, so that what a link points to is replaced, and not the link.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> Result<Self, Failure> {
        if path == "-" {
            return Ok(Self::StandardOutput);
        }
        Self::resolve(path).map_err(|error| cannot_write(path, &error))
    }

    /// Follows links one by one, since `/dev/stdout` leads by way of a descriptor to a plain file.
    fn resolve(path: &Path) -> io::Result<Self> {
        const MOST_LINKS: usize = 40;
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            let (Some(folder), Some(name), false) =
                (path.parent(), path.file_name(), names_a_folder || path.is_dir())
            else {
                return Err(io::ErrorKind::IsADirectory.into());
            };
            let folder = fs::canonicalize(folder)?;
            let resolved = folder.join(name);
            if fs::canonicalize("/dev/fd").is_ok_and(|descriptors| descriptors == folder) {
                return Ok(match name.to_str() {
                    Some("1") => Self::StandardOutput,
                    Some("2") => Self::StandardError,
                    _ => Self::Stream(resolved),
                });
            }
            match fs::read_link(&resolved) {
                Ok(target) => path = folder.join(target),
                Err(_) if resolved.exists() && !resolved.is_file() => {
                    return Ok(Self::Stream(resolved));
                }
                Err(_) => return Ok(Self::File(resolved)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    /// Whether writing here would change the file that is read from `input`.
    pub fn is_input(&self, input: &Path) -> bool {
        let input = if input == "-" { Handle::stdin().ok() } else { plain_file(input) };
        input.is_some() && input == self.plain_file()
    }

    /// Whether one of two outputs would replace the other, or run into it.
    pub fn collides_with(&self, other: &Self) -> bool {
        let is_one_file = self.plain_file().is_some() && self.plain_file() == other.plain_file();
        is_one_file || self == other && *self != Self::Stream("/dev/null".into())
    }

    fn plain_file(&self) -> Option<Handle> {
        let is_plain =
            |handle: &Handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file());
        match self {
            Self::StandardOutput => Handle::stdout().ok().filter(is_plain),
            Self::StandardError => Handle::stderr().ok().filter(is_plain),
            Self::Stream(path) | Self::File(path) => plain_file(path),
        }
    }

    /// Does all that can fail short of changing anything.
    pub fn stage(self, pieces: Pieces) -> Result<Staged, Failure> {
        Ok(match self {
            Self::StandardOutput => {
                Staged::Streamed("standard output".into(), Box::new(io::stdout()), pieces)
            }
            Self::StandardError => {
                Staged::Streamed("standard error".into(), Box::new(io::stderr()), pieces)
            }
            Self::Stream(path) => {
                let stream = File::options().append(true).open(&path);
                let stream = stream.map_err(|error| cannot_write(&path, &error))?;
                Staged::Streamed(path, Box::new(stream), pieces)
            }
            Self::File(path) => {
                let file = write_beside(&path, &pieces);
                let file = file.map_err(|error| cannot_write(&path, &error))?;
                Staged::Replacing(path, file)
            }
        })
    }

    pub fn write(self, contents: impl Into<Vec<u8>>) -> Result<(), Failure> {
        self.stage(vec![contents.into()])?.commit()
    }
}

/// Opening anything else, such as a named pipe, could wait for ever.
fn plain_file(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}

fn write_beside(path: &Path, pieces: &Pieces) -> io::Result<NamedTempFile> {
    let create = |temporary: &Path| File::create_new(temporary);
    let file = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
    let mut writer = io::BufWriter::with_capacity(1 << 18, file.as_file());
    pieces.iter().try_for_each(|piece| writer.write_all(piece))?;
    writer.into_inner()?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}

/// Output that is ready, but not yet in its place.
pub enum Staged {
    Streamed(PathBuf, Box<dyn Write>, Pieces),
    Replacing(PathBuf, NamedTempFile),
}

impl Staged {
    pub fn commit(self) -> Result<(), Failure> {
        match self {
            Self::Streamed(name, stream, pieces) => write_to(stream, &name, &pieces.concat()),
            Self::Replacing(path, file) => match file.persist(&path) {
                Ok(_) => Ok(()),
                Err(failure) => Err(cannot_write(&path, &failure.error)),
            },
        }
    }
}

/// Streams come first: a write to one can still fail, and then no file has been replaced.
pub fn commit_all(mut outputs: Vec<Staged>) -> Result<(), Failure> {
    outputs.sort_by_key(|output| matches!(output, Staged::Replacing(..)));
    for output in outputs {
        match output.commit() {
            Ok(()) | Err(Failure::ClosedPipe) => {}
            Err(failure) => return Err(failure),
        }
    }
    Ok(())
}

/// The error for an option that names the input.
pub fn would_replace_input(option: &str, input: &str) -> Failure {
    Failure::Bad(format!("error: {option} would overwrite the input, {input}; name another file"))
}
