//! Hands a job's functions to all cores, one at a time, so that few are in memory at once.
//!
//! This only schedules. What is done to each function is the [`Plan`]'s business.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::Job;
use super::plan::Plan;
use crate::ir::Function;
use crate::lang::{Body, Dialect, Outline, outline};
use crate::sort::Sort;
use crate::trace::Run;
use crate::transform::{Allowance, Options, UNHINDERED_GROWTH};

/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;
/// A thread is not worth starting for less source than this.
const BYTES_PER_THREAD: usize = 100_000;

impl Job<'_> {
    /// Gives the output that `run` would, in pieces, and what `digest` makes of each function's runs.
    /// None if the job has a fault or needs the whole module at once: `run` has the answer then.
    pub fn stream<T: Send>(
        &self,
        options: Options,
        digest: impl Fn(&Function, &[Run]) -> T + Sync,
        progress: &mut dyn FnMut(f64),
    ) -> Option<(Vec<String>, Vec<T>)> {
        let plan = self.plan(Dialect::Llvm, options).ok()?;
        if !plan.is_uniform() || self.function.is_some() || self.dump.is_some() {
            return None;
        }
        let work = Work::new(outline(self.source)?, plan);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(work.queue.len()).min(self.source.len() / BYTES_PER_THREAD);
        let mut done = thread::scope(|scope| {
            let start = |_| {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, || work.take_part(&digest, &mut |_| {})).ok()
            };
            let others = Vec::from_iter((1..threads).filter_map(start));
            let mut done = work.take_part(&digest, progress)?;
            for other in others {
                done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Some(done)
        })?;
        done.order_by_key(|&(index, _)| index);
        let (bodies, digests) = done.into_iter().map(|(_, result)| result).unzip();
        Some((work.outline.write(bodies), digests))
    }
}

/// What the threads share.
struct Work<'s> {
    outline: Outline<'s>,
    plan: Plan<'s>,
    /// Each function's place and size. The largest come first, so that the threads end together.
    queue: Vec<(usize, usize)>,
    taken: AtomicUsize,
    bytes: usize,
    bytes_done: AtomicUsize,
    growth: AtomicUsize,
    is_abandoned: AtomicBool,
}

/// A function's place, with what has become of it.
type Done<T> = (usize, (Body, T));

impl<'s> Work<'s> {
    fn new(outline: Outline<'s>, plan: Plan<'s>) -> Self {
        let mut queue = Vec::from_iter(outline.body_sizes().enumerate());
        queue.order_by_key(|&(_, size)| Reverse(size));
        let (bytes, [taken, bytes_done, growth]) = (outline.body_sizes().sum(), Default::default());
        let is_abandoned = AtomicBool::new(false);
        Self { outline, plan, queue, taken, bytes, bytes_done, growth, is_abandoned }
    }

    fn take_part<T>(
        &self,
        digest: &impl Fn(&Function, &[Run]) -> T,
        progress: &mut dyn FnMut(f64),
    ) -> Option<Vec<Done<T>>> {
        let done = self.take_functions(digest, progress);
        self.is_abandoned.fetch_or(done.is_none(), Relaxed);
        done
    }

    fn take_functions<T>(
        &self,
        digest: &impl Fn(&Function, &[Run]) -> T,
        progress: &mut dyn FnMut(f64),
    ) -> Option<Vec<Done<T>>> {
        let (outline, mut cursor, mut done) = (&self.outline, self.outline.cursor(), Vec::new());
        while let Some(&(index, size)) = self.queue.get(self.taken.fetch_add(1, Relaxed)) {
            let mut function = cursor.read(index)?;
            let opened = (&mut function, outline.environment());
            let mut allowance = Allowance::default();
            let mut report = |share| {
                progress(
                    (self.bytes_done.load(Relaxed) as f64 + share * size as f64)
                        / self.bytes as f64,
                )
            };
            let language = outline.language();
            let runs = self
                .plan
                .carry_out(index, opened, language, &mut allowance, &mut report)
                .ok()?
                .runs;
            // Near the limit on growth, what a function may do depends on those before it.
            let growth =
                self.growth.fetch_add(allowance.peak_growth, Relaxed) + allowance.peak_growth;
            if growth > UNHINDERED_GROWTH || self.is_abandoned.load(Relaxed) {
                return None;
            }
            let digest = digest(&function, &runs);
            done.push((index, (outline.settle(function), digest)));
            self.bytes_done.fetch_add(size, Relaxed);
        }
        cursor.is_sound().then_some(done)
    }
}
