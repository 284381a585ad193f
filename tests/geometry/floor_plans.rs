//! Floor plans, against the contents at each pixel.

use absp::Level;
use absp::compile::{Options, compile_level};
use absp::export::{Picture, View};

use crate::build;
use crate::scenes::random::Random;
use crate::scenes::random_scene::random_scene;
use crate::scenes::reference::Reference;
use crate::scenes::rooms::{block, entity_at, room};
use crate::scenes::vector::wide;

const SOLID: [u8; 3] = [41, 48, 66];

struct Plan {
    picture: Picture,
    middle: [f64; 2],
    /// The length of a pixel. The level fills nine tenths of the picture.
    step: f64,
}

impl Plan {
    fn new(picture: Picture, bounds: absp::Bounds) -> Self {
        let ([low, high], size) =
            ([bounds.min, bounds.max].map(wide), picture.size().map(f64::from));
        let step = ((high[0] - low[0]) / size[0]).max((high[1] - low[1]) / size[1]) / 0.9;
        Self { picture, middle: [0, 1].map(|axis| low[axis].midpoint(high[axis])), step }
    }

    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        self.picture.rgb().as_chunks().0[y * self.picture.size()[0] as usize + x]
    }

    fn at(&self, east: f64, north: f64) -> [u8; 3] {
        let [width, height] = self.picture.size().map(f64::from);
        let [x, y] = [
            width / 2.0 + (east - self.middle[0]) / self.step,
            height / 2.0 - (north - self.middle[1]) / self.step,
        ];
        self.pixel(x as usize, y as usize)
    }
}

#[test]
fn it_is_dark_where_it_is_solid_with_north_at_the_top() {
    let (random, mut counts, mut lines) = (&mut Random(2), [0; 2], 0);
    for _ in 0..60 {
        let scene = random_scene(&mut |count| random.below(count));
        let (map, reference) = (build(&scene), Reference::of_scene(&scene));
        let height = random.within(reference.bounds)[2] as f32;
        let picture =
            Picture::render(&map, &Default::default(), View::Slice { height }, [40, 30]).unwrap();
        let plan = Plan::new(picture, map.bounds().unwrap());
        for (x, y) in (0..40 * 30).map(|n| (n % 40, n / 40)) {
            let samples =
                [[0.25, 0.25], [0.25, 0.75], [0.75, 0.25], [0.75, 0.75]].map(|[dx, dy]| {
                    let [east, north] =
                        [x as f64 + dx - 20.0, 15.0 - y as f64 - dy].map(|n| n * plan.step);
                    reference.contents([
                        plan.middle[0] + east,
                        plan.middle[1] + north,
                        height.into(),
                    ])
                });
            if let Some(is_solid) = samples[0].filter(|_| samples == [samples[0]; 4]) {
                assert!(!is_solid || plan.pixel(x, y) == SOLID);
                // A wall that falls between the samples is drawn as a line.
                if !is_solid && plan.pixel(x, y)[0] <= 150 {
                    let [east, north] = [x as f64 - 19.5, 14.5 - y as f64].map(|n| n * plan.step);
                    let centre = [plan.middle[0] + east, plan.middle[1] + north, height.into()];
                    assert!(!reference.is_clear(centre, [plan.step, plan.step, 0.0]));
                    lines += 1;
                }
                counts[usize::from(is_solid)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
    assert!(lines < counts[0] / 100, "{lines} of {counts:?}");
}

#[test]
fn it_tells_rooms_from_ground_and_void_and_has_the_entities_of_its_storey_and_a_scale() {
    let mut scene = room([0.0; 3], [400.0, 400.0, 200.0]);
    scene.brushes.push(block([0.0, 200.0, 96.0], [400.0, 400.0, 104.0]));
    scene.brushes.push(block([500.0, 0.0, -16.0], [884.0, 200.0, 0.0]));
    for (class, origin) in [
        ("info_player_coop", [100.0, 300.0, 24.0]),
        ("monster_dog", [200.0, 300.0, 24.0]),
        ("monster_dog", [300.0, 300.0, 130.0]),
    ] {
        scene.entities.push(entity_at(class, origin));
    }
    let mut options = Options::default();
    options.no_fill = true;
    let level: Level<'_> = compile_level(&scene, &options).unwrap().level;
    let picture =
        Picture::render(&level, &Default::default(), View::Slice { height: 40.0 }, [1000, 800]);
    let plan = Plan::new(picture.unwrap(), level.bounds().unwrap());

    let places = [
        [200.0, 100.0],
        [700.0, 100.0],
        [700.0, 300.0],
        [-8.0, 100.0],
        [100.0, 300.0],
        [200.0, 300.0],
    ];
    let colours = places.map(|[east, north]| plan.at(east, north));
    assert_eq!(std::collections::BTreeSet::from(colours).len(), places.len(), "{colours:?}");
    assert_eq!(plan.at(300.0, 300.0), colours[0], "the dog upstairs");

    // A pixel is one unit long, and the bar is the first dark run of its row.
    let row = (0..1000).map(|x| plan.pixel(x, 795) == SOLID);
    assert_eq!(row.skip_while(|is_dark| !is_dark).take_while(|&is_dark| is_dark).count(), 200);
}

#[test]
fn the_walls_and_the_roof_of_an_open_mesh_show_however_thin_their_backing_is() {
    use crate::scenes::shapes::{cuboid, quad};

    let mut faces = cuboid([-3.0, -3.0, 0.0], [3.0, 3.0, 3.0]);
    faces.retain(|face| face.iter().any(|corner| corner[2] > 0.0));
    faces.extend(quad([
        [-50.0, -50.0, 0.0],
        [50.0, -50.0, 0.0],
        [50.0, 50.0, 0.0],
        [-50.0, 50.0, 0.0],
    ]));
    let map = build(&crate::mesh_scene(faces));
    let picture =
        Picture::render(&map, &Default::default(), View::Slice { height: 1.0 }, [1000; 2]);
    let plan = Plan::new(picture.unwrap(), map.bounds().unwrap());
    for [east, north] in [[3.0, 0.0], [-3.0, 0.0], [0.0, 3.0], [0.0, -3.0]] {
        assert!(plan.at(east, north)[0] < 150, "{east} {north}");
    }
    assert_eq!([plan.at(0.0, 0.0), plan.at(20.0, 0.0)], [[250, 245, 230], [222, 235, 204]]);
}
