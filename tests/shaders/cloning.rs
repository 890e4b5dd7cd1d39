//! `clone` on random blocks and edges gives a valid, equivalent shader, or names the rule against it.

use fastrand::Rng;

use crate::shaders::cases::check_cases;
use crate::shaders::corpus::{self, Sample};
use crate::shaders::listing::Listing;
use crate::shaders::random_clone::RandomClone;
use crate::shaders::{engine, khronos};
use crate::support::totals::Totals;
use crate::support::{Verdict, ensure};

/// The one rule that cannot be mended.
pub const ONE_ENTRY: &str = "a cycle may be entered only at its loop header";

struct Subject<'a> {
    assembly: &'a str,
    target: &'a str,
    can_run: bool,
}

impl Subject<'_> {
    fn try_clone(&self, pipeline: &str, is_reducible: bool, totals: &Totals) -> Verdict {
        let output = engine::transform_in_process(self.assembly, pipeline, self.target)?;
        totals.add("tried", 1);
        if let Some(reason) =
            output.report.results.iter().find_map(|outcome| outcome.reason.as_ref())
        {
            totals.add(&format!("refused as {}", reason.code), 1);
            if !is_reducible && reason.message.ends_with(ONE_ENTRY) {
                return Ok(());
            }
            return output.report.ensure_refusals_among(&["convergent"]);
        }
        ensure(output.report.results[0].status == "applied", "it is neither applied nor refused")?;
        totals.add("applied", 1);
        if !self.can_run {
            return Ok(());
        }
        let reply = engine::check(self.assembly, &output.text()?, 6)?;
        ensure(reply["verdict"] == "no-difference", reply["functions"].to_string())
    }

    /// The error is the pipeline that fails, and its fault.
    fn try_clones(&self, rng: &mut Rng, totals: &Totals) -> Result<(), (String, String)> {
        let listing = Listing::new(self.assembly);
        (0..if corpus::is_long_mode() { 20 } else { 2 }).try_for_each(|_| {
            let clone = RandomClone::new(&listing, rng);
            let pipeline = clone.pipeline() + if rng.u8(..3) == 0 { ",cleanup" } else { "" };
            self.try_clone(&pipeline, clone.is_reducible(), totals)
                .map_err(|binary| (pipeline, binary))
        })
    }
}

fn try_sample(sample: &Sample, totals: &Totals) -> Verdict {
    let mut rng = Rng::with_seed(sample.seed);
    sample.forms.iter().try_for_each(|form| {
        let assembly = &khronos::disassemble(&form.binary, &[])?;
        Subject { assembly, target: sample.target, can_run: true }
            .try_clones(&mut rng, totals)
            .map_err(|(pipeline, fault)| sample.blame(form, assembly.as_bytes(), &pipeline, &fault))
    })
}

#[test]
fn most_random_clones_apply_and_all_are_right() {
    let totals = Totals::default();
    corpus::check_samples(&corpus::seeds(), |sample| try_sample(sample, &totals));
    check_cases(|case| {
        let can_run = !case.says("; run: no");
        Subject { assembly: &case.source, target: &case.target, can_run }
            .try_clones(&mut Rng::with_seed(case.source.len() as u64), &totals)
            .map_err(|(pipeline, fault)| format!("{pipeline}: {fault}"))
    });
    if corpus::is_long_mode() {
        totals.print("Random clones");
    }
    if corpus::is_whole() {
        totals.assert_share("applied", 70, "tried");
    }
}
