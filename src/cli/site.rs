//! `site`: copies the built-in assets to a folder, where it replaces only what it wrote before.

use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::output::{Destination, cannot_write};
use super::{Failure, assets};

/// Lists what was written: a heading, then a digest and a path on each line.
const MANIFEST: &str = "loopscope-site.txt";
const HEADING: &str = "# Written by `loopscope site`, format 1. It replaces only the files below.";

pub fn write(folder: &Path) -> Result<(), Failure> {
    let manifest = folder.join(MANIFEST);
    let written = match fs::read(&manifest) {
        Ok(bytes) if bytes.starts_with(HEADING.as_bytes()) => {
            String::from_utf8_lossy(&bytes).into_owned()
        }
        _ if manifest.symlink_metadata().is_ok() => return Err(not_ours(&manifest, folder)),
        _ => String::new(),
    };
    let mut files = assets::all();
    files.sort();
    for (name, contents) in &files {
        let path = folder.join(name);
        let may_replace = match fs::read(&path) {
            Ok(old) => old == *contents || written.lines().any(|line| line == entry(name, &old)),
            Err(_) => path.symlink_metadata().is_err(),
        };
        if !may_replace {
            return Err(not_ours(&path, folder));
        }
    }

    // The manifest comes last. If this is cut short, each file is either listed or current.
    let mut listing = format!("{HEADING}\n");
    for (name, contents) in &files {
        update(&folder.join(name), contents)?;
        listing += &(entry(name, contents) + "\n");
    }
    update(&manifest, listing.as_bytes())
}

fn entry(name: &str, contents: &[u8]) -> String {
    let digest =
        String::from_iter(Sha256::digest(contents).iter().map(|byte| format!("{byte:02x}")));
    format!("{digest}  {name}")
}

fn not_ours(path: &Path, folder: &Path) -> Failure {
    Failure::Bad(format!(
        "error: {} is in the way: {MANIFEST} does not list it as it is now. \
         Remove it, or name a folder of its own, such as {}",
        path.display(),
        folder.join("loopscope").display()
    ))
}

/// A file that is current is left alone, or a site generator that watches it would build again for ever.
fn update(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| cannot_write(path, &error))?;
    Destination::of(path)?.write(contents)
}
