//! Writes pieces of `.map` files.

/// The faces of a cube of side 64 whose low corner is at (x, 0, 0): -x, +x, -y, +y, -z, +z.
pub fn points(x: i32) -> [String; 6] {
    let faces = [[0, 2, 4], [1, 5, 3], [0, 4, 1], [2, 3, 6], [0, 1, 2], [4, 6, 5]];
    faces.map(|face| {
        face.map(|bits| {
            format!("( {} {} {} )", x + 64 * (bits & 1), 32 * (bits & 2), 16 * (bits & 4))
        })
        .join(" ")
    })
}

/// A cube whose faces end with `rest(number)`.
pub fn cube_with(x: i32, rest: impl Fn(usize) -> String) -> String {
    let faces = points(x)
        .into_iter()
        .enumerate()
        .map(|(number, points)| format!("{points} {}\n", rest(number)));
    format!("{{\n{}}}\n", faces.collect::<String>())
}

pub fn cube(x: i32, texture: &str) -> String {
    cube_with(x, |_| format!("{texture} 0 0 0 1 1"))
}

pub fn entity(class: &str, keys: &[(&str, &str)], body: &str) -> String {
    let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{keys}{body}}}\n")
}

/// Its first brush starts on line 3.
pub fn world(body: &str) -> String {
    entity("worldspawn", &[], body)
}

/// The same cube at x = 0, as Doom 3 writes it.
pub fn doom_cube(texture: &str, matrix: &str) -> String {
    let planes = ["-1 0 0 0", "1 0 0 -64", "0 -1 0 0", "0 1 0 -64", "0 0 -1 0", "0 0 1 -64"];
    format!(
        "{{\nbrushDef3\n{{\n{}}}\n}}\n",
        planes.map(|plane| format!("( {plane} ) {matrix} \"{texture}\" 0 0 0\n")).concat()
    )
}

/// An arch over x from 0 to 128, 64 high and 64 wide, that faces up.
pub fn arch(keyword: &str, header: &str) -> String {
    let row = |(x, z, u): (i32, i32, f32)| {
        format!("( ( {x} 0 {z} {u} 0 ) ( {x} 32 {z} {u} 0.5 ) ( {x} 64 {z} {u} 1 ) )\n")
    };
    format!(
        "{{\n{keyword}\n{{\nbase/arch\n( {header} )\n(\n{})\n}}\n}}\n",
        [(0, 0, 0.0), (64, 128, 0.5), (128, 0, 1.0)].map(row).concat()
    )
}
