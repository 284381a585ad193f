//! Reads level sources into a [`Scene`]: `.map`, `.3ds`, `.obj`, `.gltf` and `.glb`.
//!
//! Coordinates are never moved or turned. [The manual](crate::manual::sources) says what is read
//! from each format.
//!
//! ```
//! use absp::import::{Format, Options, from_bytes};
//!
//! let obj = b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
//! let imported = from_bytes(obj, Format::Obj, &Options::default())?;
//! assert_eq!(imported.scene.meshes[0].triangles.len(), 2);
//! # Ok::<(), absp::import::ImportError>(())
//! ```

mod class;
mod gltf;
mod images;
mod light;
mod map;
mod marks;
mod materials;
mod names;
mod obj;
mod omission;
mod side_files;
mod smoothing;
mod surface;
mod tds;
mod text;
mod tiling;
mod transform;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use light::LightSummary;
pub use map::{Dialect, Game};
pub use omission::Omission;
pub use surface::TextureKind;

use crate::scene::{Entity, MAX_TRIANGLES, Pair, Place, Scene, Warning};
use crate::textures::{ImageError, ImageSearch, catalog::Catalog};
use crate::{ContentFlags, UpAxis, Version, files, keys};

use images::ImageLoader;
use marks::Marks;
use names::matches_pattern;
use side_files::SideFiles;

/// A kind of source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The `.map` of Quake and its descendants, in any dialect.
    Map,
    /// 3D Studio's `.3ds`.
    Tds,
    /// Wavefront's `.obj`, with its `.mtl`.
    Obj,
    /// glTF 2: `.gltf` or `.glb`.
    Gltf,
}

impl Format {
    /// The format that a path's extension stands for, in either case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        match &path.as_ref().extension()?.as_encoded_bytes().to_ascii_lowercase()[..] {
            b"map" => Some(Self::Map),
            b"3ds" => Some(Self::Tds),
            b"obj" => Some(Self::Obj),
            b"gltf" | b"glb" => Some(Self::Gltf),
            _ => None,
        }
    }

    /// The axis that is up in this format. OBJ does not say, but most of its writers use Y.
    pub const fn up_axis(self) -> UpAxis {
        match self {
            Self::Map | Self::Tds => UpAxis::Z,
            Self::Obj | Self::Gltf => UpAxis::Y,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Map => ".map",
            Self::Tds => "3DS",
            Self::Obj => "OBJ",
            Self::Gltf => "glTF",
        })
    }
}

/// Which images a scene gets whole, for version 2 to store. The rest it only names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StoredImages {
    /// Those that are inside the source or a WAD, and those that are put together from two files.
    #[default]
    Auto,
    /// Loose files too. One that is not found is a warning.
    All,
    /// None, and no file is looked for.
    None,
}

/// How to read a source. [`game`](Self::game) and [`omit_clip`](Self::omit_clip) are for `.map`
/// files alone.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The version that [`Imported::left_out`] and [`Imported::omissions`] speak of. The scene is the same for both.
    pub version: Version,
    /// Where side files (`.mtl`, `.bin`, the WADs of the `wad` key) are. [`from_path`] takes the source's folder by default;
    /// [`from_bytes`] reads no side file without one.
    pub folder: Option<PathBuf>,
    /// Whose table says what is solid and what is drawn. By default it is guessed.
    pub game: Option<Game>,
    /// Texture names and what to treat them as, ahead of the game's table. Case is ignored, a `*`
    /// at the end matches any rest, and the last match counts. In a source of meshes, the names of
    /// materials, images, objects and nodes are matched.
    pub treat: Vec<(String, TextureKind)>,
    /// Texture names, matched in the same way, and further contents that they give their brushes in
    /// version 2, such as the game's own kinds.
    pub add_contents: Vec<(String, ContentFlags)>,
    /// Further entity classes whose geometry is part of the world, matched in the same way. Such an
    /// entity keeps its keys, and has no model.
    pub include_classes: Vec<String>,
    /// Whether to leave out clip brushes.
    pub omit_clip: bool,
    /// Folders of images and shader scripts, and WAD files. In a `.map` they also give the sizes of
    /// textures, and in Quake 2 and Quake 3 their contents.
    pub textures: Vec<PathBuf>,
    /// The colours of a WAD2 or a WAL, as in [`ImageSearch::palette`].
    pub palette: Option<PathBuf>,
    /// Which images are read whole.
    pub images: StoredImages,
    /// Keys and values for the world, in place of any that the source has with the same key. The
    /// settings of its light are such keys.
    pub world_pairs: Vec<Pair>,
}

