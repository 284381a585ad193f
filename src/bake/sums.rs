//! Light is added up apart for each style and each way in which it counts, and combined at the end.

use glam::Vec3;

use crate::compile::lighting::{Lighting, Tone};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sum {
    pub style: u8,
    pub pass: Pass,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Clean,
    /// Dirt darkens it.
    Dirty,
    /// It is the least that there is.
    Floor,
    /// It is taken away.
    Negative,
}

/// The light of one style at one place, by `Pass`.
pub type Passes = [Vec3; 4];

impl Pass {
    #[inline(always)]
    pub fn add(self, sum: &mut Vec3, light: Vec3) {
        *sum = if self == Self::Floor { sum.max(light) } else { *sum + light };
    }
}

/// `clean` is the share of light that dirt leaves. `added` and `least` are for the steady light.
#[inline]
pub fn combine(
    [plain, dirty, floor, negative]: Passes,
    clean: f32,
    added: Vec3,
    least: Vec3,
) -> Vec3 {
    ((plain + dirty * clean + added).max(floor).max(least) - negative).max(Vec3::ZERO)
}

#[inline]
pub fn to_linear(
    &Lighting { tone: Tone { ceiling, exponent, gain }, .. }: &Lighting,
    sum: Vec3,
) -> Vec3 {
    let sum = sum.min(Vec3::MAX);
    let dimmed = sum * (ceiling / sum.max_element()).min(1.0);
    let light = match exponent {
        1.0 => dimmed,
        // Much of a level is grey.
        _ if dimmed.x == dimmed.y && dimmed.y == dimmed.z => Vec3::splat(dimmed.x.powf(exponent)),
        _ => dimmed.powf(exponent),
    } * gain;
    if light.is_finite() { light.max(Vec3::ZERO) } else { Vec3::ZERO }
}
