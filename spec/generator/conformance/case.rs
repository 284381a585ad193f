use absp::{Rule, Severity};
use serde_json::Value;

/// One file, and what a reader should make of it.
pub struct Case {
    pub name: String,
    pub bytes: Vec<u8>,
    pub rule: Option<Rule>,
    /// Worked out from the geometry, not by the crate.
    pub queries: Value,
}

impl Case {
    pub fn loads(&self) -> bool {
        self.rule.is_none_or(|rule| rule.severity() == Severity::Warning)
    }

    pub fn file(&self) -> String {
        format!("{}/{}.absp", if self.loads() { "valid" } else { "invalid" }, self.name)
    }
}
