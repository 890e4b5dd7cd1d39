//! A job done one function at a time on all cores, so that few functions are in memory at once.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::Job;
use crate::ir::Function;
use crate::lang::{Body, Outline, outline};
use crate::trace::Run;
use crate::transform::{Driver, Invocation, Options, UNHINDERED_GROWTH, parse_pipeline};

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
        let pipeline = parse_pipeline(self.pipeline).ok()?;
        let names_a_place = pipeline.iter().any(Invocation::names_a_place);
        // What was forced must be told, and a stream tells nothing.
        let is_forced = options.force || pipeline.iter().any(|it| it.is_forced);
        if names_a_place
            || is_forced
            || self.function.or(self.header).is_some()
            || self.dump.is_some()
        {
            return None;
        }
        let work = Work::new(outline(self.source)?, pipeline, options);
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
                done.extend(other.join().unwrap_or_else(|it| std::panic::resume_unwind(it))?);
            }
            Some(done)
        })?;
        done.sort_unstable_by_key(|it| it.0);
        let (bodies, digests) = done.into_iter().map(|it| it.1).unzip();
        Some((work.outline.write(bodies), digests))
    }
}

/// What the threads share.
struct Work<'s> {
    outline: Outline<'s>,
    pipeline: Vec<Invocation>,
    options: Options,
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
    fn new(outline: Outline<'s>, pipeline: Vec<Invocation>, options: Options) -> Self {
        let mut queue = Vec::from_iter(outline.body_sizes().enumerate());
        queue.sort_by_key(|&(_, size)| Reverse(size));
        let (bytes, [taken, bytes_done, growth]) = (outline.body_sizes().sum(), Default::default());
        let is_abandoned = AtomicBool::new(false);
        Self { outline, pipeline, options, queue, taken, bytes, bytes_done, growth, is_abandoned }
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
            let mut driver = Driver::new(opened, outline.language(), self.options);
            let mut report = |share| {
                progress(
                    (self.bytes_done.load(Relaxed) as f64 + share * size as f64)
                        / self.bytes as f64,
                )
            };
            let runs = driver.run(&self.pipeline, None, &mut report).ok()?;
            // Near the limit on growth, what a function may do depends on those before it.
            let growth = self.growth.fetch_add(driver.peak_growth, Relaxed) + driver.peak_growth;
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
