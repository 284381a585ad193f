//! From the sums of light on a chart to its lightmap.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use super::bounce::OnChart;
use super::charts::Chart;
use super::direct::Direct;
use super::stage::Stage;
use super::sums::{combine, to_linear};
use super::texels::{ONWARD, State, Texel, lit_round};
use crate::format::ModelId;
use crate::format::light::Rgb9e5;

/// Across a wall, a texel that is this many times as bright as its neighbour would leak.
const LEAK: f32 = 4.0;
/// A style that adds less than this is left out. On black, that is a third of the first step of sRGB.
const FAINT: f32 = 1e-4;

/// In linear light.
pub struct Lightmap {
    pub steady: Vec<Vec3>,
    pub layers: Vec<StyleLayer>,
    model: ModelId,
    /// Whether none of it is in the open.
    is_buried: bool,
}

pub struct StyleLayer {
    pub style: u8,
    pub corner: IVec2,
    pub size: IVec2,
    pub texels: Vec<Rgb9e5>,
}

pub fn lightmap(
    stage: &Stage<'_>,
    chart: &Chart,
    texels: &[Texel],
    direct: &Direct,
    indirect: Option<&OnChart>,
) -> Lightmap {
    let (face, lighting) = (&stage.faces[chart.triangles[0] as usize], stage.lighting);
    let clean = |index: usize| indirect.map_or(1.0, |indirect| indirect.clean[index]);
    let least = Vec3::from(lighting.minimum).max(face.lighting.minimum.into());
    let filling = Filling::new(chart, texels);
    let sums_of = |style: u8| {
        let passes = direct.of_style(style).into_iter().enumerate();
        let sums = passes.map(|(index, passes)| {
            let bounced = indirect
                .and_then(|indirect| indirect.light.get(index))
                .copied()
                .unwrap_or_default();
            let least = least * if lighting.dirt.is_on_minimum { clean(index) } else { 1.0 };
            let [added, least] = if style == 0 {
                [bounced + Vec3::from(lighting.ambient), least]
            } else {
                [Vec3::ZERO; 2]
            };
            combine(passes, clean(index), added, least)
        });
        filling.apply(without_leaks(chart, texels, sums.collect()))
    };
    let sums = sums_of(0);
    let steady: Vec<_> = sums.iter().map(|&sum| to_linear(lighting, sum)).collect();
    // Light may add up in gamma space, so a style's layer is the light with it, less that without.
    let layer = |style: u8| {
        let added = sums_of(style).into_iter().zip(sums.iter().zip(&steady));
        let added = added.map(|(own, (&sum, &steady))| {
            if own == Vec3::ZERO { own } else { to_linear(lighting, sum + own) - steady }
        });
        cropped(chart, style, &added.collect::<Vec<_>>())
    };
    let layers = direct.styles().into_iter().filter_map(layer).collect();
    Lightmap { steady, layers, model: face.model, is_buried: !texels.iter().any(Texel::is_lit) }
}

/// Where a wall that is thinner than a texel stands on a chart, a filter reads both of its sides. So
/// both get the darker light. A texel that is hidden or buried in a wall gets the darkest round it.
fn without_leaks(chart: &Chart, texels: &[Texel], light: Vec<Vec3>) -> Vec<Vec3> {
    let (mut sealed, mut is_replaced) = (light.clone(), vec![false; light.len()]);
    for (index, texel) in texels.iter().enumerate().filter(|(_, texel)| texel.walls != 0) {
        for (_, step) in
            ONWARD.into_iter().enumerate().filter(|(way, _)| texel.walls >> way & 1 == 1)
        {
            let other = chart.index(chart.texel(index) + step);
            for (own, across) in [(index, other), (other, index)] {
                match [texels[own].is_hidden, texels[across].is_hidden] {
                    [true, false] if !std::mem::replace(&mut is_replaced[own], true) => {
                        sealed[own] = light[across]
                    }
                    [true, false] => sealed[own] = sealed[own].min(light[across]),
                    [false, false]
                        if light[own].max_element() > LEAK * light[across].max_element() =>
                    {
                        sealed[own] = sealed[own].min(light[across]);
                    }
                    _ => {}
                }
            }
        }
    }
    for index in (0..texels.len()).filter(|&index| texels[index].state == State::Buried) {
        let round = lit_round(chart, texels, index).map(|other| sealed[other]);
        sealed[index] = round.reduce(Vec3::min).unwrap_or_default();
    }
    sealed
}

/// Each texel that has no light of its own, after the neighbour that it copies. The nearest come first.
struct Filling(Vec<[usize; 2]>);

impl Filling {
    fn new(chart: &Chart, texels: &[Texel]) -> Self {
        let has_light = |index: usize| match texels[index].state {
            State::Buried => lit_round(chart, texels, index).next().is_some(),
            _ => texels[index].is_lit(),
        };
        let mut is_filled: Vec<_> = (0..texels.len()).map(has_light).collect();
        let round = |index: usize| {
            let ways = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].into_iter();
            ways.map(move |way| chart.texel(index) + way)
                .filter(|&other| chart.has(other))
                .map(|other| chart.index(other))
        };
        let voids = (0..texels.len()).filter(|&index| !is_filled[index]);
        let mut copies: Vec<_> = voids
            .filter_map(|index| Some([round(index).find(|&other| is_filled[other])?, index]))
            .collect();
        copies.iter().for_each(|&[_, index]| is_filled[index] = true);
        let mut next = 0;
        while let Some(&[_, index]) = copies.get(next) {
            copies.extend(
                round(index)
                    .filter(|&other| !std::mem::replace(&mut is_filled[other], true))
                    .map(|other| [index, other]),
            );
            next += 1;
        }
        Self(copies)
    }

    fn apply(&self, mut light: Vec<Vec3>) -> Vec<Vec3> {
        self.0.iter().for_each(|&[from, to]| light[to] = light[from]);
        light
    }
}

fn cropped(chart: &Chart, style: u8, light: &[Vec3]) -> Option<StyleLayer> {
    let lit = (0..light.len())
        .filter(|&index| light[index].max_element() > FAINT)
        .map(|index| [chart.texel(index); 2]);
    let [low, high] = lit.reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])?;
    let rows =
        (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| chart.index(IVec2::new(x, y))));
    let texels = rows.map(|index| Rgb9e5::from_linear(light[index].into())).collect();
    Some(StyleLayer { style, corner: low, size: high - low + 1, texels })
}

/// A face of a door that is in the wall may come out, so it gets the mean light of the rest of its model.
pub fn fill_buried(maps: &mut [Lightmap]) {
    let mut sums = FxHashMap::<ModelId, (Vec3, f32)>::default();
    for map in maps.iter().filter(|map| !map.is_buried && map.model != ModelId::WORLD) {
        let (sum, count) = sums.entry(map.model).or_default();
        (*sum, *count) = (*sum + map.steady.iter().sum::<Vec3>(), *count + map.steady.len() as f32);
    }
    for map in maps.iter_mut().filter(|map| map.is_buried) {
        if let Some(&(sum, count)) = sums.get(&map.model) {
            map.steady.iter_mut().for_each(|texel| *texel = texel.max(sum / count));
        }
    }
}
