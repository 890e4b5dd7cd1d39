//! How far a run may go.

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub struct Limits {
    pub steps: u64,
    pub bytes: u64,
}

impl Limits {
    pub const USUAL_STEPS: u32 = 50_000_000;
    pub const USUAL_MEBIBYTES: u32 = 32;
    /// A byte of the program's takes eight of ours, and two runs must fit in wasm's 4 GiB.
    pub const MOST_MEBIBYTES: u32 = 128;

    pub fn new(steps: Option<u32>, mebibytes: Option<u32>) -> Result<Self> {
        let mebibytes = mebibytes.unwrap_or(Self::USUAL_MEBIBYTES);
        if !(1..=Self::MOST_MEBIBYTES).contains(&mebibytes) {
            let message = format!("the memory must be from 1 to {} MiB", Self::MOST_MEBIBYTES);
            return Err(Error::new("bad-request", message));
        }
        let steps = steps.unwrap_or(Self::USUAL_STEPS).into();
        Ok(Self { steps, bytes: u64::from(mebibytes) << 20 })
    }
}
