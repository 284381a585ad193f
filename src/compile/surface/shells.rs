//! The closed parts of meshes, called shells, and which points they enclose, by winding number.

use glam::{DVec3, Vec3Swizzles};

use super::fragment::Fragment;
use super::parts::Part;
use super::polyhedron::OPAQUE;
use super::soup::{Facet, Soup};
use crate::compile::geometry::{Aabb, Bvh, Plane, PolygonIndex, Winding};
use crate::compile::report::Summary;
use crate::compile::starts::up_vector;
use crate::compile::tolerance::{JITTER, Tolerances};
use crate::format::ContentFlags;
use crate::scene::{Body, Scene, Warning};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShellId(u32);

impl ShellId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// An order in which neighbours come far apart.
    pub fn scattered(self) -> u32 {
        self.0.reverse_bits()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Faces outward.
    Object,
    /// Faces inward, inside an object.
    Cavity,
    /// Faces inward, inside no object. All that is outside every room is solid.
    Room,
    /// Faces inward, but cannot be meant as a room. It is treated as open.
    InsideOut,
}

#[derive(Clone)]
pub struct Shell {
    pub kind: Kind,
    pub is_opaque: bool,
    pub is_compound: bool,
    pub bounds: Aabb,
    volume: f64,
}

pub struct Shells {
    shells: Vec<Shell>,
    /// What is inside them.
    contents: ContentFlags,
    of_facet: FxHashMap<u32, ShellId>,
    triangles: Vec<([DVec3; 3], ShellId)>,
    /// Of the triangles, and of whole shells.
    index: PolygonIndex,
    shell_index: Bvh,
    has_rooms: bool,
    pub has_cavities: bool,
    /// Moves query points off the coordinates that editors favour.
    jitter: DVec3,
}

/// Winding numbers at a point: +1 for each object round it, and -1 for each cavity or room.
#[derive(Clone, Copy, Default)]
pub struct WindingNumbers {
    pub rooms: i32,
    pub others: i32,
}

