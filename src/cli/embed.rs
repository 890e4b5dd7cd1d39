//! The markup of a `<loop-scope>` element, and a page that holds nothing else.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::assets;
use crate::view::Escaped;

/// What `standalone.js` looks for in its page.
const ENGINE: &str = "loopscope_bg.wasm";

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

/// It holds the engine too, so it works offline and from `file://`.
pub fn page(title: &str, element: &str) -> String {
    let asset = |name: &str| assets::find(&format!("pkg/{name}")).expect("pkg/ is built in");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{} – Loopscope</title>\n\
         {element}\n<script type=\"application/wasm\" id=\"{ENGINE}\">{}</script>\n<script>{}</script>\n</html>\n",
        Escaped(title),
        BASE64_STANDARD.encode(asset(ENGINE)),
        String::from_utf8_lossy(asset("standalone.js")),
    )
}
