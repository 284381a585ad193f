//! The conformance files, as a reader of the format meets them.

mod conformance;
mod conformance2;
mod extensions;
mod frozen;
mod manifest;
mod upgrade;

use absp_test_support::records;
