use core::ops::RangeInclusive;

use crate::container::{
    Allowed, Found, Location, Placement, Rule, Rules, Sink, field, report_unused,
};
use crate::extension::{Declared, check_count};
use crate::format::images::{Factors, Image, Look, RawImages, Role, Texture};
use crate::format::{ExtensionKind, ImageId, Lump, v2::RawLevel};
use crate::v2::{Cursor, Flow, Report, at};

/// The values that a float may have, and the same in words. NaN is in no range.
type Limits = (RangeInclusive<f32>, &'static str);

const FINITE: Limits = (f32::MIN..=f32::MAX, "a finite number");
const NOT_NEGATIVE: Limits = (0.0..=f32::MAX, "a finite number that is not negative");
const FRACTION: Limits = (0.0..=1.0, "0 to 1");

/// No byte of an image is read, so the time does not depend on what the images weigh.
impl<'a> Rules<'a> for RawImages<'a> {
    fn errors(&self, placement: &Placement, sink: Sink<'_>) -> Flow {
        let (report, mut bytes) = (&mut Report { placement, sink }, Cursor::over(&self.bytes));
        for (number, image) in self.images.iter().enumerate() {
            bytes.blob(at!(Images[number], Image.name), image.name, report)?;
            bytes.blob(at!(Images[number], Image.data), image.data, report)?;
        }
        for (number, look) in self.looks.iter().enumerate() {
            for (slot, &role) in Role::ALL.iter().enumerate() {
                let at = |placement: &Placement| {
                    let look = placement.record(Lump::Looks, number);
                    field!(look.enter(role.name(), slot * size_of::<Texture>()), Texture, image)
                };
                report.index(
                    Rule::ImageIndex,
                    at,
                    look.texture(role).image,
                    -1,
                    self.images.len(),
                )?;
            }
            check_numbers(look, number, report)?;
        }
        Flow::Continue(())
    }

    fn warnings(&self, placement: &Placement, sink: Sink<'_>) -> Flow {
        let textures =
            self.looks.iter().flat_map(|look| Role::ALL.iter().map(|&role| look.texture(role)));
        let mut used = textures.filter_map(Texture::image_id).map(ImageId::index);
        report_unused(Lump::Images, self.images.len(), &mut used, placement, sink)
    }
}

impl<'a> Declared<'a> for RawImages<'a> {
    const KIND: ExtensionKind = ExtensionKind::Images;

    fn fit(&self, level: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
        check_count(Lump::Looks, self.looks.len(), level.materials.len(), report)
    }
}

fn check_numbers(look: &Look, number: usize, report: &mut Report<'_>) -> Flow {
    let placement = report.placement;
    let mut check = |value: f32, (range, words): Limits, at: &dyn Fn() -> Location| {
        if range.contains(&value) {
            return Flow::Continue(());
        }
        report.fault(Rule::FactorRange, at(), Found::Float(value), Allowed::Condition(words))
    };
    let Factors { emission, normal, metallic, roughness } = look.factors;
    let factors = || at!(Looks[number], Look.factors)(placement);
    for (channel, value) in emission.into_iter().enumerate() {
        check(value, NOT_NEGATIVE, &|| {
            field!(factors(), Factors, emission).element::<f32>(channel)
        })?;
    }
    check(normal, FINITE, &|| field!(factors(), Factors, normal))?;
    check(metallic, FRACTION, &|| field!(factors(), Factors, metallic))?;
    check(roughness, FRACTION, &|| field!(factors(), Factors, roughness))?;
    check(look.cutoff, NOT_NEGATIVE, &|| at!(Looks[number], Look.cutoff)(placement))
}
