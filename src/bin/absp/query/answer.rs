//! What a query is, and how it is answered.

use absp::query::{Collider, Hit, Tree, VisibleSet};
use absp::{ContentFlags, Level};
use serde::Serialize;
use std::io::{self, Write};

use crate::console::{counted, finite_number, triple, write_json};

pub enum Query {
    Point([f32; 3]),
    Ray([[f32; 3]; 2]),
    Exit([[f32; 3]; 2]),
    Box([[f32; 3]; 3]),
    Sees([[f32; 3]; 2]),
    Visible([f32; 3]),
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
            "ray" | "exit" | "sees" => 6,
            "box" => 9,
            _ => {
                return Err(format!(
                    "expected point, ray, exit, box, sees or visible, found {kind:?}"
                ));
            }
        };
        let numbers = words.map(finite_number).collect::<Result<Vec<_>, _>>()?;
        Ok(Some(match numbers.as_chunks().0 {
            _ if numbers.len() != wanted => {
                return Err(format!("{kind} takes {wanted} numbers, found {}", numbers.len()));
            }
            [_, _, half] if half.iter().any(|&extent| extent < 0.0) => {
                return Err("a half-extent is negative".into());
            }
            &[start, end, half] => Self::Box([start, end, half]),
            &[start, end] if kind == "exit" => Self::Exit([start, end]),
            &[from, to] if kind == "sees" => Self::Sees([from, to]),
            &[start, end] => Self::Ray([start, end]),
            &[eye] if kind == "visible" => Self::Visible(eye),
            triples => Self::Point(triples[0]),
        }))
    }

    /// Only collision depends on the `collider`. Sight is that of the world.
    pub fn ask(&self, level: &Level<'_>, collider: Collider<'_>) -> Answer {
        match *self {
            Self::Point(point) => Answer::of_point(collider.contents(point), collider.mask()),
            Self::Ray([start, end]) => collider.cast_ray(start, end).into(),
            Self::Exit([start, end]) => collider.find_exit(start, end).into(),
            Self::Box([start, end, half]) => collider.sweep_box(start, end, half).into(),
            Self::Sees([from, to]) => Answer::Sees { potentially_visible: level.may_see(from, to) },
            Self::Visible(eye) => {
                let mut visible = VisibleSet::new(level);
                visible.update(eye, None);
                let polygons = visible.polygons().iter().map(|id| id.0).collect();
                Answer::Visible { polygons, triangles: visible.triangle_count() }
            }
        }
    }

    pub fn is_about_sight(&self) -> bool {
        matches!(self, Self::Sees(_) | Self::Visible(_))
    }

    /// Under a mask that has solid. None for a query that a tree does not answer.
    pub fn ask_tree(&self, tree: &Tree<'_>) -> Option<Answer> {
        Some(match *self {
            Self::Point(point) if tree.contents(point).is_solid() => {
                Answer::of_point(ContentFlags::SOLID, ContentFlags::SOLID)
            }
            Self::Point(_) => Answer::of_point(ContentFlags::NONE, ContentFlags::SOLID),
            Self::Ray([start, end]) => tree.cast_ray(start, end).into(),
            Self::Exit(_) | Self::Sees(_) | Self::Visible(_) => return None,
            Self::Box([start, end, half]) => tree.sweep_box(start, end, half).into(),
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
