//! A box that is pushed into a corner comes to rest there.

use absp::Level;
use absp::compile::{Brush, Options, Side, compile, compile_level};
use absp::query::{Character, Tree};

use crate::character::HALF;
use crate::scenes::random::Random;
use crate::scenes::rooms::block;
use crate::scenes::vector::{V, add, cross, dot, lerp, mul, narrow, norm, sub, unit, wide};
use crate::{brush_scene, build_level, case};

/// Where the box is once a step leaves it exactly in place, after which it must stay there.
#[track_caller]
fn rest(ticks: usize, mut step: impl FnMut() -> [f32; 3], case: &dyn std::fmt::Debug) -> V {
    let path: Vec<_> = (0..ticks + 20).map(|_| step()).collect();
    let last = &path[ticks..];
    assert!(last.iter().all(|place| *place == last[0]), "{case:?} {:?}", &last[..6]);
    wide(last[0])
}

#[test]
fn in_a_corner_of_170_degrees() {
    let level = build_level(&case("wide-corner.map"));
    let mut player = Character::new([-300.0, 5.0, 28.1], HALF);
    let [x, y, _] = rest(100, || player.walk(level.world(), [5.0, 0.0, -0.22]).position, &());
    assert!((x + 17.4).abs() < 0.02 && y.abs() < 0.1, "{x} {y}");
}

/// Two walls and a floor that meet at `apex`.
#[derive(Debug)]
struct Corner {
    apex: V,
    /// The floor's, and then the walls'.
    normals: [V; 3],
    /// Level, and between the two walls.
    push: V,
}

impl Corner {
    /// One that holds the push in the air as well as on the floor.
    fn random(random: &mut Random) -> Self {
        loop {
            let corner = Self::any(random);
            let [_, left, right] = corner.normals.map(|normal| cross(normal, corner.push)[2]);
            if left * right < 0.0 {
                return corner;
            }
        }
    }

    fn any(random: &mut Random) -> Self {
        let level = |bearing: f64| [bearing.cos(), bearing.sin(), 0.0];
        let any = random.between(60.0, 179.0);
        let angle = random.pick(&[any, any, 90.0, 135.0, 170.0, 178.0, 179.5]);
        let (spread, bearing) = (f64::to_radians(90.0 - angle / 2.0), random.between(0.0, 6.3));
        let bearing = random.pick(&[0.0, bearing, bearing]);
        let slope = mul(level(random.between(0.0, 6.3)), random.pick(&[0.0, 0.1, 0.5]));
        let lean = random.pick(&[0.0, 0.0, 0.3, -0.2]);
        let wall =
            |side: f64| unit(add(mul(level(bearing + side * spread), -1.0), [0.0, 0.0, lean]));
        let normals @ [floor, left, right] =
            [unit(add(slope, [0.0, 0.0, 1.0])), wall(1.0), wall(-1.0)];
        // Seen from above, the foot of a wall that leans over a slope is turned.
        let into_foot = |wall: V| unit(sub(mul(floor, wall[2] / floor[2]), wall));
        let share = random.between(0.1, 0.9);
        Self {
            apex: mul(random.direction(), random.pick(&[0.0, 2000.0])),
            normals,
            push: unit(lerp(into_foot(left), into_foot(right), random.pick(&[0.5, share]))),
        }
    }

    fn brushes(&self) -> [Brush; 3] {
        self.normals.map(|normal| {
            let mut brush = block(sub(self.apex, [400.0; 3]), add(self.apex, [400.0; 3]));
            brush.sides.push(Side::new(normal, dot(normal, self.apex), None));
            brush
        })
    }

    fn level(&self) -> Level<'static> {
        compile_level(&brush_scene(self.brushes()), &Options::default()).unwrap().level
    }

    /// From a box to each of the three.
    fn gaps(&self, centre: V) -> V {
        self.normals.map(|n| dot(n, sub(centre, self.apex)) - dot(n.map(f64::abs), wide(HALF)))
    }

    /// A place from which a push at `speed` soon gets to the corner.
    fn start(&self, speed: f64, random: &mut Random) -> [f32; 3] {
        let [a, b, c] = self.normals;
        let duals =
            [cross(b, c), cross(c, a), cross(a, b)].map(|v| mul(v, 1.0 / dot(a, cross(b, c))));
        let (gaps, away) = (self.gaps(self.apex), 0.01 + speed.min(8.0));
        let spread = norm(sub(b, c));
        let wanted = [0.01, away, away + random.between(0.0, speed.min(8.0)) * spread * spread];
        narrow((0..3).fold(self.apex, |at, i| add(at, mul(duals[i], wanted[i] - gaps[i]))))
    }
}

const SPEEDS: [f64; 6] = [0.002, 0.05, 1.0, 5.0, 30.0, 200.0];

#[test]
fn a_character_rests_in_any_corner_at_any_speed() {
    let random = &mut Random(1);
    for _ in 0..150 {
        let corner = Corner::random(random);
        let level = corner.level();
        for speed in SPEEDS {
            let mut player = Character::new(corner.start(speed, random), HALF);
            player.walk(level.world(), [0.0, 0.0, -1.0]);
            let motion = narrow(add(mul(corner.push, speed), [0.0, 0.0, -0.22]));
            let case = (&corner, speed, player.position());
            let end = rest(
                if speed < 0.01 { 1500 } else { 300 },
                || player.walk(level.world(), motion).position,
                &case,
            );
            let gaps = corner.gaps(end);
            assert!(gaps.iter().all(|gap| (-0.002..0.04).contains(gap)), "{case:?} {gaps:?}");
        }
    }
}

#[test]
fn a_sliding_box_rests_in_any_corner_at_any_speed() {
    let random = &mut Random(2);
    for _ in 0..150 {
        let corner = Corner::random(random);
        let level = corner.level();
        let tree =
            Tree::new(compile(&brush_scene(corner.brushes()), &Options::default()).unwrap().map);
        for (speed, is_version_1) in
            SPEEDS.into_iter().flat_map(|speed| [(speed, true), (speed, false)])
        {
            // Into all three, so that none of them lets it slide away.
            let into = |sum, normal| sub(sum, mul(normal, random.between(0.3, 1.0)));
            let motion = mul(unit(corner.normals.into_iter().fold([0.0; 3], into)), speed);
            let mut place = corner.start(speed, random);
            let case = (&corner, motion, place);
            let step = || {
                let goal = narrow(add(wide(place), motion));
                place = match is_version_1 {
                    true => tree.move_and_slide(place, goal, HALF).position,
                    false => level.world().move_and_slide(place, goal, HALF).position,
                };
                place
            };
            let gaps = corner.gaps(rest(300, step, &case));
            assert!(gaps.iter().all(|gap| (-0.002..0.04).contains(gap)), "{case:?} {gaps:?}");
        }
    }
}

#[test]
fn it_slides_out_of_a_corner_that_does_not_hold_it() {
    let level = build_level(&case("wide-corner.map"));
    let mut player = Character::new([-30.0, 0.0, 28.1], HALF);
    rest(20, || player.walk(level.world(), [5.0, 0.0, -0.22]).position, &());
    // The wall is turned by 5 degrees, and the push by 6.
    let (sin, cos) = 6_f32.to_radians().sin_cos();
    for _ in 0..100 {
        player.walk(level.world(), [5.0 * cos, 5.0 * sin, -0.22]);
    }
    let along = 500.0 * 1_f32.to_radians().sin();
    assert!((player.position()[1] - along).abs() < 0.2, "{player:?}");
}
