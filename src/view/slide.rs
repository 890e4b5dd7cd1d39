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
/// A graph that would have to shrink to less than this is cropped.
const SMALLEST_WHOLE: f64 = 0.4;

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
        let context = paragraph(&self.context.replace('`', "'"), "aside", 14, i32::MAX)
            .scaled_into([WIDTH / 3, 40], 1.0);
        let title = paragraph(self.title, "heading", 24, i32::MAX);
        slide.put(&title.scaled_into([WIDTH - context.size[0] - GAP, 40], 1.0), [MARGIN, 12]);
        slide.put(&context, [SIZE[0] - MARGIN - context.size[0], 22]);
        self.put_graphs(&mut slide);
        slide.put(&self.caption(), [MARGIN, CAPTION_TOP]);
        slide.put(&key(self.after), [MARGIN, KEY_TOP]);
        document([0, 0, SIZE[0], SIZE[1]], &self.title.replace('`', ""), theme, &slide.svg)
    }

    fn put_graphs(&self, slide: &mut Panel) {
        let (label_after, after) = graph(self.after, "After", room_after(self.exhibit.is_some()));
        let spare = WIDTH - GAP - after.scaled_into([WIDTH, GRAPHS_HEIGHT], 1.0).size[0];
        let left = match (self.exhibit, self.before) {
            (Some(_), _) => EXHIBIT_WIDTH,
            (None, Some(_)) => spare.clamp(LEAST_BEFORE, (WIDTH - GAP) / 2),
            (None, None) => return put_column(slide, "", &after, [MARGIN, WIDTH], LARGEST_SCALE),
        };
        let right = WIDTH - GAP - left;
        if let Some(exhibit) = self.exhibit {
            put_column(slide, "", &typeset::exhibit(exhibit, left), [MARGIN, left], 1.0);
        } else if let Some(before) = self.before {
            // "Before" is never the larger, so that growth can be seen.
            let largest = after.scale_into([right, GRAPHS_HEIGHT]).min(LARGEST_SCALE);
            let (label, before) = graph(before, "Before", [left, GRAPHS_HEIGHT]);
            put_column(slide, &label, &before, [MARGIN, left], largest);
        }
        put_column(slide, &label_after, &after, [MARGIN + left + GAP, right], LARGEST_SCALE);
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

/// With its label. Of one that is far too large for `room`, the part where the step begins its work.
fn graph(picture: &Picture, label: &str, room: [i32; 2]) -> (String, Panel) {
    let fits = |&[.., width, height]: &[i32; 4]| {
        let least = [width, height].map(|length| (f64::from(length) * SMALLEST_WHOLE) as i32);
        least[0] <= room[0] && least[1] <= room[1]
    };
    let [left, top, wide, _] = picture.action.unwrap_or(picture.focus);
    let width = picture.bounds[2].min(room[0] * 3 / 2);
    let start = [left + (wide - width) / 2, top, width, room[1] * 3 / 2];
    let shown = [picture.bounds, picture.focus].into_iter().find(fits).unwrap_or(start);
    let [x, y, width, height] = shown;
    let svg = format!(
        "<svg width=\"{width}\" height=\"{height}\" viewBox=\"{x} {y} {width} {height}\">{}</svg>",
        picture.elements()
    );
    let label = if shown == picture.bounds { label.into() } else { format!("{label}, in part") };
    (label, Panel { size: [width, height], svg })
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
