/// A colour in 32 bits, as GPUs have it: 9 bits each of red, green and blue from the lowest up, and
/// then an exponent of 5 bits. A channel is its bits times 2^(exponent - 24).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rgb9e5(pub u32);

impl Rgb9e5 {
    /// The most that a channel can be.
    pub const MAX: f32 = 65408.0;

    /// The nearest to a colour. One that is too bright keeps its hue, and a channel that is negative or
    /// NaN counts as 0.
    #[inline]
    pub fn from_linear(rgb: [f32; 3]) -> Self {
        let [r, g, b] = rgb.map(|channel| if channel > 0.0 { channel.min(f32::MAX) } else { 0.0 });
        let brightest = r.max(g).max(b);
        let dimming = if brightest > Self::MAX { Self::MAX / brightest } else { 1.0 };
        // Adding half a step first takes in a channel that rounds up to the next power of two.
        let rounded = brightest.min(Self::MAX).to_bits() + (1 << 14);
        let exponent = (rounded >> 23).saturating_sub(111);
        let per_step = dimming * f32::from_bits((151 - exponent) << 23);
        let steps = |channel: f32| ((channel * per_step + 0.5) as u32).min(511);
        Self(steps(r) | steps(g) << 9 | steps(b) << 18 | exponent << 27)
    }

    /// Its red, green and blue.
    #[inline]
    pub fn to_linear(self) -> [f32; 3] {
        let step = f32::from_bits(((self.0 >> 27) + 103) << 23);
        let channel = |shift: u32| (self.0 >> shift & 511) as f32 * step;
        [channel(0), channel(9), channel(18)]
    }
}
