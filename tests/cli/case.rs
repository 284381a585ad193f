//! Compiles the small sources in the folder `cases`.

use absp::Level;
use absp::format::ModelId;
use serde_json::Value;
use std::fs;
use std::path::Path;

use crate::Desk;

pub const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/cases");

pub struct Case {
    pub level: Level<'static>,
    pub summary: Value,
    /// Has the level as `a.absp`.
    pub desk: Desk,
    pub version: u8,
}

/// `arguments` start with the name of the source.
#[track_caller]
pub fn both(arguments: &str) -> [Case; 2] {
    [Case::new(Desk::new(), CASES.as_ref(), arguments, 1), second(arguments)]
}

/// As version 2.
#[track_caller]
pub fn second(arguments: &str) -> Case {
    Case::new(Desk::new(), CASES.as_ref(), arguments, 2)
}

/// As version 2, with each text of `edits` replaced throughout the source. A glTF first loses its
/// white space.
#[track_caller]
pub fn edited(arguments: &str, edits: &[(&str, &str)]) -> Case {
    let (name, options) = arguments.split_once(' ').unwrap_or((arguments, ""));
    let mut text = fs::read_to_string(Path::new(CASES).join(name)).unwrap();
    if name.ends_with(".gltf") {
        text.retain(|character| !character.is_whitespace());
    }
    for (old, new) in edits {
        assert!(text.contains(old), "{name} has no {old}");
        text = text.replace(old, new);
    }
    of_text(name.rsplit('/').next().unwrap(), &text, options)
}

/// As version 2. Paths in `options` start from the folder `cases`.
#[track_caller]
pub fn of_text(name: &str, text: &str, options: &str) -> Case {
    let desk = Desk::new();
    desk.put(name, text);
    let arguments = format!("{} {options}", desk.path(name).display());
    Case::new(desk, CASES.as_ref(), &arguments, 2)
}

/// A box as a `.map` has it.
pub fn brush([x, y, z]: [i32; 3], [far_x, far_y, far_z]: [i32; 3], texture: &str) -> String {
    let faces = [
        format!("( {x} 0 0 ) ( {x} 1 0 ) ( {x} 0 1 )"),
        format!("( {far_x} 0 0 ) ( {far_x} 0 1 ) ( {far_x} 1 0 )"),
        format!("( 0 {y} 0 ) ( 0 {y} 1 ) ( 1 {y} 0 )"),
        format!("( 0 {far_y} 0 ) ( 1 {far_y} 0 ) ( 0 {far_y} 1 )"),
        format!("( 0 0 {z} ) ( 1 0 {z} ) ( 0 1 {z} )"),
        format!("( 0 0 {far_z} ) ( 0 1 {far_z} ) ( 1 0 {far_z} )"),
    ];
    format!("{{\n{}}}\n", faces.map(|face| format!("{face} {texture} 0 0 0 1 1\n")).concat())
}

/// The text of a case, with one more entity at its end.
pub fn with_entity(name: &str, keys: &[(&str, &str)], brushes: &str) -> String {
    let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{}\n{{\n{keys}{brushes}}}\n", fs::read_to_string(Path::new(CASES).join(name)).unwrap())
}

impl Case {
    #[track_caller]
    pub fn new(desk: Desk, folder: &Path, arguments: &str, version: u8) -> Self {
        let mut command =
            desk.command(&format!("compile {arguments} --json --format {version} -o"));
        let output = command.arg(desk.path("a.absp")).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let level = Level::open(desk.path("a.absp")).unwrap();
        Self { level, summary: serde_json::from_slice(&output.stdout).unwrap(), desk, version }
    }

    pub fn triangles_of(&self, model: ModelId) -> Vec<[[f64; 3]; 3]> {
        let indices = self.level.draw_calls(model).flat_map(|call| call.indices.step_by(3));
        let position = |corner: u32| self.level.vertices()[corner as usize].position.map(f64::from);
        indices
            .map(|index| self.level.triangles()[index as usize / 3].corners.map(position))
            .collect()
    }

    pub fn triangles(&self) -> Vec<[[f64; 3]; 3]> {
        self.triangles_of(ModelId::WORLD)
    }

    /// The JSON of its `.glb`.
    pub fn exported(&self) -> Value {
        self.desk.succeed("export a.absp -o a.glb");
        let glb = self.desk.get("a.glb");
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        serde_json::from_slice(&glb[20..20 + length]).unwrap()
    }

    pub fn area(&self, counts: impl Fn([f64; 3]) -> bool) -> f64 {
        let counted = self
            .triangles()
            .into_iter()
            .filter(|corners| corners.iter().all(|&corner| counts(corner)));
        counted.map(area).sum::<f64>().round()
    }

    pub fn material(&self, name: &str) -> Option<absp::level::MaterialRef<'_>> {
        self.level.materials().find(|material| material.name == name.as_bytes())
    }

    pub fn warnings(&self) -> String {
        self.summary["warnings"].to_string()
    }
}

pub fn area([a, b, c]: [[f64; 3]; 3]) -> f64 {
    let turn = |i: usize, j: usize| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    turn(0, 1).hypot(turn(1, 2)).hypot(turn(2, 0)) / 2.0
}
