use std::{
    fmt,
    panic::{RefUnwindSafe, UnwindSafe},
    sync::Arc,
};

/// A function that is told how much of a compile is done, from 0 to 1. Any thread may call it.
#[derive(Clone)]
pub struct Progress {
    report: Arc<dyn Fn(f32) + Send + Sync>,
    advise: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Progress {
    /// Wraps the function.
    pub fn new(report: impl Fn(f32) + Send + Sync + 'static) -> Self {
        Self { report: Arc::new(report), advise: Arc::new(|_| {}) }
    }

    /// Adds a function that is told, before a slow step, what would make it faster.
    #[must_use]
    pub fn with_advice(self, advise: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { advise: Arc::new(advise), ..self }
    }

    pub(crate) fn report(&self, done: f32) {
        (self.report)(done);
    }

    pub(crate) fn advise(&self, advice: &str) {
        (self.advise)(advice);
    }
}

// A compile only calls the functions, and takes nothing from them that a panic could spoil. Without these,
// `Options` could not be passed into `catch_unwind`.
impl UnwindSafe for Progress {}
impl RefUnwindSafe for Progress {}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}

/// Only clones are equal.
impl PartialEq for Progress {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.report, &other.report) && Arc::ptr_eq(&self.advise, &other.advise)
    }
}
