//! What `compile` says when it has written its file.

use absp::compile::{Summary, Warning};
use absp::format::{ModelId, v2::Opacity};
use absp::import::Imported;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Built;
use super::image_counts::ImageCounts;
use super::light::Lit;
use super::outside::Outside;
use crate::console::counted;
use crate::files::Stored;

/// Of the textures of one kind, no more are listed. The JSON has them all.
const MAX_NAMES: usize = 24;

#[derive(Serialize)]
pub struct Report<'a> {
    input: String,
    output: String,
    version: i32,
    bytes: usize,
    source: SourceInfo,
    #[serde(flatten)]
    counts: Counts,
    images: ImageCounts,
    light: &'a Lit,
    #[serde(flatten)]
    outside: Option<Outside>,
    warnings: Vec<String>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct SourceInfo {
    format: String,
    up: String,
    dialects: Vec<String>,
    game: Option<String>,
    brushes: usize,
    triangles: usize,
    closed_parts: usize,
    rooms: usize,
    open_parts: usize,
    open_edges: usize,
    thickness: f64,
    tolerance: f64,
    left_out: BTreeMap<String, usize>,
    omitted: usize,
    outside_region: usize,
    not_stored: Vec<String>,
    textures: BTreeMap<String, BTreeSet<String>>,
}

/// Triangles and depth are the world's.
#[derive(Serialize)]
struct Counts {
    nodes: usize,
    polygons: usize,
    drawn_polygons: usize,
    triangles: usize,
    materials: usize,
    models: usize,
    entities: usize,
    depth: usize,
}

impl<'a> Report<'a> {
    pub fn new(
        [input, output]: [&Path; 2],
        imported: &Imported,
        Built { stored, summary, enclosure, light, .. }: &'a Built,
        pointfile: Option<&Path>,
        warnings: &[&Warning],
        notes: Vec<String>,
    ) -> Self {
        let &Summary {
            brushes,
            triangles,
            closed_parts,
            rooms,
            open_parts,
            open_edges,
            thickness,
            tolerance,
            ..
        } = summary;
        let map = imported.map.as_ref();
        let source = SourceInfo {
            format: imported.format.to_string(),
            up: imported.scene.up.to_string(),
            dialects: map.iter().flat_map(|map| &map.dialects).map(ToString::to_string).collect(),
            game: map.map(|map| map.game.to_string()),
            brushes,
            triangles,
            closed_parts,
            rooms,
            open_parts,
            open_edges,
            thickness,
            tolerance,
            left_out: imported.left_out.clone(),
            omitted: map.map_or(0, |map| map.omitted),
            outside_region: map.map_or(0, |map| map.outside_region),
            not_stored: imported.omissions.iter().map(ToString::to_string).collect(),
            textures: map.map_or(&imported.marked, |map| &map.special_textures).clone(),
        };
        let (version, bytes) = match stored {
            Stored::V1(map) => (1, map.encoded_len()),
            Stored::V2(level) => (2, level.encoded_len()),
        };
        let [input, output] = [input, output].map(|path| path.display().to_string());
        let warnings = warnings.iter().map(ToString::to_string).collect();
        let outside = match (stored, enclosure) {
            (Stored::V2(level), Some(enclosure)) => Some(Outside::new(level, enclosure, pointfile)),
            _ => None,
        };
        Self {
            input,
            output,
            version,
            bytes,
            source,
            counts: Counts::of(stored),
            images: ImageCounts::of(stored, imported),
            light,
            outside,
            warnings,
            notes,
        }
    }

