use std::fmt;

use fearless_simd::Level;

/// A set of vector (SIMD) instructions that this processor has. All give the same answers.
#[derive(Clone, Copy)]
pub struct InstructionSet {
    pub(super) level: Level,
    name: &'static str,
}

impl InstructionSet {
    /// Each that this processor has, the widest first. There is at least one.
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let sets = [
            ("AVX-512", detected.as_avx512().map(Level::Avx512)),
            ("AVX2", detected.as_avx2().map(Level::Avx2)),
            ("SSE4.2", detected.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let sets = [("baseline", Some(detected))];
        sets.into_iter().filter_map(|(name, level)| Some(Self { level: level?, name }))
    }
}

/// The widest.
impl Default for InstructionSet {
    fn default() -> Self {
        Self::available().next().expect("the baseline is always there")
    }
}

impl fmt::Debug for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
