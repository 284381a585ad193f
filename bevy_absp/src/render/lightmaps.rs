//! Keeps the lightmaps at the styles of the moment. It is done on the CPU, as the web has no
//! compute pass.

use absp::level::PageRef;
use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use std::sync::PoisonError;

use crate::{LevelRoot, placed::Placed};

pub fn image(PageRef { size: [width, height], texels, .. }: PageRef<'_>) -> Image {
    of_texels(
        Extent3d { width, height, depth_or_array_layers: 1 },
        TextureDimension::D2,
        texels.into(),
    )
}

pub fn of_texels(size: Extent3d, dimension: TextureDimension, texels: Vec<u8>) -> Image {
    let image = Image::new(
        size,
        dimension,
        texels,
        TextureFormat::Rgb9e5Ufloat,
        RenderAssetUsages::default(),
    );
    Image { sampler: ImageSampler::linear(), ..image }
}

pub fn mix(roots: Query<(&LevelRoot, &Placed)>, mut images: ResMut<Assets<Image>>) {
    for (LevelRoot(loaded), Placed { styles: now, .. }) in &roots {
        let Some((drawing, handles)) =
            loaded.drawing.as_ref().and_then(|it| Some((it, it.handles.get()?)))
        else {
            continue;
        };
        let mut before = handles.mixed.lock().unwrap_or_else(PoisonError::into_inner);
        if !drawing.styles.iter().any(|&style| before[style] != now[style]) {
            continue;
        }
        let Some(light) = loaded.light() else { continue };
        for (number, page) in handles.pages.iter().enumerate() {
            let mut has_changed = false;
            if let Some(texels) =
                images.get_mut_untracked(page).and_then(|image| image.data.as_mut())
            {
                light.mix(number, &before, now, texels, |_| has_changed = true);
            }
            if has_changed {
                images.get_mut(page).map(|image| image.into_inner());
            }
        }
        *before = now.clone();
    }
}
