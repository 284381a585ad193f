use absp::format::{Header, Lump};
use binrw::{BinRead, io::Cursor};
use serde::Serialize;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use crate::console::{Failure, printable, triple, write_json};
use crate::files;

/// Show a file's lumps, counts, bounds, depth and materials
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
    drawn_polygons: usize,
    triangles: usize,
    depth: usize,
    bounds: Option<Bounds>,
    materials: Vec<MaterialInfo>,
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
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let bytes = files::read(&args.file)?;
    let map = files::load(&args.file, &bytes)?;
    let header = Header::read(&mut Cursor::new(&bytes))
        .map_err(|error| Failure::in_file(&args.file, error))?;
    let lumps = Lump::ALL.iter().zip(header.directory).map(|(lump, entry)| LumpInfo {
        name: lump.name(),
        offset: entry.offset,
        length: entry.length,
        count: entry.length as usize / lump.record_size(),
    });
    let materials = map.materials().iter().map(|material| MaterialInfo {
        name: material.name_text().into_owned(),
        diffuse: material.diffuse,
        ambient: material.ambient,
        specular: material.specular,
        polygons: 0,
    });
    let mut info = Info {
        version: header.version,
        bytes: bytes.len(),
        lumps: lumps.collect(),
        drawn_polygons: map.polygons().iter().filter(|polygon| polygon.is_drawn()).count(),
        triangles: map.polygons().iter().map(|polygon| polygon.used_indices().len() / 3).sum(),
        depth: map.depth(),
        bounds: map.bounds().map(|bounds| Bounds { min: bounds.min, max: bounds.max }),
        materials: materials.collect(),
    };
    for material in map.polygons().iter().filter_map(|polygon| polygon.material_id()) {
        info.materials[material.index()].polygons += 1;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json { write_json(&mut out, &info) } else { write_text(&mut out, &info) }?;
    Ok(out.flush()?)
}

fn write_text(out: &mut impl Write, info: &Info) -> io::Result<()> {
    writeln!(out, "ABSP version {}, {} bytes\n", info.version, info.bytes)?;
    writeln!(out, "{:<10} {:>10} {:>10} {:>10}", "lump", "offset", "bytes", "count")?;
    for LumpInfo { name, offset, length, count } in &info.lumps {
        writeln!(out, "{name:<10} {offset:>10} {length:>10} {count:>10}")?;
    }
    writeln!(
        out,
        "\ndrawn   {} polygons, {} triangles\ndepth   {}",
        info.drawn_polygons, info.triangles, info.depth
    )?;
    let bounds = info
        .bounds
        .as_ref()
        .map(|bounds| format!("{} to {}", triple(bounds.min), triple(bounds.max)));
    writeln!(out, "bounds  {}", bounds.as_deref().unwrap_or("none"))?;
    if !info.materials.is_empty() {
        writeln!(out, "\n{:>8} {:>8}  {:<20}  name", "material", "polygons", "diffuse")?;
    }
    for (number, material) in info.materials.iter().enumerate() {
        writeln!(
            out,
            "{number:>8} {:>8}  {:<20}  {}",
            material.polygons,
            format!("{:?}", material.diffuse),
            printable(&material.name)
        )?;
    }
    Ok(())
}