impl Shells {
    /// `parts` are of one kind of contents. Only solid ones can be rooms, and only in the world.
    /// `world` is the scene and the faces of its solid brushes; none for the model of an entity.
    pub fn find(
        (contents, parts): (ContentFlags, Vec<Part<'_>>),
        soup: &Soup<'_>,
        world: Option<(&Scene, &[Fragment])>,
        tolerances: &Tolerances,
        summary: &mut Summary,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let (mut shells, mut closed, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        for part in parts {
            if let Some(shell) = measure(&part, soup, tolerances) {
                let id = ShellId(shells.len() as u32);
                triangles.extend(part.facets.iter().map(|facet| (soup.triangle(facet), id)));
                shells.push(shell);
                closed.push(part);
            } else if part.facets.iter().any(|facet| facet.plane.is_some()) {
                summary.open_parts += 1;
                summary.open_edges += part.open_edges;
                let is_only_an_inside =
                    !contents.intersects(ContentFlags::PLAYER | ContentFlags::LIQUID);
                if is_only_an_inside && soup.body(part.facets[0]) == Body::Enclosed {
                    let message = format!(
                        "a part that is {contents} is not closed, so nothing can be inside it"
                    );
                    warnings.push(Warning::new(soup.place(part.facets[0]), message));
                }
            }
        }
        let mut this = Self {
            shell_index: Bvh::new(shells.iter().map(|shell| shell.bounds)),
            shells,
            contents,
            of_facet: FxHashMap::default(),
            index: PolygonIndex::new(triangles.len(), |number| &triangles[number].0),
            triangles,
            has_rooms: false,
            has_cavities: false,
            jitter: DVec3::from(JITTER) * tolerances.noise,
        };
        this.sort_inward_shells(&closed, soup, tolerances);
        if contents != ContentFlags::SOLID {
            this.settle_other_contents();
        }
        let has_room = this.shells.iter().any(|shell| shell.kind == Kind::Room);
        let world = world.filter(|_| has_room);
        let stray = world.and_then(|(scene, _)| this.start_outside_rooms(scene, tolerances));
        if stray.is_some()
            || !world.is_some_and(|(_, faces)| this.rooms_hold_the_level(soup, faces, tolerances))
        {
            this.shells
                .iter_mut()
                .filter(|shell| shell.kind == Kind::Room)
                .for_each(|room| room.kind = Kind::InsideOut);
        }
        for ((shell, part), number) in this.shells.iter().zip(&closed).zip(0..) {
            if shell.kind == Kind::InsideOut {
                let why =
                    stray.map(|[x, y, z]| format!(", as the start at {x} {y} {z} is outside it"));
                let message = format!(
                    "a closed part faces inward but is no room round the level{}; it is treated as open",
                    why.unwrap_or_default()
                );
                warnings.extend(
                    (contents == ContentFlags::SOLID)
                        .then(|| Warning::new(soup.place(part.facets[0]), message)),
                );
                summary.open_parts += 1;
                continue;
            }
            this.of_facet.extend(part.facets.iter().map(|facet| (facet.id.0, ShellId(number))));
            summary.closed_parts += 1;
            summary.rooms += usize::from(shell.kind == Kind::Room);
        }
        this.has_rooms = this.shells.iter().any(|shell| shell.kind == Kind::Room);
        this.has_cavities = this.shells.iter().any(|shell| shell.kind == Kind::Cavity);
        this
    }

    /// Every inward shell starts as a room. This finds those that are not.
    fn sort_inward_shells(&mut self, parts: &[Part<'_>], soup: &Soup<'_>, tolerances: &Tolerances) {
        for (number, part) in parts.iter().enumerate() {
            let shell = &self.shells[number];
            if shell.kind != Kind::Room {
                continue;
            }
            let is_inside = |is_outer: fn(f64) -> bool| {
                let could_hold = |_, outer: &Shell| {
                    is_outer(outer.volume)
                        && outer.volume.abs() > shell.volume.abs()
                        && outer.bounds.grown(tolerances.epsilon).contains(&shell.bounds)
                };
                part.facets.iter().filter_map(|facet| Some((facet, facet.plane?.normal))).all(
                    |(facet, inward)| {
                        let centre = soup.triangle(facet).into_iter().sum::<DVec3>() / 3.0;
                        let WindingNumbers { rooms, others } =
                            self.winding_numbers(centre + inward * tolerances.epsilon, could_hold);
                        rooms + others != 0
                    },
                )
            };
            if is_inside(|volume| volume > 0.0) {
                self.shells[number].kind = Kind::Cavity;
            } else if is_inside(|volume| volume < 0.0) {
                self.shells[number].kind = Kind::InsideOut;
            }
        }
    }

    /// Clip or sky that faces inward is a boundary round the level. Water or a trigger is just flipped.
    fn settle_other_contents(&mut self) {
        let blocks = self.contents.intersects(ContentFlags::PLAYER);
        for (triangle, id) in &mut self.triangles {
            if self.shells[id.0 as usize].kind == Kind::Room && !blocks {
                triangle.swap(1, 2);
            }
        }
        for shell in &mut self.shells {
            if shell.kind == Kind::Room {
                shell.kind = if blocks { Kind::InsideOut } else { Kind::Object };
            }
            // Bodies of one liquid are united, so each hides the faces of the others.
            shell.is_opaque = shell.is_opaque && self.contents.intersects(OPAQUE)
                || self.contents.intersects(ContentFlags::LIQUID);
        }
    }

    /// A start outside shows that the level goes on there, and so must not be solid.
    fn start_outside_rooms(&self, scene: &Scene, tolerances: &Tolerances) -> Option<[f32; 3]> {
        let up = up_vector(scene.up).as_dvec3();
        let is_in_room =
            |point| self.winding_numbers(point, |_, shell| shell.kind == Kind::Room).rooms < 0;
        // Its origin may be on the floor, or sunk a little into it.
        let lifts = [tolerances.lift, tolerances.size / 100.0];
        scene.player_starts().map(|start| start.1).find(|origin| {
            !lifts.iter().any(|&lift| is_in_room(DVec3::from(origin.map(f64::from)) + up * lift))
        })
    }

    /// Whether a third of the level's surface is that of rooms or is in them. A prop with flipped
    /// faces must not bury everything else.
    fn rooms_hold_the_level(
        &self,
        soup: &Soup<'_>,
        brush_faces: &[Fragment],
        tolerances: &Tolerances,
    ) -> bool {
        let facets = soup.facets.iter().map(|facet| Winding::from_iter(soup.triangle(facet)));
        let (mut inside, mut all) = (0.0, 0.0);
        for face in facets.chain(brush_faces.iter().map(|face| face.winding.clone())) {
            let (area, front) =
                (face.area_normal().length(), face.area_normal().normalize_or_zero());
            let is_inside = self
                .winding_numbers(face.centre() + front * tolerances.epsilon, |_, shell| {
                    shell.kind == Kind::Room
                })
                .rooms
                < 0;
            (inside, all) = (inside + if is_inside { area } else { 0.0 }, all + area);
        }
        3.0 * inside >= all
    }

    /// Those that are `kept`, with other contents.
    pub fn subset(&self, kept: impl Fn(ShellId) -> bool, contents: ContentFlags) -> Self {
        let (mut shells, mut ids) = (Vec::new(), vec![None; self.len()]);
        for id in self.ids().filter(|&id| kept(id)) {
            ids[id.index()] = Some(ShellId(shells.len() as u32));
            shells.push(self.get(id).clone());
        }
        let triangles: Vec<_> = self
            .triangles
            .iter()
            .filter_map(|&(corners, id)| Some((corners, ids[id.index()]?)))
            .collect();
        let has = |kind| shells.iter().any(|shell| shell.kind == kind);
        Self {
            shell_index: Bvh::new(shells.iter().map(|shell| shell.bounds)),
            has_rooms: has(Kind::Room),
            has_cavities: has(Kind::Cavity),
            shells,
            contents,
            of_facet: self
                .of_facet
                .iter()
                .filter_map(|(&facet, id)| Some((facet, ids[id.index()]?)))
                .collect(),
            index: PolygonIndex::new(triangles.len(), |number| &triangles[number].0),
            triangles,
            jitter: self.jitter,
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = ShellId> + use<> {
        (0..self.shells.len() as u32).map(ShellId)
    }

    /// The objects that a hollow with these bounds may be in.
    pub fn objects_round(&self, inner: &Aabb) -> Vec<ShellId> {
        let mut found = Vec::new();
        self.shell_index.overlapping(inner, |number| {
            let shell = &self.shells[number];
            found.extend(
                (shell.kind == Kind::Object
                    && shell.bounds.grown(inner.size().max_element() / 64.0).contains(inner))
                .then_some(ShellId(number as u32)),
            );
        });
        found
    }

    pub fn len(&self) -> usize {
        self.shells.len()
    }

    pub fn facet_count(&self) -> usize {
        self.of_facet.len()
    }

    /// What is inside any of them.
    pub fn contents(&self) -> ContentFlags {
        if self.shells.is_empty() { ContentFlags::NONE } else { self.contents }
    }

    pub fn get(&self, id: ShellId) -> &Shell {
        &self.shells[id.0 as usize]
    }

    pub fn shell_of(&self, facet: &Facet) -> Option<ShellId> {
        self.of_facet.get(&facet.id.0).copied()
    }

    pub fn triangles_near(&self, region: &Aabb, visit: impl FnMut(&[DVec3; 3], ShellId)) {
        self.triangles_within(region, &[], visit);
    }

    /// Those that may reach into `region` behind all of `planes`.
    pub fn triangles_within(
        &self,
        region: &Aabb,
        planes: &[Plane],
        mut visit: impl FnMut(&[DVec3; 3], ShellId),
    ) {
        self.index.search(region, planes, |number| {
            visit(&self.triangles[number].0, self.triangles[number].1);
            true
        });
    }

    /// Whether a point may be within `reach` of a shell.
    pub fn touches(&self, point: DVec3, reach: f64) -> bool {
        let mut touches = false;
        self.triangles_near(&Aabb::at(point).grown(reach), |&[a, b, c], _| {
            let normal = (b - a).cross(c - a);
            touches |= normal.dot(point - a).abs() < reach * normal.length();
        });
        touches
    }

    pub fn is_solid(&self, WindingNumbers { rooms, others }: WindingNumbers) -> bool {
        others + i32::from(self.has_rooms && rooms >= 0) > 0
    }

    /// Counts the crossings of a ray along +x with the shells that `counts` accepts.
    pub fn winding_numbers(
        &self,
        point: DVec3,
        counts: impl Fn(ShellId, &Shell) -> bool,
    ) -> WindingNumbers {
        let point = point + self.jitter;
        // A shell adds nothing unless its box holds the point, so the ray ends with the last that does.
        let (here, mut end) = (Aabb::at(point), f64::NEG_INFINITY);
        let matters = |id, shell: &Shell| {
            shell.kind != Kind::InsideOut && shell.bounds.contains(&here) && counts(id, shell)
        };
        self.shell_index.overlapping(&here, |number| {
            if matters(ShellId(number as u32), &self.shells[number]) {
                end = end.max(self.shells[number].bounds.max.x);
            }
        });
        let mut numbers = WindingNumbers::default();
        self.triangles_near(
            &Aabb { min: point, max: point.with_x(end) },
            |triangle, id| match self.get(id) {
                shell if !matters(id, shell) => {}
                Shell { kind: Kind::Room, .. } => numbers.rooms += crossing(triangle, point),
                _ => numbers.others += crossing(triangle, point),
            },
        );
        numbers
    }
}

/// None unless the part is closed and has a volume: two faces back to back have none.
fn measure(part: &Part<'_>, soup: &Soup<'_>, tolerances: &Tolerances) -> Option<Shell> {
    if part.open_edges > 0 || part.facets.iter().any(|facet| soup.body(facet) == Body::Sheet) {
        return None;
    }
    let bounds = Aabb::of_boxes(part.facets.iter().map(|facet| soup.bounds(facet)));
    let (mut volume, mut area) = (0.0, 0.0);
    for facet in &part.facets {
        let [a, b, c] = soup.triangle(facet).map(|corner| corner - bounds.centre());
        let normal = (b - a).cross(c - a);
        volume += a.dot(normal) / 6.0;
        area += normal.length() / 2.0;
    }
    let kind = if volume > 0.0 { Kind::Object } else { Kind::Room };
    let is_opaque = part.facets.iter().all(|facet| soup.is_opaque(facet));
    (volume.abs() > area * tolerances.flat_shell).then_some(Shell {
        kind,
        is_opaque,
        is_compound: part.is_compound,
        bounds,
        volume,
    })
}

/// +1 if a ray from `point` along +x leaves through the triangle's front, -1 if it enters, else 0.
pub fn crossing(triangle: &[DVec3; 3], point: DVec3) -> i32 {
    let [a, b, c] = triangle.map(|corner| corner - point);
    // Swapping the ends negates the product exactly, and ties go by the order of the ends. So of
    // two triangles along an edge, just one has the ray.
    let side = |from: DVec3, to: DVec3| {
        let turn = from.yz().perp_dot(to.yz());
        (turn, if turn == 0.0 { (from.y, from.z) < (to.y, to.z) } else { turn > 0.0 })
    };
    let [(u, facing), (v, second), (w, third)] = [side(b, c), side(c, a), side(a, b)];
    let sign = if facing { 1 } else { -1 };
    let is_ahead = (u * a.x + v * b.x + w * c.x) * f64::from(sign) > 0.0;
    if facing == second && facing == third && is_ahead { sign } else { 0 }
}
