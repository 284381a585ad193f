//! The helpers for compiled scenes. The fuzz targets and the benchmarks use them too.

pub mod agreement;
pub mod audit;
pub mod brute_brush;
pub mod brute_triangle;
pub mod dark_room;
pub mod holes;
pub mod leaf_probes;
pub mod level_audit;
pub mod parts;
pub mod peer_light;
pub mod plain_reader;
pub mod pose;
pub mod random;
pub mod random_scene;
pub mod reference;
pub mod rooms;
pub mod round_audit;
pub mod scene_text;
pub mod shapes;
pub mod sight_audit;
pub mod subject;
pub mod sweeps;
pub mod vector;
