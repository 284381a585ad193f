//! What a query is, and how it is answered.

use absp::query::{Collider, Hit, Shape, Tree, VisibleSet};
use absp::{ContentFlags, Level};
use serde::Serialize;
use std::{
    array,
    io::{self, Write},
};

use super::light::LightAnswer;
use crate::console::{counted, finite_number, triple, write_json};

#[derive(Clone, Copy)]
pub enum SpaceQuery {
    Point([f32; 3]),
    Ray { start: [f32; 3], end: [f32; 3] },
    Exit { start: [f32; 3], end: [f32; 3] },
    Sweep { start: [f32; 3], end: [f32; 3], shape: Shape },
    Sees { from: [f32; 3], to: [f32; 3] },
    Visible { eye: [f32; 3] },
}

#[derive(Clone, Copy)]
pub enum Query {
    Space(SpaceQuery),
    Lightmap { start: [f32; 3], end: [f32; 3] },
    Light { point: [f32; 3], normal: [f32; 3] },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Point {
        solid: bool,
        contents: Vec<&'static str>,
    },
    Sees {
        potentially_visible: bool,
    },
    Visible {
        polygons: Vec<u32>,
        triangles: usize,
    },
    Light(LightAnswer),
    Miss {
        hit: bool,
    },
    Hit {
        hit: bool,
        fraction: f32,
        normal: [f32; 3],
        start_solid: bool,
        point: [f32; 3],
        polygon: Option<u32>,
        material: Option<u32>,
        contents: Vec<&'static str>,
    },
}

impl Query {
    /// None for a blank line or a comment.
    pub fn parse(line: &str) -> Result<Option<Self>, String> {
        let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let Some(kind) = words.next() else { return Ok(None) };
        let wanted = match kind {
            "point" | "visible" => 3,
            "ray" | "exit" | "sees" | "lightmap" | "light" => 6,
            "sphere" => 7,
            "capsule" => 8,
            "box" => 9,
            _ => {
                return Err(format!(
                    "expected point, ray, exit, box, sphere, capsule, sees, visible, lightmap or light, found {kind:?}"
                ));
            }
        };
        let mut numbers = words.map(finite_number).collect::<Result<Vec<_>, _>>()?;
        if numbers.len() != wanted {
            return Err(format!("{kind} takes {wanted} numbers, found {}", numbers.len()));
        }
        numbers.resize(9, 0.0);
        let [start, end, sizes @ [radius, half_height, _]] =
            array::from_fn(|n| numbers.as_chunks().0[n]);
        let sweep = |shape| SpaceQuery::Sweep { start, end, shape };
        Ok(Some(Self::Space(match kind {
            "lightmap" => return Ok(Some(Self::Lightmap { start, end })),
            "light" => return Ok(Some(Self::Light { point: start, normal: end })),
            "point" => SpaceQuery::Point(start),
            "visible" => SpaceQuery::Visible { eye: start },
            "ray" => SpaceQuery::Ray { start, end },
            "exit" => SpaceQuery::Exit { start, end },
            "sees" => SpaceQuery::Sees { from: start, to: end },
            "box" if sizes.iter().any(|&size| size < 0.0) => {
                return Err("a half-extent is negative".into());
            }
            "box" => sweep(Shape::Box { half_extents: sizes }),
            _ if radius < 0.0 => return Err("the radius is negative".into()),
            "sphere" => sweep(Shape::Sphere { radius }),
            _ if half_height < 0.0 => return Err("the half-height is negative".into()),
            _ => sweep(Shape::Capsule { radius, half_height }),
        })))
    }

    /// Why the mask does not matter to it, and why the model does not, where they do not.
    pub fn idle_flags(&self) -> [Option<&'static str>; 2] {
        match self {
            Self::Space(SpaceQuery::Sees { .. } | SpaceQuery::Visible { .. }) => {
                [Some("sight depends only on the world's structure"); 2]
            }
            Self::Space(_) => [None; 2],
            Self::Lightmap { .. } => [Some("the ray stops at whatever is drawn"), None],
            Self::Light { .. } => [Some("the grid is that of the world"); 2],
        }
    }
}

