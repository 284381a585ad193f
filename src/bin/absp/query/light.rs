//! The answers to `lightmap` and `light`.

use absp::Level;
use absp::level::{Light, StyleValues};
use absp::query::Collider;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;

use crate::console::triple;

#[derive(Serialize)]
pub struct LightAnswer {
    /// Only a ray has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    hit: Option<bool>,
    /// That of style 0. The sky has none, and nor has a point in solid.
    light: Option<[f32; 3]>,
    styles: BTreeMap<u8, [f32; 3]>,
}

impl LightAnswer {
    fn new(hit: Option<bool>, with: impl Fn(&StyleValues) -> Option<[f32; 3]>) -> Self {
        let steady = with(&StyleValues::only(0));
        let added = |style: u8| {
            Some((style, with(&StyleValues::only(style)).filter(|&added| added != [0.0; 3])?))
        };
        let is_styled = with(&StyleValues::default()) != steady;
        Self {
            hit,
            light: steady,
            styles: (1..=u8::MAX).filter(|_| is_styled).filter_map(added).collect(),
        }
    }

    /// None if the ray meets nothing that is drawn.
    pub fn on_ray(
        light: &Light<'_>,
        colliders: &[Collider<'_>],
        [start, end]: [[f32; 3]; 2],
    ) -> Option<Self> {
        let seen = colliders.iter().filter_map(|collider| collider.first_drawn(start, end));
        let (_, surface) = seen.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Self::new(Some(true), |values| {
            light.on_triangle(surface.triangle, surface.side, surface.weights, values)
        }))
    }

    pub fn at_point(
        light: &Light<'_>,
        level: &Level<'_>,
        point: [f32; 3],
        normal: [f32; 3],
    ) -> Self {
        Self::new(None, |values| Some(light.at_point(level, point, values)?.facing(normal)))
    }
}

impl fmt::Display for LightAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(light) = self.light else { return f.write_str("no light is stored there") };
        write!(f, "light {}", triple(light))?;
        self.styles
            .iter()
            .try_for_each(|(style, &added)| write!(f, ", style {style} {}", triple(added)))
    }
}