/// A source that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The geometry.
    pub scene: Scene,
    /// What was left out or altered. Faults in entities, in their models and in images are not here:
    /// [`compile_level`](crate::compile::compile_level) reports them, as only it stores those.
    pub warnings: Vec<Warning>,
    /// What the source was read as.
    pub format: Format,
    /// More about a `.map`.
    pub map: Option<MapSummary>,
    /// More about its light.
    pub light: LightSummary,
    /// In a source of meshes, what [`MapSummary::special_textures`] is in a `.map`: the names of the
    /// nodes, objects and materials whose marks are other than solid and drawn. An entity's class
    /// comes before a mark, as it does before a texture.
    pub marked: BTreeMap<String, BTreeSet<String>>,
    /// The patterns in [`Options::treat`] that match nothing.
    pub unmatched_patterns: Vec<String>,
    /// The patterns in [`Options::include_classes`] that match no entity with any geometry.
    pub unmatched_classes: Vec<String>,
    /// For each class, how many of its entities have a model that [`Options::version`] cannot hold.
    pub left_out: BTreeMap<String, usize>,
    /// What the source has, and [`Options::version`] does not store.
    pub omissions: BTreeSet<Omission>,
    /// The textures that are only named, as no palette was found for them.
    pub images_without_palette: Vec<String>,
    /// The libraries, buffers, props, WADs, scripts and images that were read with it.
    pub side_files: Vec<PathBuf>,
    /// The files of props that could not be read, and the likeliest paths of those that were not found.
    pub unplaced_files: Vec<PathBuf>,
}

/// How a `.map` was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapSummary {
    /// The dialects that its faces are written in.
    pub dialects: Vec<Dialect>,
    /// The game whose table was used.
    pub game: Game,
    /// The brushes and patches in layers that are omitted from export, or in entities with `_omitbrushes`.
    pub omitted: usize,
    /// The brushes, patches and entities that a `region` or an `antiregion` brush has left out.
    pub outside_region: usize,
    /// The brushes and patches that are clip, whether or not they were left out.
    pub clip_brushes: usize,
    /// The textures whose size was not found, and was taken as 64 x 64.
    pub unsized_textures: Vec<String>,
    /// The textures that were taken as other than solid and drawn, by what they were taken as: their
    /// contents, or `invisible`, `passable` or `nothing`.
    pub special_textures: BTreeMap<String, BTreeSet<String>>,
}

/// Why a source could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", place.prefix())]
#[non_exhaustive]
pub struct ImportError {
    /// Where in the source.
    pub place: Place,
    /// The cause. The wording may change between releases.
    pub message: String,
}

impl ImportError {
    fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, message: message.into() }
    }
}

impl From<ImageError> for ImportError {
    fn from(error: ImageError) -> Self {
        Self::new(Place::Unknown, format!("cannot read textures from {error}"))
    }
}

/// Reads the file at `path`, in the format that its extension stands for.
///
/// # Errors
/// When the extension is unknown, the file cannot be read or parsed, or it passes a limit.
pub fn from_path(path: impl AsRef<Path>, options: &Options) -> Result<Imported, ImportError> {
    let path = path.as_ref();
    let unknown =
        "the kind of source is not known: the name must end in .map, .3ds, .obj, .gltf or .glb";
    let format = Format::of_path(path).ok_or_else(|| ImportError::new(Place::Unknown, unknown))?;
    let bytes =
        files::read(path).map_err(|error| ImportError::new(Place::Unknown, error.to_string()))?;
    let beside = ImageSearch::beside(path);
    let folder = options.folder.clone().or(beside.folder);
    read(&bytes, format, options, ImageSearch { folder, ..beside }, &mut None)
}

/// Reads a source that is in memory.
///
/// # Errors
/// When the source cannot be parsed, or passes a limit.
pub fn from_bytes(
    bytes: &[u8],
    format: Format,
    options: &Options,
) -> Result<Imported, ImportError> {
    files::check_size(bytes.len() as u64)
        .map_err(|error| ImportError::new(Place::Unknown, error.to_string()))?;
    let search = ImageSearch { folder: options.folder.clone(), ..ImageSearch::default() };
    read(bytes, format, options, search, &mut None)
}

