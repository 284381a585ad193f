//! The `.shader` scripts of Quake 3: what a name stands for, as far as a compiler cares.

use rustc_hash::FxHashMap;

use super::catalog::split_extension;
use crate::format::v2::Opacity;

#[derive(Default)]
pub struct Shader {
    /// Each `surfaceparm`.
    pub parameters: Vec<String>,
    /// The image that an editor shows. Like those below, it has no `textures/` or extension.
    pub editor_image: Option<String>,
    /// Those of its stages, less reflections.
    stage_images: Vec<String>,
    /// The one that gives its light a colour.
    light_image: Option<String>,
    pub is_two_sided: bool,
    /// Whether its first stage tests alpha, or blends.
    pub opacity: Opacity,
    pub light: ShaderLight,
}

/// The light that a shader gives.
#[derive(Default)]
pub struct ShaderLight {
    pub surface: f32,
    pub sky: f32,
    /// In degrees.
    pub smooth_degrees: f32,
    pub colour: Option<[f32; 3]>,
    /// Each is red, green and blue, its brightness, and in degrees its yaw, its height and its spread.
    pub suns: Vec<[f32; 7]>,
}

impl ShaderLight {
    /// Takes the numbers that follow a directive.
    fn read(&mut self, directive: &str, numbers: &[f32]) {
        match (directive, numbers) {
            ("surfacelight", &[level, ..]) => self.surface = level,
            ("shadeangle", &[degrees, ..]) => self.smooth_degrees = degrees,
            ("skylight", &[level, ..]) => self.sky = level,
            ("lightrgb", &[r, g, b, ..]) => self.colour = Some([r, g, b]),
            ("sun" | "sunext", &[r, g, b, level, yaw, pitch, ref rest @ ..]) => {
                self.suns.push([r, g, b, level, yaw, pitch, rest.first().copied().unwrap_or(0.0)]);
            }
            _ => {}
        }
    }
}

impl Shader {
    /// A sky often says so twice, with `skyparms` too.
    fn add_parameter(&mut self, parameter: Option<String>) {
        let is_new = |new: &String| new != "sky" || !self.parameters.contains(new);
        self.parameters.extend(parameter.filter(is_new));
    }

    /// The images that may stand for it, the likeliest first.
    pub fn images(&self) -> impl Iterator<Item = &str> {
        // The editor's image tells which stage is the main one, but only the first has the holes.
        let is_main =
            |image: &&String| self.opacity == Opacity::Opaque && self.stage_images.contains(image);
        let main = self.editor_image.iter().filter(is_main);
        main.chain(&self.stage_images)
            .chain(&self.editor_image)
            .chain(&self.light_image)
            .map(String::as_str)
    }
}

/// None for what is no file, such as `$lightmap`. Scripts say `.tga` whatever the file is.
fn image_name(word: String) -> Option<String> {
    let stem = split_extension(&word).map_or(&word[..], |parts| parts.0);
    let name = stem.strip_prefix("textures/").unwrap_or(stem);
    (!name.starts_with(['$', '*', '-'])).then(|| name.into())
}

/// Adds the shaders of a script, by their names without `textures/`. The first with a name keeps it.
/// Returns the name of one that is never closed, and so swallows the rest.
pub fn parse(script: &[u8], shaders: &mut FxHashMap<String, Shader>) -> Option<String> {
    let text = crate::encoding::lower_case(&crate::encoding::unmarked(script));
    let text = without_comments(&text).replace('{', " { ").replace('}', " } ");
    let mut words = text.split_whitespace().map(|word| word.trim_matches('"')).peekable();
    let (mut name, mut shader, mut depth, mut stages) = ("", Shader::default(), 0_usize, 0);
    let mut before_stage = 0;
    while let Some(word) = words.next() {
        let mut argument = || words.next_if(|word| !matches!(*word, "{" | "}")).map(str::to_owned);
        match (word, depth) {
            ("{", _) => {
                (depth, stages) = (depth + 1, if depth == 0 { 0 } else { stages + 1 });
                before_stage = shader.stage_images.len();
            }
            ("}", 1) => {
                let name = name.strip_prefix("textures/").unwrap_or(name);
                shaders.entry(name.into()).or_insert(std::mem::take(&mut shader));
                (shader, depth) = (Shader::default(), 0);
            }
            ("}", _) => depth = depth.saturating_sub(1),
            (_, 0) => name = word,
            ("surfaceparm", 1) => shader.add_parameter(argument()),
            ("skyparms", 1) => shader.add_parameter(Some("sky".into())),
            ("qer_editorimage", 1) => shader.editor_image = argument().and_then(image_name),
            ("q3map_lightimage", 1) => shader.light_image = argument().and_then(image_name),
            (_, 1) if word.starts_with("q3map_") => {
                let number =
                    |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite());
                let numbers = std::iter::from_fn(|| {
                    words.next_if(|word| number(word).is_some()).and_then(number)
                });
                shader.light.read(&word["q3map_".len()..], &numbers.collect::<Vec<_>>());
            }
            ("cull", 1) => {
                shader.is_two_sided =
                    matches!(argument().as_deref(), Some("none" | "disable" | "twosided"));
            }
            ("map" | "clampmap" | "diffusemap", _) => {
                shader.stage_images.extend(argument().and_then(image_name));
            }
            ("tcgen", 2) if argument().as_deref() == Some("environment") => {
                shader.stage_images.truncate(before_stage);
            }
            ("implicitmap" | "implicitmask" | "implicitblend", 1) => {
                shader.stage_images.extend(argument().and_then(image_name));
                shader.opacity = match word {
                    "implicitmask" => Opacity::CutOut,
                    "implicitblend" => Opacity::Blended,
                    _ => Opacity::Opaque,
                };
            }
            // The rate comes before the frames.
            ("animmap", _) => {
                shader.stage_images.extend(argument().and(argument()).and_then(image_name));
            }
            ("alphafunc", _) if stages == 1 => shader.opacity = Opacity::CutOut,
            ("blendfunc", _) if stages == 1 && shader.opacity == Opacity::Opaque => {
                let is_plain = argument().as_deref() == Some("gl_one")
                    && argument().as_deref() == Some("gl_zero");
                shader.opacity = if is_plain { Opacity::Opaque } else { Opacity::Blended };
            }
            _ => {}
        }
    }
    (depth > 0).then(|| name.into())
}

fn without_comments(mut text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some(slash) = text.find('/') {
        kept += &text[..slash];
        text = &text[slash + 1..];
        match text.as_bytes().first() {
            Some(b'/') => text = text.find(['\n', '\r']).map_or("", |end| &text[end..]),
            Some(b'*') => text = text[1..].split_once("*/").map_or("", |parts| parts.1),
            _ => kept.push('/'),
        }
    }
    kept + text
}
