//! What `compile` says of fill, leaks and visibility.

use absp::Level;
use absp::compile::Enclosure;
use serde::Serialize;
use std::path::Path;

use crate::console::counted;

#[derive(Serialize)]
pub struct Outside {
    /// Whether the outside was made solid.
    sealed: bool,
    enclosure: Finding,
    leak: Option<Leak>,
    clusters: usize,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Finding {
    Sealed,
    Leaks,
    Open,
    NoStructure,
    NoEntity,
}

#[derive(Serialize)]
struct Leak {
    /// As `absp entities` numbers them.
    entity: usize,
    exit: [f32; 3],
    pointfile: Option<String>,
}

impl Outside {
    pub fn new(level: &Level<'_>, enclosure: &Enclosure, pointfile: Option<&Path>) -> Self {
        let (enclosure, leak) = match enclosure {
            Enclosure::Sealed => (Finding::Sealed, None),
            Enclosure::Leaks(leak) => {
                let pointfile = pointfile.map(|path| path.display().to_string());
                (Finding::Leaks, Some(Leak { entity: leak.entity, exit: leak.exit, pointfile }))
            }
            Enclosure::NoStructure => (Finding::NoStructure, None),
            Enclosure::NoEntity => (Finding::NoEntity, None),
            _ => (Finding::Open, None),
        };
        Self { sealed: level.is_sealed(), enclosure, leak, clusters: level.as_raw().clusters.len() }
    }

    pub fn line(&self) -> String {
        let fill = match self.enclosure {
            Finding::Sealed if self.sealed => "sealed, and the outside is filled",
            Finding::Sealed => "sealed, and the outside is kept (--no-fill)",
            Finding::Leaks => "not filled, as it leaks",
            Finding::Open => "not filled, as it is open",
            Finding::NoStructure => "not filled, as no structure could seal it",
            Finding::NoEntity => "not filled, as no point entity is in open space",
        };
        match self.clusters {
            0 => format!("{fill}; everything is visible from everywhere"),
            clusters => {
                format!("{fill}; visibility for {}", counted(clusters, "cluster", "clusters"))
            }
        }
    }
}
