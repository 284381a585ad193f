//! The scale of a floor plan: a bar of a round length, and that number.

use glam::DVec2;

use super::raster::Canvas;

/// Five rows of three dots for each digit, from the top left.
const DIGITS: [u16; 10] = [
    0b111_101_101_101_111,
    0b010_110_010_010_111,
    0b111_001_111_100_111,
    0b111_001_111_001_111,
    0b101_101_111_001_001,
    0b111_100_111_001_111,
    0b111_100_111_101_111,
    0b111_001_001_001_001,
    0b111_101_111_101_111,
    0b111_101_111_001_111,
];
const POINT: u16 = 0b000_000_000_000_010;
/// A smaller canvas has no room.
const LEAST_SIDE: f64 = 200.0;

/// In the bottom left corner. One sample spans `step`.
pub fn draw<T: Copy>(canvas: &mut Canvas<T>, size: DVec2, step: f64, [ink, paper]: [T; 2]) {
    let Some((length, label)) =
        round_length(step * size.x / 5.0).filter(|_| size.min_element() >= LEAST_SIDE)
    else {
        return;
    };
    let dot = (size.min_element() / 480.0).round().max(1.0) * 2.0;
    let mut rectangle = |left: f64, bottom: f64, width: f64, height: f64, value| {
        let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        canvas.fill(
            &corners.map(|[x, y]| DVec2::new((left + x) * dot, size.y - (bottom + y) * dot)),
            value,
        );
    };
    let bar = length / step / dot;
    rectangle(0.0, 0.0, bar + 4.0 * label.len() as f64 + 5.0, 7.0, paper);
    for (left, width, height) in [(2.0, bar, 1.0), (2.0, 0.5, 3.0), (1.5 + bar, 0.5, 3.0)] {
        rectangle(left, 1.0, width, height, ink);
    }
    for (place, character) in label.chars().enumerate() {
        let glyph = character.to_digit(10).map_or(POINT, |digit| DIGITS[digit as usize]);
        for bit in (0..15).filter(|bit| glyph >> bit & 1 == 1) {
            let left = bar + 4.0 * place as f64 + f64::from(6 - bit % 3);
            rectangle(left, f64::from(1 + bit / 3), 1.0, 1.0, ink);
        }
    }
}

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `most`.
fn round_length(most: f64) -> Option<(f64, String)> {
    let exponent = most.is_normal().then(|| most.log10().floor() as i32)?;
    let lengths = [5.0, 2.0, 1.0].map(|digit| digit * 10_f64.powi(exponent));
    let length = lengths.into_iter().find(|&length| length <= most).unwrap_or(lengths[2]);
    Some((length, format!("{length:.0$}", (-exponent).max(0) as usize)))
}