/// Sources of meshes that have the same [`Options::textures`] can share one `catalog` of them.
fn read(
    bytes: &[u8],
    format: Format,
    options: &Options,
    search: ImageSearch,
    catalog: &mut Option<Arc<Catalog>>,
) -> Result<Imported, ImportError> {
    let search =
        ImageSearch { paths: options.textures.clone(), palette: options.palette.clone(), ..search };
    let side_files = SideFiles::new(search.folder.as_deref());
    let mut imported = Imported {
        scene: Scene::default(),
        warnings: Vec::new(),
        format,
        map: None,
        light: LightSummary::default(),
        marked: BTreeMap::new(),
        unmatched_patterns: Vec::new(),
        unmatched_classes: options.include_classes.clone(),
        left_out: BTreeMap::new(),
        omissions: BTreeSet::new(),
        images_without_palette: Vec::new(),
        side_files: Vec::new(),
        unplaced_files: Vec::new(),
    };
    let mut of_meshes = |read: Reader, imported: &mut Imported| {
        let gather = || Catalog::gather(&ImageSearch { folder: None, ..search.clone() }, |_| None);
        let gathered = catalog.take().map_or_else(|| gather().map(Arc::new), Ok)?;
        let catalog = Arc::clone(catalog.insert(gathered));
        let images = ImageLoader::new(options.images, &search, catalog, search.folder.clone())?;
        let mut marks = Marks::new(options, &side_files, images);
        imported.scene = read(bytes, &mut marks, &mut imported.warnings)?;
        marks.finish(imported)?;
        let summary = RefCell::default();
        imported.scene.set_world_pairs(&options.world_pairs);
        light::read(&mut imported.scene, None, &summary);
        // Its emission alone would leave it darker than its maker saw it.
        imported.scene.lighting.emission_is_light = !imported.omissions.contains(&Omission::Lamps);
        imported.light = summary.into_inner();
        Ok(())
    };
    match format {
        Format::Map => map::read(bytes, options, &search, &mut imported),
        Format::Tds => of_meshes(tds::read, &mut imported),
        Format::Obj => of_meshes(obj::read, &mut imported),
        Format::Gltf => of_meshes(gltf::read, &mut imported),
    }?;
    imported.side_files.extend(side_files.into_paths());

    let scene = &mut imported.scene;
    if options.version == Version::V1 {
        imported.omissions.extend(Omission::of_version_1(scene));
    }
    scene.up = format.up_axis();
    scene.v2_warnings.extend(scene.entities.iter().filter_map(bad_origin));
    for entity in &scene.entities {
        if entity.is_merged_into_world {
            imported.unmatched_classes.retain(|pattern| !matches_pattern(pattern, &entity.class()));
        } else if entity.model.is_some() && options.version == Version::V1 {
            let class = Some(entity.class()).filter(|class| !class.is_empty());
            *imported.left_out.entry(class.unwrap_or_else(|| "(no class)".into())).or_default() +=
                1;
        }
    }
    // These are in the world already, so to include them is no mistake.
    imported.unmatched_classes.retain(|pattern| !class::is_part_of_world(&pattern.to_lowercase()));
    Ok(imported)
}

/// Such an entity has no place, so it cannot show what is inside a level.
fn bad_origin(entity: &Entity) -> Option<Warning> {
    let value = entity.value("origin").filter(|value| !value.is_empty())?;
    keys::numbers::<f32, 3>(value).is_none().then(|| {
        let message = format!(
            "\"origin\" is {}, which gives no place; expected three numbers with spaces between them",
            text::quote(value)
        );
        Warning::new(entity.place.clone(), message)
    })
}

type Reader = fn(&[u8], &mut Marks<'_>, &mut Vec<Warning>) -> Result<Scene, ImportError>;

/// Counts triangles before they are made, since a small file can ask for any number.
#[derive(Default)]
struct TriangleBudget(usize);

impl TriangleBudget {
    fn spend(&mut self, triangles: usize, place: &Place) -> Result<(), ImportError> {
        self.0 = self.0.saturating_add(triangles);
        if self.0 > MAX_TRIANGLES {
            return Err(ImportError::new(
                place.clone(),
                format!("this passes the limit of {MAX_TRIANGLES} triangles"),
            ));
        }
        Ok(())
    }
}
