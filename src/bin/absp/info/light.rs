//! What `info` says of the baked light.

use absp::level::Light;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;

use crate::console::counted;

#[derive(Serialize)]
pub struct LightInfo {
    /// The width and the height of each.
    pages: Vec<[u32; 2]>,
    charts: usize,
    /// The pattern of each.
    styles: BTreeMap<u8, String>,
    probes: usize,
}

impl LightInfo {
    pub fn of(light: Light<'_>) -> Self {
        let styles =
            light.styles().map(|(style, pattern)| (style, String::from_utf8_lossy(pattern).into()));
        let (charts, probes) = (light.as_raw().charts.len(), light.as_raw().probes.len());
        Self {
            pages: light.pages().map(|page| page.size).collect(),
            charts,
            styles: styles.collect(),
            probes,
        }
    }
}

impl fmt::Display for LightInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<_> =
            self.pages.iter().map(|[width, height]| format!("{width} x {height}")).collect();
        write!(f, "{} ({})", counted(sizes.len(), "page", "pages"), sizes.join(", "))?;
        write!(
            f,
            ", {}, {}",
            counted(self.charts, "chart", "charts"),
            counted(self.probes, "probe", "probes")
        )?;
        let styles: Vec<_> = self.styles.keys().map(u8::to_string).collect();
        if styles.is_empty() { Ok(()) } else { write!(f, "; styles {}", styles.join(", ")) }
    }
}