impl SpaceQuery {
    /// Only collision depends on the `collider`. Sight is that of the world.
    pub fn ask(&self, level: &Level<'_>, collider: Collider<'_>) -> Answer {
        match *self {
            Self::Point(point) => Answer::of_point(collider.contents(point), collider.mask()),
            Self::Ray { start, end } => collider.cast_ray(start, end).into(),
            Self::Exit { start, end } => collider.find_exit(start, end).into(),
            Self::Sweep { start, end, shape } => collider.sweep(start, end, shape).into(),
            Self::Sees { from, to } => {
                Answer::Sees { potentially_visible: level.may_see(from, to) }
            }
            Self::Visible { eye } => {
                let mut visible = VisibleSet::new(level);
                visible.update(eye, None);
                let polygons = visible.polygons().iter().map(|id| id.0).collect();
                Answer::Visible { polygons, triangles: visible.triangle_count() }
            }
        }
    }

    /// Whether it is quicker in a prepared level.
    pub fn is_trace(&self) -> bool {
        matches!(self, Self::Ray { .. } | Self::Sweep { .. })
    }

    /// Under a mask that has solid. None for a query that a tree does not answer.
    pub fn ask_tree(&self, tree: &Tree<'_>) -> Option<Answer> {
        Some(match *self {
            Self::Point(point) if tree.contents(point).is_solid() => {
                Answer::of_point(ContentFlags::SOLID, ContentFlags::SOLID)
            }
            Self::Point(_) => Answer::of_point(ContentFlags::NONE, ContentFlags::SOLID),
            Self::Ray { start, end } => tree.cast_ray(start, end).into(),
            Self::Sweep { start, end, shape: Shape::Box { half_extents } } => {
                tree.sweep_box(start, end, half_extents).into()
            }
            _ => return None,
        })
    }
}

impl From<Option<Hit>> for Answer {
    fn from(hit: Option<Hit>) -> Self {
        let Some(Hit { fraction, normal, start_solid, point, polygon, material, contents, .. }) =
            hit
        else {
            return Self::Miss { hit: false };
        };
        let (polygon, material, contents) =
            (polygon.map(|id| id.0), material.map(|id| id.0), contents.names().collect());
        Self::Hit { hit: true, fraction, normal, start_solid, point, polygon, material, contents }
    }
}

impl Answer {
    fn of_point(contents: ContentFlags, mask: ContentFlags) -> Self {
        Self::Point { solid: contents.intersects(mask), contents: contents.names().collect() }
    }

    pub fn write(&self, out: &mut impl Write, json: bool) -> io::Result<()> {
        // Contents are named unless they are what the other words lead one to expect.
        let unless = |expected: &[&str], contents: &[&str]| match contents == expected {
            true => String::new(),
            false => format!(" ({})", contents.join(", ")),
        };
        match self {
            _ if json => write_json(out, self),
            Self::Point { solid: true, contents } => {
                writeln!(out, "solid{}", unless(&["solid"], contents))
            }
            Self::Point { solid: false, contents } => {
                writeln!(out, "empty{}", unless(&[], contents))
            }
            Self::Sees { potentially_visible: true } => writeln!(out, "potentially visible"),
            Self::Sees { potentially_visible: false } => writeln!(out, "hidden"),
            Self::Visible { polygons, triangles } => {
                let polygons = counted(polygons.len(), "polygon", "polygons");
                writeln!(
                    out,
                    "{polygons} with {} may be seen",
                    counted(*triangles, "triangle", "triangles")
                )
            }
            Self::Light(light) => writeln!(out, "{light}"),
            Self::Miss { .. } => writeln!(out, "no hit"),
            Self::Hit { start_solid: true, contents, .. } => {
                writeln!(out, "hit: the start is in {}", contents.join(", "))
            }
            Self::Hit { fraction, normal, point, polygon, material, contents, .. } => {
                let name = |kind: &str, id: Option<u32>| {
                    id.map(|id| format!(", {kind} {id}")).unwrap_or_default()
                };
                let face = name("polygon", *polygon)
                    + &name("material", *material)
                    + &unless(&["solid"], contents);
                writeln!(
                    out,
                    "hit at fraction {fraction}, point {}, normal {}{face}",
                    triple(*point),
                    triple(*normal)
                )
            }
        }
    }
}
