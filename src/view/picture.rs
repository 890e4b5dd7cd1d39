//! A finished picture. The page patches its shapes into the DOM; an export joins them in a file.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use super::framing::Framing;
use super::key::{KeyEntry, key};
use super::layout::{Point, Rect};
use super::order::Order;
use super::plain::with_styles_as_attributes;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    /// Boxes are `[x, y, width, height]`.
    pub bounds: [i32; 4],
    /// The transformed loop with its copies and neighbours, or everything.
    pub focus: [i32; 4],
    /// All that this step changes or names, if anything.
    pub action: Option<[i32; 4]>,
    /// A point to hold still when this picture replaces another, or stands beside one.
    pub anchor: Point,
    /// In painting order.
    pub shapes: Vec<Shape>,
    /// For C: the words by which sentences name blocks and values, each with its name in the IR.
    pub words: BTreeMap<String, String>,
    /// What its colours mean.
    pub key: Vec<KeyEntry>,
    /// The drawings of the step's exhibit: an iteration space in each order, or a graph of statements.
    pub orders: Vec<Order>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Shape {
    /// The same in every picture of a trace.
    pub key: String,
    /// One SVG element.
    pub svg: String,
    /// A block's or region's top left and bottom right, or the corners of an edge.
    pub points: Vec<Point>,
    /// The key of the shape that this one is a copy of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

impl Picture {
    pub(super) fn new(
        shapes: Vec<Shape>,
        Framing { bounds, focus, action, anchor }: Framing,
        words: BTreeMap<String, String>,
        orders: Vec<Order>,
    ) -> Self {
        let as_array = |Rect { x, y, width, height }| [x, y, width, height];
        Self {
            bounds: as_array(bounds),
            focus: as_array(focus),
            action: action.map(as_array),
            anchor,
            key: key(&shapes),
            shapes,
            words,
            orders,
        }
    }

    /// A complete SVG file.
    pub fn to_document(&self, title: &str, theme: Theme) -> String {
        document(self.bounds, title, theme, &self.elements())
    }

    pub(super) fn elements(&self) -> String {
        self.shapes.iter().flat_map(|shape| [shape.svg.as_str(), "\n"]).collect()
    }
}

/// A complete SVG file, which needs no style sheet.
pub fn document(bounds: [i32; 4], title: &str, theme: Theme, elements: &str) -> String {
    let [x, y, width, height] = bounds;
    let theme = match theme {
        Theme::Light => "light",
        Theme::Dark => "dark",
    };
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"cfg\" data-theme=\"{theme}\" role=\"img\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"{x} {y} {width} {height}\">\n<title>{}</title>\n\
         <rect class=\"paper\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"/>\n{elements}</svg>\n",
        Escaped(title),
    );
    with_styles_as_attributes(&svg, include_str!("graph.css"))
}

/// Text that stays text in an element or a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.write_char('\u{fffd}'),
            _ => out.write_char(letter),
        })
    }
}
