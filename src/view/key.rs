//! The key to a picture's colours. It lists only those that the picture has.

use serde::Serialize;

use super::picture::Shape;

pub const SWATCH_WIDTH: i32 = 22;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KeyEntry {
    /// One SVG element, 22 wide and 14 high.
    pub swatch: String,
    pub meaning: &'static str,
}

#[derive(Clone, Copy)]
enum Mark {
    Edge,
    Block,
    /// Behind a line of text.
    Band,
    Text,
}

/// Each is a kind of mark, the class that it has, and what that means.
const MARKS: [(Mark, &str, &str); 23] = [
    (Mark::Band, "new", "changed"),
    (Mark::Text, "ghost", "removed"),
    (Mark::Edge, "changed", "new edge"),
    (Mark::Edge, "ghost", "old edge"),
    (Mark::Edge, "incoming", "incoming"),
    (Mark::Edge, "internal", "internal"),
    (Mark::Edge, "outgoing", "outgoing"),
    (Mark::Block, "subject", "in question"),
    (Mark::Block, "area", "repaired"),
    (Mark::Block, "problem", "in the way"),
    (Mark::Band, "problem", "in the way"),
    (Mark::Block, "dominator", "dominates it"),
    (Mark::Block, "dominated", "dominated by it"),
    (Mark::Block, "frontier", "frontier"),
    (Mark::Block, "fore", "Fore"),
    (Mark::Block, "sub", "Sub"),
    (Mark::Block, "aft", "Aft"),
    (Mark::Block, "copy", "a copy"),
    (Mark::Band, "copy", "a copy"),
    (Mark::Block, "folded", "folded"),
    (Mark::Block, "unseen", "not in this dump"),
    (Mark::Edge, "back", "back edge"),
    (Mark::Edge, "retreating", "closes a cycle"),
];

pub fn key(shapes: &[Shape]) -> Vec<KeyEntry> {
    let mut entries: Vec<KeyEntry> = Vec::new();
    for (mark, class, meaning) in MARKS {
        if entries.iter().all(|entry| entry.meaning != meaning) {
            let swatch = shapes.iter().find_map(|shape| swatch(mark, class, &shape.svg));
            entries.extend(swatch.map(|swatch| KeyEntry { swatch, meaning }));
        }
    }
    entries
}

/// None unless `svg` has such a mark. Users' text is escaped, so it can pass for none.
fn swatch(mark: Mark, class: &str, svg: &str) -> Option<String> {
    let classes = svg.split('"').nth(1)?;
    let is_a = |kind: &str| classes.starts_with(kind) && classes.split(' ').any(|own| own == class);
    match mark {
        Mark::Edge if is_a("edge") => Some(format!(
            "<g class=\"edge {class}\"><path d=\"M0 7H16\"/><path class=\"head\" d=\"M22 7L15 3V11z\"/></g>"
        )),
        Mark::Block if is_a("block") => {
            let colour = classes.split(' ').find(|own| class == "copy" && own.starts_with("copy-"));
            Some(format!(
                "<g class=\"block {class} {}\"><rect class=\"box\" x=\"1\" y=\"1\" width=\"20\" height=\"12\" rx=\"3\"/></g>",
                colour.unwrap_or("sample"),
            ))
        }
        Mark::Band => {
            let mut bands =
                svg.split("<rect class=\"band ").skip(1).filter_map(|rest| rest.split('"').next());
            let own = bands.find(|own| own.split(' ').next() == Some(class))?;
            Some(format!(
                "<g><rect class=\"band {own}\" x=\"1\" y=\"1\" width=\"20\" height=\"12\" rx=\"3\"/></g>"
            ))
        }
        Mark::Text
            if classes.starts_with("block") && svg.contains(&format!(" class=\"{class}\"")) =>
        {
            Some(format!("<g class=\"block\"><text class=\"{class}\" y=\"11\">abc</text></g>"))
        }
        _ => None,
    }
}
