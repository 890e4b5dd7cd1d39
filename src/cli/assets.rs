//! The playground, the lessons and the element, as they are built into the binary.

use include_dir::{Dir, DirEntry, include_dir};

const INDEX: &[u8] = include_bytes!("../../index.html");
static PKG: Dir = include_dir!("$CARGO_MANIFEST_DIR/pkg");
/// Cargo does not watch that folder. It does watch this file, which changes whenever the folder does.
const _: &str = include_str!("../../pkg/sources.sha256");

/// Each file's path from the top of a site, with its contents.
pub fn all() -> Vec<(String, &'static [u8])> {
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
        Some(inner) => PKG.get_file(inner).map(|file| file.contents()),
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