    pub fn lines(&self, imported: &Imported) -> Vec<String> {
        let Self { input, output, version, bytes, source, counts, .. } = self;
        let rules = source
            .game
            .as_ref()
            .map(|game| format!(" ({}), {game} rules", source.dialects.join(", ")));
        let mut lines = vec![format!(
            "{input}: {}{}, {} up",
            source.format,
            rules.unwrap_or_default(),
            source.up
        )];
        lines.push(format!(
            "  {}",
            listed([
                (source.brushes, "brush", "brushes"),
                (source.triangles, "triangle", "triangles"),
                (source.closed_parts, "closed part", "closed parts"),
                (source.rooms, "room with solid outside", "rooms with solid outside"),
            ])
            .join(", ")
        ));
        if source.open_parts > 0 {
            let parts = counted(source.open_parts, "open part", "open parts");
            let edges = counted(source.open_edges, "open edge", "open edges");
            lines.push(match version {
                1 => format!(
                    "  {parts} with {edges}, given a solid backing up to {} thick",
                    source.thickness as f32
                ),
                _ => format!("  {parts} with {edges}, kept as sheets"),
            });
        }
        for (kind, names) in &source.textures {
            let listed: Vec<_> = names.iter().take(MAX_NAMES).map(String::as_str).collect();
            let rest = if names.len() > MAX_NAMES {
                format!(", and {} more", names.len() - MAX_NAMES)
            } else {
                String::new()
            };
            lines.push(format!("  taken as {kind}: {}{rest}", listed.join(", ")));
        }
        if let Some(count @ 1..) = imported.map.as_ref().map(|map| map.unsized_textures.len()) {
            let textures = counted(count, "texture", "textures");
            lines.push(format!(
                "  {textures} taken as 64 x 64, for want of an image (see --textures)"
            ));
        }
        lines.extend(left_out(imported).iter().map(|line| format!("  {line}")));
        lines.extend(self.images.line().map(|line| format!("  {line}")));
        if !source.not_stored.is_empty() {
            lines.push(format!("  not stored: {}", source.not_stored.join("; ")));
        }
        lines.extend(self.outside.iter().map(|outside| format!("  {}", outside.line())));
        lines.extend(self.light.lines().map(|line| format!("  {line}")));
        let (nodes, polygons) = (
            counted(counts.nodes, "node", "nodes"),
            counted(counts.polygons, "polygon", "polygons"),
        );
        let mut sizes = format!(
            "{nodes}, {polygons} ({} drawn), {}",
            counts.drawn_polygons,
            counted(counts.materials, "material", "materials")
        );
        if *version == 1 {
            lines.push(format!(
                "  version 2 (--format 2) would have kept {}",
                kept_by_version_2(imported, source)
            ));
        } else {
            let (models, entities) = (
                counted(counts.models, "model", "models"),
                counted(counts.entities, "entity", "entities"),
            );
            sizes = format!("version {version}, {entities}, {models}, {sizes}");
        }
        lines.push(format!("{output}: {sizes}, depth {}, {bytes} bytes", counts.depth));
        lines
    }
}

impl Counts {
    fn of(stored: &Stored<'_>) -> Self {
        match stored {
            Stored::V1(map) => Self {
                nodes: map.nodes().len(),
                polygons: map.polygons().len(),
                drawn_polygons: map.polygons().iter().filter(|polygon| polygon.is_drawn()).count(),
                triangles: map
                    .polygons()
                    .iter()
                    .map(|polygon| polygon.used_indices().len() / 3)
                    .sum(),
                materials: map.materials().len(),
                models: 1,
                entities: 0,
                depth: map.depth(),
            },
            Stored::V2(level) => Self {
                nodes: level.as_raw().nodes.len(),
                polygons: level.polygons().len(),
                drawn_polygons: level
                    .polygons()
                    .iter()
                    .filter(|polygon| polygon.is_drawn())
                    .count(),
                triangles: level
                    .draw_calls(ModelId::WORLD)
                    .map(|call| call.indices.len() / 3)
                    .sum(),
                materials: level.materials().len(),
                models: level.models().len(),
                entities: level.entities().len(),
                depth: level.depth(ModelId::WORLD).unwrap_or(0),
            },
        }
    }
}

/// Each count that is not 0, in words.
fn listed<const N: usize>(counts: [(usize, &str, &str); N]) -> Vec<String> {
    counts
        .into_iter()
        .filter(|count| count.0 > 0)
        .map(|(count, one, many)| counted(count, one, many))
        .collect()
}

fn kept_by_version_2(imported: &Imported, source: &SourceInfo) -> String {
    let mut kept = listed([
        (imported.scene.entities.len(), "entity", "entities"),
        (source.open_parts, "open part with no backing", "open parts with no backing"),
    ]);
    if !imported.marked.is_empty() {
        kept.push("the contents of what is marked".into());
    }
    if imported
        .scene
        .materials
        .iter()
        .any(|it| it.flags.is_two_sided() || it.flags.opacity() == Opacity::CutOut)
    {
        kept.push("cut-out and two-sided materials".into());
    }
    let looks = imported.omissions.iter().filter(|omission| omission.is_in_version_2());
    kept.extend(looks.map(ToString::to_string));
    kept.push(
        if imported.map.is_some() {
            "water, sky and clip as such, visibility"
        } else {
            "faces whole"
        }
        .into(),
    );
    format!("{}, and which way is up", kept.join(", "))
}

/// A line for each reason for which geometry was left out.
pub fn left_out(Imported { left_out, map, .. }: &Imported) -> Vec<String> {
    let classes: Vec<_> =
        left_out.iter().map(|(class, count)| format!("{count} {class}")).collect();
    let (omitted, outside) = map.as_ref().map_or((0, 0), |map| (map.omitted, map.outside_region));
    let reasons = [
        (
            left_out.values().sum(),
            "brush entity",
            "brush entities",
            format!("(see --include): {}", classes.join(", ")),
        ),
        (omitted, "brush or patch", "brushes and patches", "marked as omitted".into()),
        (outside, "brush or entity", "brushes and entities", "as a region brush says".into()),
    ];
    let line = |(count, one, many, why)| format!("left out {} {why}", counted(count, one, many));
    reasons.into_iter().filter(|reason| reason.0 > 0).map(line).collect()
}
