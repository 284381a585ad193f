use std::iter::successors;

use super::welded::PointId;
use crate::format::{Vertex, colours::Colour};

/// Only this many of the latest vertices at a point are compared. At the tip of a cone, all differ.
const MAX_COMPARED: usize = 16;
const NONE: u32 = u32::MAX;

/// A vertex buffer in which equal vertices are one.
pub struct SharedVertices {
    vertices: Vec<Vertex>,
    /// It ends at the last that is not white.
    colours: Vec<Colour>,
    /// For each point its latest vertex, and for each vertex the one before it at its point.
    latest: Vec<u32>,
    earlier: Vec<u32>,
}

impl SharedVertices {
    pub fn new(points: usize) -> Self {
        Self {
            vertices: Vec::new(),
            colours: Vec::new(),
            latest: vec![NONE; points],
            earlier: Vec::new(),
        }
    }

    pub fn index(&mut self, point: PointId, (vertex, colour): (Vertex, Colour)) -> u32 {
        let latest = &mut self.latest[point.index()];
        let chain = successors(Some(*latest), |&index| self.earlier.get(index as usize).copied());
        let known = chain.take(MAX_COMPARED).find(|&index| {
            self.vertices.get(index as usize) == Some(&vertex)
                && *self.colours.get(index as usize).unwrap_or(&Colour::WHITE) == colour
        });
        known.unwrap_or_else(|| {
            self.earlier.push(std::mem::replace(latest, self.vertices.len() as u32));
            if colour != Colour::WHITE {
                self.colours.resize(self.vertices.len(), Colour::WHITE);
                self.colours.push(colour);
            }
            self.vertices.push(vertex);
            *latest
        })
    }

    pub fn into_vertices(self) -> (Vec<Vertex>, Vec<Colour>) {
        (self.vertices, self.colours)
    }
}
