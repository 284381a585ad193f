mod light;
mod looks;

use absp::format::v2;
use absp::format::{DirEntry, Header, MaterialId, ModelId};
use absp::{Level, Map, Version};
use binrw::{BinRead, BinResult, io::Cursor};
use serde::Serialize;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::console::{Failure, counted, printable, triple, write_json};
use crate::files::{self, Stored};
use crate::images::warn_of_refused;
use light::LightInfo;
use looks::{ImageInfo, LookInfo, write_images};

/// Show a file's lumps, counts, bounds, depth, materials, images and light
#[derive(clap::Args)]
#[command(after_help = "Example:\n  absp info level.absp --json")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Info {
    version: i32,
    bytes: usize,
    lumps: Vec<LumpInfo>,
    #[serde(flatten)]
    level: LevelInfo,
}

/// Polygons, triangles and depth are the world's.
#[derive(Serialize, Default)]
struct LevelInfo {
    drawn_polygons: usize,
    triangles: usize,
    depth: usize,
    bounds: Option<Bounds>,
    materials: Vec<MaterialInfo>,
    models: usize,
    entities: usize,
    clusters: usize,
    sealed: bool,
    up: Option<String>,
    extensions: Vec<ExtensionInfo>,
    images: Vec<ImageInfo>,
    vertex_colours: bool,
    light: Option<LightInfo>,
}

#[derive(Serialize)]
struct LumpInfo {
    name: &'static str,
    offset: i32,
    length: i32,
    count: usize,
}

#[derive(Serialize)]
struct Bounds {
    min: [f32; 3],
    max: [f32; 3],
}

#[derive(Serialize)]
struct MaterialInfo {
    name: String,
    diffuse: [i32; 4],
    ambient: [i32; 4],
    specular: [i32; 4],
    polygons: usize,
    #[serde(flatten)]
    appearance: Option<AppearanceInfo>,
}

#[derive(Serialize)]
struct AppearanceInfo {
    image: String,
    opacity: String,
    two_sided: bool,
    sky: bool,
    #[serde(flatten)]
    look: LookInfo,
}

#[derive(Serialize)]
struct ExtensionInfo {
    name: String,
    length: usize,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let bytes = files::read(&args.file)?;
    let (version, level) = match files::load(&args.file, &bytes)? {
        Stored::V1(map) => (Version::V1, of_map(&map)),
        Stored::V2(level) => (Version::V2, of_level(&level, &args.file)),
    };
    let directory =
        directory(version, &bytes).map_err(|error| Failure::in_file(&args.file, error))?;
    let lumps =
        version.lumps().iter().zip(directory).map(|(&lump, DirEntry { offset, length })| {
            let count = version.record_size(lump).map_or(0, |size| length as usize / size);
            LumpInfo { name: lump.name(), offset, length, count }
        });
    let info =
        Info { version: version.number(), bytes: bytes.len(), lumps: lumps.collect(), level };
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json { write_json(&mut out, &info) } else { write_text(&mut out, &info) }?;
    Ok(out.flush()?)
}

fn directory(version: Version, file: &[u8]) -> BinResult<Vec<DirEntry>> {
    Ok(match version {
        Version::V1 => Header::read(&mut Cursor::new(file))?.directory.into(),
        _ => v2::Header::read(&mut Cursor::new(file))?.directory.into(),
    })
}

fn of_map(map: &Map<'_>) -> LevelInfo {
    let materials = map.materials().iter().map(|material| MaterialInfo {
        name: material.name_text().into_owned(),
        diffuse: material.diffuse,
        ambient: material.ambient,
        specular: material.specular,
        polygons: 0,
        appearance: None,
    });
    LevelInfo {
        drawn_polygons: map.polygons().iter().filter(|polygon| polygon.is_drawn()).count(),
        triangles: map.polygons().iter().map(|polygon| polygon.used_indices().len() / 3).sum(),
        depth: map.depth(),
        bounds: map.bounds().map(|bounds| Bounds { min: bounds.min, max: bounds.max }),
        materials: with_uses(
            materials.collect(),
            map.polygons().iter().filter_map(|polygon| polygon.material_id()),
        ),
        models: 1,
        ..LevelInfo::default()
    }
}

