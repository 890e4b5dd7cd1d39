//! Reading input.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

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
        let size = fs::metadata(path).map_or(0, |metadata| metadata.len());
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
