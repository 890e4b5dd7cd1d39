//! The playground, the lessons and the element, as they are built into the binary.

use std::fs;
use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};

use super::Failure;
use super::files::{Staged, cannot_write};

const INDEX: &[u8] = include_bytes!("../../index.html");
static PKG: Dir = include_dir!("$CARGO_MANIFEST_DIR/pkg");
/// Cargo does not watch that folder. It does watch this file, which changes whenever the folder does.
const _: &str = include_str!("../../pkg/sources.sha256");

/// Each file's path from the top of a site, with its contents.
fn all() -> Vec<(String, &'static [u8])> {
    let (mut files, mut pending) =
        (vec![("index.html".into(), INDEX)], Vec::from_iter(PKG.entries()));
    while let Some(entry) = pending.pop() {
        match entry {
            DirEntry::Dir(folder) => pending.extend(folder.entries()),
            DirEntry::File(file) => files.push((
                format!("pkg/{}", file.path().display()).replace('\\', "/"),
                file.contents(),
            )),
        }
    }
    files
}

pub fn find(path: &str) -> Option<&'static [u8]> {
    match path.strip_prefix("pkg/") {
        Some(inner) => PKG.get_file(inner).map(|it| it.contents()),
        None => (path == "index.html").then_some(INDEX),
    }
}

pub fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "text/plain; charset=utf-8",
    }
}

pub fn write(folder: &Path) -> Result<(), Failure> {
    let index = folder.join("index.html");
    let is_ours = |page: Vec<u8>| String::from_utf8_lossy(&page).contains("pkg/playground.js");
    if !fs::read(&index).map_or(true, is_ours) {
        let advice =
            format!("name a folder of its own, such as {}", folder.join("loopscope").display());
        return Err(Failure::Bad(format!("error: {} is another page; {advice}", index.display())));
    }
    all().into_iter().try_for_each(|(path, contents)| update(&folder.join(path), contents))
}

/// A file that is current is left alone, or a site generator that watches it would build again for ever.
pub fn update(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    if fs::read(path).is_ok_and(|it| it == contents) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| cannot_write(path, &error))?;
    Staged::new(path, contents)?.commit()
}
