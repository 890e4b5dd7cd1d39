//! Counts of what a suite really did, so that it cannot pass by doing nothing.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Mutex;

/// Shared by all threads of a test.
#[derive(Default)]
pub struct Totals(Mutex<BTreeMap<String, u64>>);

impl Totals {
    /// Counts `amount` more of something.
    pub fn add(&self, what: &str, amount: u64) {
        *self.0.lock().unwrap().entry(what.into()).or_default() += amount;
    }

    /// Zero for what never happened.
    pub fn get(&self, what: &str) -> u64 {
        self.0.lock().unwrap().get(what).copied().unwrap_or(0)
    }

    /// Also fails if there is no `whole`.
    pub fn assert_share(&self, part: &str, percent: u64, whole: &str) {
        let (some, all) = (self.get(part), self.get(whole));
        assert!(all > 0 && some * 100 >= all * percent, "only {some} {part}, of {all} {whole}");
    }

    /// Unlike `eprint!`, this is not swallowed by the test harness.
    pub fn print(&self, title: &str) {
        let mut report = format!("\n{title}\n");
        for (what, amount) in self.0.lock().unwrap().iter() {
            report += &format!("{amount:>9} {what}\n");
        }
        std::io::stderr().write_all(report.as_bytes()).unwrap();
    }
}
