//! The phases of a job, one by one, for `benches/phases.rs`. Bad input is a panic here.

use std::hint::black_box;

use crate::analysis::{Analyses, verify};
use crate::job::Job;
use crate::lang::Program;
use crate::transform::Options;

pub struct Sample(Program);

impl Sample {
    pub fn read(source: &str) -> Self {
        Self(Program::read(source, None).expect("the sample is valid"))
    }

    pub fn analyze(&self) {
        for function in self.0.module.functions.iter() {
            drop(black_box(Analyses::compute(function)));
        }
    }

    pub fn verify(&self) {
        assert!(self.0.module.functions.iter().all(|function| verify(function).is_empty()));
    }

    /// Returns the result whole, so that it is freed after the clock has stopped.
    pub fn transform(self, pipeline: &str, record: bool) -> impl Sized + use<> {
        let (job, options) =
            (Job { pipeline, ..Job::default() }, Options { record, ..Options::default() });
        job.run_on(self.0, options, &mut |_| {}).expect("the pipeline is valid")
    }

    pub fn write(&self) -> String {
        self.0.write()
    }
}
