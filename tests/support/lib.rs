//! What the tests, the generator, the fuzz targets and the benchmark share: fixtures, and brute-force
//! references that use none of the code that they check.

pub mod records;
pub mod scenes;
#[cfg(feature = "proptest")]
pub mod seeded;