fn of_level(level: &Level<'_>, file: &Path) -> LevelInfo {
    let (looks, colours, keys) = (level.looks(), level.vertex_colours(), level.material_keys());
    let light = level.light();
    warn_of_refused(
        file,
        [looks.as_ref().err(), colours.as_ref().err(), keys.as_ref().err(), light.as_ref().err()]
            .map(Option::<&_>::cloned),
    );
    let (looks, keys) = (looks.unwrap_or_else(|_| level.plain_looks()), keys.unwrap_or_default());
    let keys_of = |id| {
        keys.text_pairs(MaterialId(id)).map(|(key, value)| (key.into(), value.into())).collect()
    };
    let materials =
        level.materials().zip(looks.iter()).zip(0..).map(|((material, look), id)| MaterialInfo {
            name: material.name_text().into_owned(),
            diffuse: material.diffuse.map(Into::into),
            ambient: material.ambient.map(Into::into),
            specular: material.specular.map(Into::into),
            polygons: 0,
            appearance: Some(AppearanceInfo {
                image: material.image_text().into_owned(),
                opacity: material.flags.opacity().to_string(),
                two_sided: material.flags.is_two_sided(),
                sky: material.flags.is_sky(),
                look: LookInfo::of(&look, keys_of(id)),
            }),
        });
    let drawn = level.polygons()[level.models()[0].polygons.range()]
        .iter()
        .filter(|polygon| polygon.is_drawn());
    let extension = |(name, data): (&[u8], &[u8])| ExtensionInfo {
        name: String::from_utf8_lossy(name).into(),
        length: data.len(),
    };
    LevelInfo {
        drawn_polygons: drawn.clone().count(),
        triangles: drawn.map(|polygon| polygon.triangles.range().len()).sum(),
        depth: level.depth(ModelId::WORLD).unwrap_or(0),
        bounds: level.bounds().map(|bounds| Bounds { min: bounds.min, max: bounds.max }),
        materials: with_uses(
            materials.collect(),
            level.polygons().iter().filter_map(|polygon| polygon.material_id()),
        ),
        models: level.models().len(),
        entities: level.entities().len(),
        clusters: level.as_raw().clusters.len(),
        sealed: level.is_sealed(),
        up: Some(level.up_axis().to_string()),
        extensions: level.extensions().map(extension).collect(),
        images: looks.images().map(ImageInfo::of).collect(),
        light: light.ok().flatten().map(LightInfo::of),
        vertex_colours: colours.is_ok_and(|colours| !colours.as_slice().is_empty()),
    }
}

fn with_uses(
    mut materials: Vec<MaterialInfo>,
    uses: impl Iterator<Item = MaterialId>,
) -> Vec<MaterialInfo> {
    uses.for_each(|material| materials[material.index()].polygons += 1);
    materials
}

fn write_text(
    out: &mut impl Write,
    Info { version, bytes, lumps, level }: &Info,
) -> io::Result<()> {
    writeln!(out, "ABSP version {version}, {bytes} bytes\n")?;
    let width = lumps.iter().map(|lump| lump.name.len()).fold(10, usize::max);
    writeln!(out, "{:<width$} {:>10} {:>10} {:>10}", "lump", "offset", "bytes", "count")?;
    for LumpInfo { name, offset, length, count } in lumps {
        writeln!(out, "{name:<width$} {offset:>10} {length:>10} {count:>10}")?;
    }
    let of_world = if level.models > 1 { " in the world" } else { "" };
    writeln!(
        out,
        "\ndrawn   {}, {}{of_world}",
        counted(level.drawn_polygons, "polygon", "polygons"),
        counted(level.triangles, "triangle", "triangles")
    )?;
    writeln!(out, "depth   {}", level.depth)?;
    let bounds = level
        .bounds
        .as_ref()
        .map(|bounds| format!("{} to {}", triple(bounds.min), triple(bounds.max)));
    writeln!(out, "bounds  {}", bounds.as_deref().unwrap_or("none"))?;
    if let Some(up) = &level.up {
        writeln!(out, "up      {up}\nsealed  {}", if level.sealed { "yes" } else { "no" })?;
    }
    level.light.iter().try_for_each(|light| writeln!(out, "light   {light}"))?;
    for ExtensionInfo { name, length } in &level.extensions {
        writeln!(out, "extension {}, {}", printable(name), counted(*length, "byte", "bytes"))?;
    }
    if !level.materials.is_empty() {
        writeln!(out, "\n{:>8} {:>8}  {:<20}  name", "material", "polygons", "diffuse")?;
    }
    for (number, material) in level.materials.iter().enumerate() {
        let (diffuse, name) = (format!("{:?}", material.diffuse), printable(&describe(material)));
        writeln!(out, "{number:>8} {:>8}  {diffuse:<20}  {name}", material.polygons)?;
    }
    write_images(out, &level.images)
}

/// The name, then whatever is not as usual.
fn describe(MaterialInfo { name, appearance, .. }: &MaterialInfo) -> String {
    let Some(AppearanceInfo { image, opacity, two_sided, sky, look }) = appearance else {
        return name.clone();
    };
    let traits = [
        (image != name && !image.is_empty(), &image[..]),
        (*opacity != "opaque", opacity),
        (*two_sided, "two-sided"),
        (*sky, "sky"),
    ];
    let traits: Vec<_> = traits
        .into_iter()
        .filter(|each| each.0)
        .map(|each| each.1.to_owned())
        .chain(look.traits())
        .collect();
    if traits.is_empty() { name.clone() } else { format!("{name} ({})", traits.join(", ")) }
}
