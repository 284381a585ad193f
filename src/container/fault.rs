use alloc::{boxed::Box, vec::Vec};
use core::{fmt, ops::ControlFlow};

use super::hint::Hint;
use super::location::Location;
use super::rule::{Rule, Severity};
use crate::format::{ExtensionKind, Lump};

/// A broken [`Rule`]: where, what was found, and what is allowed.
///
/// ```
/// use absp::{Found, Map, Rule};
///
/// let fault = Map::from_bytes(b"ABSP\x02\0\0\0").unwrap_err();
/// assert_eq!(fault.rule(), Rule::Version);
/// assert_eq!(fault.found(), Found::Integer(2));
/// assert_eq!(fault.to_string(), "header.version at byte 4: found 2, allowed 1 [version]");
/// ```
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    rule: Rule,
    location: Location,
    found: Found,
    allowed: Allowed,
    hint: Option<Hint>,
}

/// Receives each fault, and says whether to look for more.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Fault) -> ControlFlow<Fault>;

/// Runs some checks until one finds a fault.
pub(crate) fn first_fault(run: impl FnOnce(Sink<'_>) -> ControlFlow<Fault>) -> Result<(), Fault> {
    run(&mut ControlFlow::Break).break_value().map_or(Ok(()), Err)
}

/// Runs some checks to the end, and lists their faults in the order of the file.
pub(crate) fn all_faults(run: impl FnOnce(Sink<'_>) -> ControlFlow<Fault>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let _never_breaks = run(&mut |fault| {
        faults.push(fault);
        ControlFlow::Continue(())
    });
    faults.sort_by_key(|fault| fault.location().offset);
    faults
}

impl Fault {
    #[cold]
    pub(crate) fn new(rule: Rule, location: Location, found: Found, allowed: Allowed) -> Self {
        Self(Box::new(Details { rule, location, found, allowed, hint: None }))
    }

    pub(crate) fn with_hint(mut self, hint: Option<Hint>) -> Self {
        self.0.hint = hint;
        self
    }

    /// For a fault that was found in an extension's data, which starts at byte `base` of the file.
    pub(crate) fn within(mut self, extension: ExtensionKind, base: u64) -> Self {
        self.0.location.extension = Some(extension);
        self.0.location.offset += base;
        // The file goes on past the extension's end.
        if let Allowed::Room { left } = self.0.allowed {
            self.0.allowed = Allowed::range(0, left as i64);
        }
        self
    }

    /// The rule that is broken.
    pub fn rule(&self) -> Rule {
        self.0.rule
    }

    /// Whether the fault stops the file from loading. None in an extension does: if its
    /// [rule](Rule::severity) is an error, only that extension is refused.
    pub fn severity(&self) -> Severity {
        if self.0.location.extension.is_some() { Severity::Warning } else { self.0.rule.severity() }
    }

    /// The lump, record, field and byte offset.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// What is there.
    pub fn found(&self) -> Found {
        self.0.found
    }

    /// What may be there.
    pub fn allowed(&self) -> Allowed {
        self.0.allowed
    }

    /// What the file seems to be, when it is recognisably something else.
    pub fn hint(&self) -> Option<Hint> {
        self.0.hint
    }
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, location, found, allowed, hint } = self;
        write!(f, "{location}: found {found}, allowed {allowed}")?;
        if let Some(hint) = hint {
            write!(f, "; {hint}")?;
        }
        write!(f, " [{rule}]")
    }
}

/// The value that broke a rule.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Found {
    /// An integer field.
    Integer(i64),
    /// A float field.
    Float(f32),
    /// The first four bytes of the file, or of an extension.
    Magic([u8; 4]),
    /// This many bytes.
    Bytes(u64),
    /// A run of this many records that nothing refers to.
    Unused(usize),
    /// A node with no path to it from the root.
    Unreachable,
    /// A vertex that is off its polygon's plane.
    OffPlane,
    /// A vertex at which the outline turns the wrong way.
    Dent,
    /// A float field of 64 bits.
    Double(f64),
    /// A polygon that its model's hierarchy does not lead to.
    Uncovered,
    /// A lump of this many records.
    Records(usize),
    /// A byte of a text.
    Letter(u8),
}

impl From<i32> for Found {
    fn from(value: i32) -> Self {
        Self::Integer(value.into())
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value}"),
            Self::Magic(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
            Self::Bytes(1) => f.write_str("1 byte"),
            Self::Bytes(count) => write!(f, "{count} bytes"),
            Self::Unused(1) => f.write_str("an unused record"),
            Self::Unused(count) => write!(f, "{count} unused records in a row"),
            Self::Unreachable => f.write_str("a node with no path from the root"),
            Self::OffPlane => f.write_str("a vertex off the plane"),
            Self::Double(value) => write!(f, "{value:?}"),
            Self::Uncovered => f.write_str("a polygon that a search can miss"),
            Self::Records(1) => f.write_str("1 record"),
            Self::Records(count) => write!(f, "{count} records"),
            Self::Letter(byte) => write!(f, "the letter \"{}\"", byte.escape_ascii()),
            Self::Dent => f.write_str("a turn the wrong way"),
        }
    }
}

/// What a rule allows in the place of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Allowed {
    /// An integer from `min` to `max`, both included, that is a multiple of `step`.
    Range {
        /// The lowest value.
        min: i64,
        /// The highest value. Below `min`, no value is allowed.
        max: i64,
        /// What the value is a multiple of.
        step: i64,
    },
    /// A length that fits in what remains of the file.
    Room {
        /// The bytes from the start of the lump to the end of the file, or of its first 2 GiB.
        left: u64,
    },
    /// An offset that keeps the lump out of the bytes `start..end`.
    Outside {
        /// The lump that is there, or none for the header.
        owner: Option<Lump>,
        /// Its first byte.
        start: u64,
        /// The byte after its last.
        end: u64,
    },
    /// A condition in words.
    Condition(&'static str),
}

impl Allowed {
    pub(crate) const fn range(min: i64, max: i64) -> Self {
        Self::Range { min, max, step: 1 }
    }

    /// From `min` to the last index of `count` records.
    pub(crate) const fn index(min: i64, count: usize) -> Self {
        Self::range(min, count as i64 - 1)
    }
}

impl fmt::Display for Allowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Range { min, max, .. } if max < min => f.write_str("nothing, as none exist"),
            Self::Range { min, max, .. } if max == min => write!(f, "{min}"),
            Self::Range { min, max, step: 1 } => write!(f, "{min} to {max}"),
            Self::Range { min, max, step } => write!(f, "a multiple of {step} from {min} to {max}"),
            Self::Room { left } => write!(f, "at most {left}, as the file ends there"),
            Self::Outside { owner, start, end } => {
                let owner = owner.map_or("header", Lump::name);
                write!(f, "a place clear of the {owner} in bytes {start}..{end}")
            }
            Self::Condition(text) => f.write_str(text),
        }
    }
}
