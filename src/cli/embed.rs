//! The markup of a `<loop-scope>` element.

use crate::view::Escaped;

/// It is one line, since a blank one would end it in Markdown. `fallback` is markup.
pub fn element(attributes: &[(&str, String)], source: &str, fallback: &str) -> String {
    let attributes = String::from_iter(
        attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", Escaped(value))),
    );
    let line = |line: &str| {
        Vec::from_iter(line.split('\t').map(|cell| Escaped(cell).to_string())).join("&#9;")
            + "&#10;"
    };
    // HTML drops the first line end of a `pre`, so it gets one to drop.
    format!(
        "<loop-scope v=\"2\"{attributes}><pre>&#10;{}</pre>{fallback}</loop-scope>",
        String::from_iter(source.lines().map(line))
    )
}
