use std::iter::successors;

use super::welded::PointId;
use crate::format::Vertex;

/// Only this many of the latest vertices at a point are compared. At the tip of a cone, all differ.
const MAX_COMPARED: usize = 16;
const NONE: u32 = u32::MAX;

/// A vertex buffer in which equal vertices are one.
pub struct SharedVertices {
    vertices: Vec<Vertex>,
    /// For each point its latest vertex, and for each vertex the one before it at its point.
    latest: Vec<u32>,
    earlier: Vec<u32>,
}

impl SharedVertices {
    pub fn new(points: usize) -> Self {
        Self { vertices: Vec::new(), latest: vec![NONE; points], earlier: Vec::new() }
    }

    pub fn index(&mut self, point: PointId, vertex: Vertex) -> u32 {
        let latest = &mut self.latest[point.index()];
        let chain = successors(Some(*latest), |&index| self.earlier.get(index as usize).copied());
        let known = chain
            .take(MAX_COMPARED)
            .find(|&index| self.vertices.get(index as usize) == Some(&vertex));
        known.unwrap_or_else(|| {
            self.earlier.push(std::mem::replace(latest, self.vertices.len() as u32));
            self.vertices.push(vertex);
            *latest
        })
    }

    pub fn into_vertices(self) -> Vec<Vertex> {
        self.vertices
    }
}
