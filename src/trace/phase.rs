//! Phases: the kinds of step. A pass declares its own, beside its narration.

use serde::Serialize;

#[derive(Debug)]
pub struct Phase {
    /// Links and embeds store it, so it never changes.
    pub id: &'static str,
    /// The function that does this work in a production compiler.
    pub upstream: &'static str,
    pub chapter: Chapter,
    pub purpose: Purpose,
    /// What each of its parts is about, as in "edge by edge".
    pub part: &'static str,
    /// Whether the cached dominators and loops still describe the graph after it.
    pub analyses_are_current: bool,
    pub new_layout: Option<NewLayout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Chapter {
    /// From C to SSA form.
    Lower,
    Prepare,
    /// One run of the cloner.
    Clone,
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Works,
    /// It begins a new chapter, even after one of the same kind.
    Opens,
    /// It only shows the result.
    Concludes,
    /// It takes back what a refused pass had done.
    Undoes,
}

/// On which side of a step the pictures stop sharing one layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NewLayout {
    Before,
    After,
}

impl Phase {
    pub const fn new(id: &'static str, upstream: &'static str) -> Self {
        Self {
            id,
            upstream,
            chapter: Chapter::Own,
            purpose: Purpose::Works,
            part: "part",
            analyses_are_current: true,
            new_layout: None,
        }
    }

    pub const fn in_chapter(self, chapter: Chapter) -> Self {
        Self { chapter, ..self }
    }

    pub const fn by(self, part: &'static str) -> Self {
        Self { part, ..self }
    }

    pub const fn opening(self) -> Self {
        Self { purpose: Purpose::Opens, ..self }
    }

    pub const fn concluding(self) -> Self {
        Self { purpose: Purpose::Concludes, ..self }
    }

    pub const fn undoing(self) -> Self {
        Self { purpose: Purpose::Undoes, ..self }
    }

    pub const fn leaving_analyses_stale(self) -> Self {
        Self { analyses_are_current: false, ..self }
    }

    pub const fn laid_out_anew(self, when: NewLayout) -> Self {
        Self { new_layout: Some(when), ..self }
    }

    /// "close SSA"
    pub fn in_words(&self) -> String {
        self.id.replace('-', " ").replace("ssa", "SSA")
    }
}
