//! One step on 16:9: its title, the graphs before and after, its sentence and the key.

use super::key::SWATCH_WIDTH;
use super::picture::{Picture, Theme, document};
use super::typeset::{self, Panel, paragraph};
use crate::trace::Exhibit;

const SIZE: [i32; 2] = [1280, 720];
const MARGIN: i32 = 24;
const WIDTH: i32 = SIZE[0] - 2 * MARGIN;
const GAP: i32 = 16;
/// Where the labels of the graphs stand, and how tall the graphs may be below them.
const LABELS_TOP: i32 = 50;
const GRAPHS_TOP: i32 = 72;
const GRAPHS_HEIGHT: i32 = 530;
const CAPTION_TOP: i32 = GRAPHS_TOP + GRAPHS_HEIGHT + 8;
const KEY_TOP: i32 = SIZE[1] - 24;
/// "After" leaves at least so much for "Before".
const LEAST_BEFORE: i32 = 220;
const EXHIBIT_WIDTH: i32 = 560;
/// Text of 12 units may come out at 11.2, and at 18.
const SMALLEST_SCALE: f64 = 11.2 / 12.0;
const LARGEST_SCALE: f64 = 1.5;

pub struct Slide<'a> {
    /// Code stands between backticks.
    pub title: &'a str,
    pub caption: &'a str,
    /// The function, the pass and the step's number.
    pub context: &'a str,
    pub before: Option<&'a Picture>,
    pub after: &'a Picture,
    /// It takes the place of `before`.
    pub exhibit: Option<&'a Exhibit>,
}

/// What the picture after should be fitted to.
pub fn room_after(has_exhibit: bool) -> [i32; 2] {
    let width = WIDTH - GAP - if has_exhibit { EXHIBIT_WIDTH } else { LEAST_BEFORE };
    [width, GRAPHS_HEIGHT].map(|length| (f64::from(length) / SMALLEST_SCALE) as i32)
}

/// What `after` leaves for the picture before. It gets some more, and is shrunk: its shape matters most.
pub fn room_before(after: &Picture) -> [i32; 2] {
    let [width, height] = room_after(false);
    [(width + LEAST_BEFORE - after.bounds[2]).clamp(2 * LEAST_BEFORE, WIDTH / 2), height * 5 / 4]
}

impl Slide<'_> {
    pub fn to_document(&self, theme: Theme) -> String {
        let mut slide = Panel::default();
        let context =
            paragraph(self.context, "aside", 14, i32::MAX).scaled_into([WIDTH / 3, 40], 1.0);
        let title = paragraph(self.title, "heading", 24, i32::MAX);
        slide.put(&title.scaled_into([WIDTH - context.size[0] - GAP, 40], 1.0), [MARGIN, 12]);
        slide.put(&context, [SIZE[0] - MARGIN - context.size[0], 22]);
        self.put_graphs(&mut slide);
        slide.put(&self.caption(), [MARGIN, CAPTION_TOP]);
        slide.put(&key(self.after), [MARGIN, KEY_TOP]);
        document([0, 0, SIZE[0], SIZE[1]], &self.title.replace('`', ""), theme, &slide.svg)
    }

    fn put_graphs(&self, slide: &mut Panel) {
        let after = graph(self.after);
        let (label, beside) = match (self.exhibit, self.before) {
            (Some(exhibit), _) => ("", typeset::exhibit(exhibit, EXHIBIT_WIDTH)),
            (None, Some(before)) => ("Before", graph(before)),
            (None, None) => return put_column(slide, "", &after, [MARGIN, WIDTH], LARGEST_SCALE),
        };
        let spare = WIDTH - GAP - after.scaled_into([WIDTH, GRAPHS_HEIGHT], 1.0).size[0];
        let left = match self.exhibit {
            Some(_) => EXHIBIT_WIDTH,
            None => spare.clamp(LEAST_BEFORE, (WIDTH - GAP) / 2),
        };
        let right = WIDTH - GAP - left;
        // "Before" is never the larger, so that growth can be seen.
        let drawn = after.scaled_into([right, GRAPHS_HEIGHT], LARGEST_SCALE);
        let scale = f64::from(drawn.size[0]) / f64::from(after.size[0].max(1));
        put_column(slide, label, &beside, [MARGIN, left], scale.max(1.0));
        put_column(slide, "After", &after, [MARGIN + left + GAP, right], LARGEST_SCALE);
    }

    /// In the largest type that fits.
    fn caption(&self) -> Panel {
        let room = [WIDTH, KEY_TOP - CAPTION_TOP];
        let set = |size| paragraph(self.caption, "", size, WIDTH);
        let fitting = (14..=20).rev().map(set).find(|caption| caption.size[1] <= room[1]);
        fitting.unwrap_or_else(|| set(13)).scaled_into(room, 1.0)
    }
}

/// An exhibit alone, as a file.
pub fn exhibit_document(exhibit: &Exhibit, title: &str, theme: Theme) -> String {
    let Panel { size: [width, height], svg } = typeset::exhibit(exhibit, EXHIBIT_WIDTH);
    document([-GAP, -GAP, width + 2 * GAP, height + 2 * GAP], title, theme, &svg)
}

fn put_column(slide: &mut Panel, label: &str, panel: &Panel, [x, width]: [i32; 2], largest: f64) {
    let scaled = panel.scaled_into([width, GRAPHS_HEIGHT], largest);
    let label = paragraph(label, "aside", 15, width);
    slide.put(&label, [x + (width - label.size[0]) / 2, LABELS_TOP]);
    slide.put(&scaled, [x + (width - scaled.size[0]) / 2, GRAPHS_TOP]);
}

fn graph(picture: &Picture) -> Panel {
    let [x, y, width, height] = picture.bounds;
    let svg = format!("<g transform=\"translate({} {})\">{}</g>", -x, -y, picture.elements());
    Panel { size: [width, height], svg }
}

fn key(picture: &Picture) -> Panel {
    let mut key = Panel::default();
    for entry in &picture.key {
        let x = key.size[0] + MARGIN.min(key.size[0]);
        key.put(&Panel { size: [SWATCH_WIDTH, 14], svg: entry.swatch.clone() }, [x, 2]);
        key.put(&paragraph(entry.meaning, "aside", 13, WIDTH), [x + SWATCH_WIDTH + 6, 0]);
    }
    key
}
