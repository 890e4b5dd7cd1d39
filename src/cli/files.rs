//! Reading input, and writing output whole or not at all.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Failure;
use crate::lang::{Encoding, LARGEST_SOURCE, TOO_LARGE, disassemble, is_binary};

pub struct Input {
    pub name: String,
    pub text: String,
    /// Present if the text was made from a SPIR-V binary.
    pub encoding: Option<Encoding>,
}

pub fn read(path: &Path) -> Result<Input, Failure> {
    let (name, bytes) = if path == "-" {
        ("<stdin>".to_string(), read_within_limit(io::stdin(), 0))
    } else {
        let size = fs::metadata(path).map_or(0, |it| it.len());
        let bytes = fs::File::open(path).and_then(|file| read_within_limit(file, size));
        (path.display().to_string(), bytes)
    };
    let bytes =
        bytes.map_err(|error| Failure::Bad(format!("error: cannot read {name}: {error}")))?;
    if is_binary(&bytes) {
        let (text, encoding) = disassemble(&bytes)
            .map_err(|error| Failure::Bad(format!("error: {name}: {}", error.message)))?;
        return Ok(Input {
            name: format!("{name} (disassembled)"),
            text,
            encoding: Some(encoding),
        });
    }
    // It heeds a byte-order mark, and so reads UTF-16 too. What is not text is found later.
    let decode = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.into_owned();
    let text = match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => text,
        Ok(marked) => decode(marked.as_bytes()),
        Err(other) => decode(other.as_bytes()),
    };
    Ok(Input { name, text, encoding: None })
}

/// A device or a pipe has no `size`, and may have no end.
fn read_within_limit(stream: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), LARGEST_SOURCE as u64);
    if size > limit {
        return Err(io::Error::other(TOO_LARGE));
    }
    bytes.try_reserve_exact(size as usize)?;
    let mut stream = stream.take(limit);
    stream.read_to_end(&mut bytes)?;
    match stream.into_inner().read(&mut [0])? {
        0 => Ok(bytes),
        _ => Err(io::Error::other(TOO_LARGE)),
    }
}

pub fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_ref()).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => cannot_write(Path::new("standard output"), &error),
    })
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::Bad(format!("error: cannot write {}: {error}", path.display()))
}

/// The parts of one output, in order.
pub type Pieces = Vec<Vec<u8>>;

/// Output that is ready, but not yet in its place.
pub enum Staged {
    Printed(Vec<u8>),
    /// A device or a pipe, which must be written to and not replaced.
    Streamed(PathBuf, Vec<u8>),
    Replacing(PathBuf, NamedTempFile),
}

impl Staged {
    pub fn new(path: &Path, contents: impl Into<Vec<u8>>) -> Result<Self, Failure> {
        Self::of_pieces(path, vec![contents.into()])
    }

    pub fn of_pieces(path: &Path, pieces: Pieces) -> Result<Self, Failure> {
        match fs::metadata(path) {
            _ if path == "-" => Ok(Self::Printed(pieces.concat())),
            Ok(existing) if !existing.is_file() => Ok(Self::Streamed(path.into(), pieces.concat())),
            existing => Self::beside(path, &pieces, existing.ok())
                .map_err(|error| cannot_write(path, &error)),
        }
    }

    fn beside(path: &Path, pieces: &Pieces, existing: Option<fs::Metadata>) -> io::Result<Self> {
        // Replace what a link points to, not the link.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let create = |temporary: &Path| fs::File::create_new(temporary);
        let file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
        let mut writer = io::BufWriter::with_capacity(1 << 18, file.as_file());
        pieces.iter().try_for_each(|it| writer.write_all(it))?;
        writer.into_inner()?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self::Replacing(path, file))
    }

    pub fn commit(self) -> Result<(), Failure> {
        match self {
            Self::Printed(bytes) => print(bytes),
            Self::Streamed(path, bytes) => {
                fs::write(&path, bytes).map_err(|error| cannot_write(&path, &error))
            }
            Self::Replacing(path, file) => {
                file.persist(&path).map(drop).map_err(|it| cannot_write(&path, &it.error))
            }
        }
    }
}
