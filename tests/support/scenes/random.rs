//! A seeded generator (SplitMix64), so that every run asks the same questions.

use super::vector::{V, norm, unit};

pub struct Random(pub u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn within(&mut self, [low, high]: [V; 2]) -> V {
        [0, 1, 2].map(|axis| self.between(low[axis], high[axis]))
    }

    pub fn direction(&mut self) -> V {
        loop {
            let point = self.within([[-1.0; 3], [1.0; 3]]);
            if (0.01..1.0).contains(&norm(point)) {
                return unit(point);
            }
        }
    }
}
