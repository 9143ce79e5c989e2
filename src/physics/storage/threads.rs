//! Spreads chunks of work over the cores, without allocating.

use std::{
    num::NonZero,
    sync::{Mutex, OnceLock, PoisonError},
};

use bevy::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The number of bodies in one piece of parallel work. No result depends on which thread takes it.
pub(crate) const CHUNK: usize = 4096;

/// The threads that the simulation runs on. Any number of them gives the same bits.
///
/// This is not Bevy's task pool, which allocates for every task.
#[derive(Resource, Reflect)]
#[reflect(Resource, Default)]
pub struct Threads {
    count: usize,
    adopts_caller: bool,
    #[reflect(ignore)]
    pool: OnceLock<Option<ThreadPool>>,
}

impl Default for Threads {
    /// One thread for each core.
    fn default() -> Self {
        Self::new(std::thread::available_parallelism().map_or(1, NonZero::get))
    }
}

impl Threads {
    /// This many threads, started when a scene first needs them.
    pub fn new(count: usize) -> Self {
        Self { count: count.max(1), adopts_caller: false, pool: OnceLock::new() }
    }

    /// Adds the thread that runs the ticks to the pool, which saves waking it after each system.
    /// Any other use of rayon from that thread then lands in this pool too. This suits a
    /// [`Simulation`](crate::Simulation); in an app, any of Bevy's threads may run a system.
    pub fn including_caller(self) -> Self {
        Self { adopts_caller: true, ..self }
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Calls `work` on every item, in no fixed order.
    pub(crate) fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: DoubleEndedIterator + ExactSizeIterator + Send,
    {
        let workers = self.count.min(items.len());
        let Some(pool) = (workers > 1).then(|| self.pool()).flatten() else {
            return items.for_each(work);
        };
        let queue = Mutex::new(items);
        // Each thread keeps to one end, so that it tends to get the items that are in its cache.
        let next = || {
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            match rayon::current_thread_index() {
                Some(thread) if thread % 2 == 1 => queue.next_back(),
                _ => queue.next(),
            }
        };
        pool.install(|| fan_out(workers, &|| std::iter::from_fn(next).for_each(&work)));
    }

    /// As [`Self::for_each`], and folds the results with `combine`, which must not depend on their
    /// order.
    pub(crate) fn fold<I, T>(
        &self,
        items: I,
        work: impl Fn(I::Item) -> T + Sync,
        combine: impl Fn(T, T) -> T + Sync,
    ) -> T
    where
        I: DoubleEndedIterator + ExactSizeIterator + Send,
        T: Default + Send,
    {
        let total = Mutex::new(T::default());
        self.for_each(items, |item| {
            let own = work(item);
            let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
            *total = combine(std::mem::take(&mut *total), own);
        });
        total.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does both, at once if there is a second thread.
    pub(crate) fn join(&self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        match (self.count > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.join(first, second),
            None => (first(), second()),
        };
    }

    /// Fills `whole` with the items that some `parts` hold between them.
    pub(crate) fn concatenate<P: Sync, T: Copy + Default + Send + Sync>(
        &self,
        parts: &[P],
        items: impl Fn(&P) -> &[T] + Sync,
        whole: &mut Vec<T>,
    ) {
        whole.resize(parts.iter().map(|part| items(part).len()).sum(), T::default());
        self.for_each(whole.chunks_mut(CHUNK).enumerate(), |(number, mut room)| {
            let mut skipped = number * CHUNK;
            for part in parts.iter().map(&items) {
                let rest = part.get(skipped..).unwrap_or_default();
                let taken = rest.len().min(room.len());
                room.split_off_mut(..taken).unwrap_or_default().copy_from_slice(&rest[..taken]);
                skipped = skipped.saturating_sub(part.len());
            }
        });
    }

    /// Gives `None` where the system has no threads.
    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.count);
            let adopt = self.adopts_caller && rayon::current_thread_index().is_none();
            if adopt { builder.use_current_thread() } else { builder }.build().ok()
        };
        self.pool.get_or_init(start).as_ref()
    }
}

fn fan_out(workers: usize, work: &(dyn Fn() + Sync)) {
    if workers == 1 {
        return work();
    }
    rayon::join(|| fan_out(workers / 2, work), || fan_out(workers - workers / 2, work));
}
