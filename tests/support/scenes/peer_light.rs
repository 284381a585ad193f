//! Our light beside that of ericw-tools, at points for which its answers are known.

use absp::Level;
use absp::level::StyleValues;

/// The keys of the world for "direct", and for "full".
pub const SETTINGS: [[(&str, &str); 2]; 2] =
    [[("_bounce", "0"), ("_dirt", "-1")], [("_bounce", "1"), ("_dirt", "1")]];

/// In bytes of a lightmap.
#[derive(Debug)]
pub struct Agreement {
    pub mean_error: f64,
    /// That which 90% of the points are within.
    pub error_of_most: f64,
    /// Ours over theirs.
    pub brightness: f64,
}

/// `table` has a heading, and then for each point its position, its normal and its colour in each setting.
pub fn agreement(level: &Level<'_>, table: &str, setting: usize) -> Agreement {
    let (light, steady, mut sums) =
        (level.light().unwrap().unwrap(), StyleValues::only(0), [0.0; 2]);
    let error = |line: &str| {
        let row: Vec<f32> = line.split('\t').map(|number| number.parse().unwrap()).collect();
        let [start, end] =
            [1.0, -1.0].map(|side| [0, 1, 2].map(|axis| row[axis] + side * row[3 + axis]));
        // A point with no surface of ours counts as black.
        let found = level
            .world()
            .first_drawn(start, end)
            .and_then(|(_, at)| light.on_triangle(at.triangle, at.side, at.weights, &steady));
        let ours =
            found.unwrap_or_default().map(|channel| 127.5 * f64::from(channel).powf(1.0 / 2.2));
        let dimming = 255.0 / ours.into_iter().fold(255.0, f64::max);
        (0..3).fold(0.0_f64, |worst, channel| {
            let (ours, theirs) =
                (ours[channel] * dimming, f64::from(row[6 + 3 * setting + channel]));
            sums = [sums[0] + ours, sums[1] + theirs];
            worst.max((ours - theirs).abs())
        })
    };
    let mut errors: Vec<_> = table.lines().skip(1).map(error).collect();
    errors.sort_by(f64::total_cmp);
    Agreement {
        mean_error: errors.iter().sum::<f64>() / errors.len() as f64,
        error_of_most: errors[errors.len() * 9 / 10],
        brightness: sums[0] / sums[1],
    }
}
