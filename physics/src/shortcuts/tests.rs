//! Each shortcut against the literal code, at the limits and odd numbers where it could go wrong.

use fastrand::Rng;

use super::open_ground::may_hold_zero;
use super::tree::Space;
use super::upright::trial_spheres;
use super::{Bounds, Rim, Routes, stay_listed, touch_away_from_edges, with_shortcuts};
use crate::cells::{CellArray, CellContents, CellRef};
use crate::math::{CellId, Dot, EPSILON, F32, Frame, Plane, Position, Quat, Store, Vec3};
use crate::object::{PhysicsObj, State};
use crate::scene::Scene;
use crate::shapes::{Bounding, Bsp, BspLeaf, BspNode, CellBsp, Polygon, Sphere};
use crate::transition::SpherePath;

const ROUNDS: usize = 20_000;

struct Dice(Rng);

impl Dice {
    fn new() -> Self {
        Self(Rng::with_seed(8))
    }

    fn within(&mut self, size: f32) -> F32 {
        F32((self.0.f32() * 2.0 - 1.0) * size)
    }

    /// From a millionth of a millimetre to a metre.
    fn small(&mut self) -> F32 {
        let size = 10_f32.powi(self.0.i32(-9..=0));
        self.within(size)
    }

    /// Most often `usual`.
    fn or_odd(&mut self, usual: F32) -> F32 {
        let odd = [0.0, -0.0, 1e-30, 0.3, 1e30, f32::INFINITY, f32::NAN];
        odd.get(self.0.usize(..100)).map_or(usual, |&it| F32(it))
    }

    fn vector(&mut self, size: f32) -> Vec3 {
        Vec3::new(self.within(size), self.within(size), self.within(size))
    }

    fn sphere(&mut self, center: Vec3) -> Sphere {
        let radius = self.within(2.0);
        let [x, radius] = [center.x, radius].map(|it| self.or_odd(it));
        Sphere {
            center: Vec3::new(x, center.y, center.z),
            radius,
        }
    }

    fn quat(&mut self) -> Quat {
        let [w, x, y, z] = [(); 4].map(|()| self.within(1.0));
        Quat { w, x, y, z }
    }

    /// In one of two landblocks, and turned any way.
    fn position(&mut self, origin: Vec3) -> Position {
        let mut frame = Frame::new(origin, Quat::IDENTITY);
        if self.0.bool() {
            frame.set_rotate(self.quat());
        }
        Position {
            objcell_id: CellId([0xA9B4_0001, 0xAAB4_0001][self.0.usize(..8) / 7]),
            frame,
        }
    }

    /// One that has `point` at about this distance.
    fn plane(&mut self, point: Vec3, distance: f64) -> Plane {
        let mut normal = self.vector(1.0).legacy_normalize();
        if self.0.u32(..200) == 0 {
            normal = self.vector(1e4);
        }
        let d = (distance + self.small() - normal.dot_xyz(point)).store();
        Plane { normal, d }
    }

    /// One whose planes all but touch the sphere, and whose leaves stop any sphere that comes.
    fn tree(&mut self, sphere: Sphere, depth: u32) -> Bsp {
        let everywhere = Sphere {
            radius: F32(1e4),
            ..sphere
        };
        if depth == 0 {
            let through = [(); 3].map(|()| sphere.center.plus(self.vector(1.0)));
            return Bsp::Leaf(BspLeaf {
                sphere: everywhere,
                solid: true,
                in_polys: vec![Polygon::new(through.into()); self.0.usize(..3) / 2],
            });
        }
        let side = if self.0.bool() { 1.0 } else { -1.0 };
        let mut depths = [depth - 1, self.0.u32(..depth.min(2))];
        self.0.shuffle(&mut depths);
        Bsp::Node(Box::new(BspNode {
            sphere: everywhere,
            splitting_plane: self.plane(sphere.center, (sphere.radius - EPSILON) * side),
            pos_node: self.tree(sphere, depths[0]),
            neg_node: self.tree(sphere, depths[1]),
        }))
    }
}

/// Whether a walk comes to a leaf that has polygons, turning as all of `BSPNODE`'s do.
fn comes_to_polygons(bsp: &Bsp, sphere: Sphere) -> bool {
    match bsp {
        Bsp::Leaf(leaf) => !leaf.in_polys.is_empty(),
        Bsp::Node(node) => {
            let distance = node.splitting_plane.distance(sphere.center);
            let reach = sphere.radius - EPSILON;
            let (is_above, is_below) = (distance >= reach, distance <= -reach);
            (is_above || !is_below) && comes_to_polygons(&node.pos_node, sphere)
                || !is_above && comes_to_polygons(&node.neg_node, sphere)
        }
    }
}

#[test]
fn a_tree_is_passed_over_only_if_no_walk_comes_to_a_polygon() {
    let (mut dice, mut passed_over) = (Dice::new(), 0);
    for round in 0..ROUNDS {
        let (origin, apart) = (dice.vector(2000.0), dice.vector([1.0, 300.0][round % 2]));
        let (obstacle, mover) = (dice.position(origin), dice.position(origin.plus(apart)));
        let scale = F32(libm::exp10f(dice.within(1.0).0));
        let (own, scale) = (dice.sphere(Vec3::UP), dice.or_odd(scale));
        let mut path = SpherePath::default();
        with_shortcuts(|| {
            path.init_sphere(&[own], F32::ONE);
            path.init_path(None, None, &mover);
        });
        path.return_to_curr_pos();
        path.cache_localspace_sphere(&obstacle, scale);
        let (sphere, depth) = (path.localspace_sphere[0], dice.0.u32(..24));
        let tree = dice.tree(sphere, depth);
        if let Some(routes) = Routes::of(&tree)
            && let Some(space) = Space::of(&obstacle, scale, &mover)
            && routes.all_turn_away(&space, trial_spheres(&mut path)[0])
        {
            assert!(!comes_to_polygons(&tree, sphere), "round {round}");
            assert!(
                !tree.sphere_intersects_solid(&sphere, true),
                "round {round}"
            );
            passed_over += usize::from(depth > 8);
        }
    }
    assert!(passed_over > 100, "{passed_over}");
}

#[test]
fn a_rooms_bounds_answer_as_its_tree_does_or_not_at_all() {
    let (mut dice, mut answers) = (Dice::new(), [0; 2]);
    for round in 0..ROUNDS {
        let mut frame = Frame::new(dice.vector([10.0, 2000.0][round % 2]), Quat::IDENTITY);
        frame.set_rotate(dice.quat());
        let center = frame.origin.plus(dice.vector(20.0));
        let sphere = dice.sphere(center);
        let local = Sphere {
            center: frame.globaltolocal(sphere.center),
            ..sphere
        };
        let limit = [EPSILON, sphere.radius + 0.01][round / 2 % 2];
        let middle = frame.globaltolocal(center);
        let mut planes: Vec<_> = (0..dice.0.usize(..36))
            .map(|_| dice.plane(middle, 5.0))
            .collect();
        planes.push(dice.plane(middle, -limit));
        dice.0.shuffle(&mut planes);
        let Some(bounds) = Bounds::of(&frame, &planes) else {
            let is_plain = |it: &Plane| it.normal.squared_xyz() < 1.01 && it.d.0.abs() < 1e5;
            assert!(planes.len() > 32 || !planes.iter().all(is_plain));
            continue;
        };
        let tree = CellBsp { planes };
        let is_reached = tree.sphere_intersects_cell_bsp(&local) != Bounding::Outside;
        let is_inside = tree.point_inside_cell_bsp(local.center);
        for (short, literal) in [
            (bounds.are_reached_by(&sphere), is_reached),
            (bounds.hold(sphere.center), is_inside),
        ] {
            assert_ne!(short, Some(!literal), "round {round}");
            answers[usize::from(literal)] += usize::from(short.is_some());
        }
    }
    assert!(answers.iter().all(|&count| count > 1000), "{answers:?}");
}

#[test]
fn a_polygons_rim_answers_as_its_edges_do_or_not_at_all() {
    let (mut dice, mut answers) = (Dice::new(), [0; 2]);
    for round in 0..5 * ROUNDS {
        // Some are slivers, warped or not convex, and the spheres all but touch an edge or a corner.
        let origin = dice.vector([1.0, 300.0][round % 2]);
        let (frame, size) = (dice.position(origin).frame, [0.02, 1.0, 30.0][round % 3]);
        let place = |local: Vec3| (frame.global_xyz(local) + origin).store();
        let corners: Vec<_> = (0..dice.0.usize(3..=5))
            .map(|_| Vec3 {
                z: (dice.small() * 0.01).store(),
                ..dice.vector(size)
            })
            .collect();
        let mut polygon = Polygon::new(corners.iter().copied().map(place).collect());
        let (section, height) = (dice.within(1.0).abs(), dice.within(1.0));
        let (edge, along) = (corners[1] - corners[0], dice.within(0.6) + 0.5);
        let across = Vec3::UP.cross(edge).store().legacy_normalize();
        let aside = [section.wide(), -section.wide(), 0.0][dice.0.usize(..3)] + dice.small();
        let local = edge * along.max(0.0) + corners[0] + across * aside + Vec3::vertical(height);
        let radius = ((section * section + height * height).sqrt() + EPSILON).store();
        let sphere = Sphere {
            center: place(local.store()),
            radius: dice.or_odd(radius),
        };

        let (mut literal_point, mut point) = (Vec3::UP, Vec3::UP);
        let literal = polygon.polygon_hits_sphere_slow_but_sure(&sphere, &mut literal_point);
        polygon.rim = with_shortcuts(|| Rim::of(&polygon));
        if let Some(short) = touch_away_from_edges(&polygon, &sphere, &mut point) {
            assert_eq!((short, point), (literal, literal_point), "round {round}");
            answers[usize::from(short)] += usize::from(point != Vec3::UP);
        }
    }
    assert!(answers.iter().all(|&count| count > 1000), "{answers:?}");
}

#[test]
fn a_trial_position_is_left_alone_only_if_adding_zero_changes_no_bit() {
    let (mut dice, mut left_alone) = (Dice::new(), 0);
    for round in 0..ROUNDS {
        let mut point = || {
            let Vec3 { x, y, z } = dice.vector(100.0);
            let [x, y, z] = [x, y, z].map(|it| dice.or_odd(it));
            Vec3::new(x, y, z)
        };
        let mut path = SpherePath::default();
        path.num_sphere = 1 + round % 2;
        (path.global_sphere[0].center, path.global_sphere[1].center) = (point(), point());
        (path.global_low_point, path.check_pos.frame.origin) = (point(), point());
        if !may_hold_zero(&path) {
            let points = |it: &SpherePath| {
                let origin = it.check_pos.frame.origin;
                format!("{:?}", (it.global_sphere, it.global_low_point, origin))
            };
            let before = points(&path);
            path.adjust_check_pos(path.check_pos.objcell_id);
            assert_eq!(points(&path), before);
            left_alone += 1;
        }
    }
    assert!(left_alone > ROUNDS / 2, "{left_alone}");
}

#[test]
fn an_object_that_stays_listed_ends_where_leaving_and_joining_would_put_it() {
    let (mut dice, mut taken) = (Dice::new(), 0);
    let cells = |dice: &mut Dice| {
        let mut array = CellArray::default();
        for _ in 0..dice.0.u32(..3) {
            let index = dice.0.u32(..3);
            let id = CellId(index + 1);
            array.add_cell(id, (index < 2).then_some(CellRef { index, id }));
        }
        array
    };
    for _ in 0..ROUNDS / 10 {
        let mut scenes = [(); 2].map(|()| Scene::default());
        let mut objects = [(); 4].map(|()| PhysicsObj {
            handle: scenes[0].objects.reserve(0),
            ..PhysicsObj::default()
        });
        let [literal, short] = &mut scenes;
        literal.contents = vec![CellContents::default(); 2];
        for object in &mut objects {
            object.add_shadows_to_cells(literal, &cells(&mut dice));
        }
        short.contents.clone_from(&literal.contents);
        let (mover, reached) = (&mut objects[dice.0.usize(..4)], cells(&mut dice));
        (mover.body.state).set(State::PARTICLE_EMITTER, dice.0.u32(..8) == 0);
        let kept = mover.clone();
        if stay_listed(&kept, short, &reached).is_some() {
            mover.remove_shadows_from_cells(literal);
            mover.add_shadows_to_cells(literal, &reached);
            taken += 1;
        }
        assert_eq!(
            format!("{:?}", (&short.contents, &kept.shadow_objects)),
            format!("{:?}", (&literal.contents, &mover.shadow_objects))
        );
    }
    assert!(taken > 30, "{taken}");
}

/// These need the literal code, which only a build with probes has.
#[cfg(feature = "probe")]
mod against_the_literal_build {
    use std::cell::Cell;

    use super::*;
    use crate::shortcuts::{combine_unturned, keep_rotation, turn_by_nothing};

    impl Dice {
        fn on_axis(&mut self) -> Vec3 {
            let z = self.within(2.0);
            let [x, y, z] = [F32::ZERO, F32::ZERO, z].map(|it| self.or_odd(it));
            Vec3::new(x, y, z)
        }

        fn upright(&mut self) -> Frame {
            let (z, w) = libm::sincosf(self.within(3.0).0);
            let [w, x, y, z] = [w, 0.0, 0.0, z].map(|it| self.or_odd(F32(it)));
            Frame::new(self.on_axis(), Quat { w, x, y, z })
        }
    }

    /// As text, so that the sign of zero counts.
    fn assert_unchanged<T: std::fmt::Debug>(work: impl Fn() -> T) {
        let (literal, short) = (work(), with_shortcuts(&work));
        assert_eq!(format!("{literal:?}"), format!("{short:?}"));
    }

    #[test]
    fn a_rotation_that_nothing_turns_keeps_its_bits() {
        let (mut dice, mut taken) = (Dice::new(), [0; 2]);
        for _ in 0..ROUNDS {
            let (start, t) = (dice.upright(), dice.within(1.5));
            let (offset, t) = (Frame::new(dice.on_axis(), Quat::IDENTITY), dice.or_odd(t));
            assert_unchanged(|| {
                let (mut combined, mut between) = (Frame::IDENTITY, start);
                combined.combine(&start, &offset);
                between.interpolate_rotation(&start, &start, t);
                (combined, between)
            });
            let mut combined = Frame::IDENTITY;
            taken[0] += usize::from(combine_unturned(&mut combined, &start, &offset).is_some());
            taken[1] += usize::from(keep_rotation(&start, &start, &start, t).is_some());
        }
        assert!(taken.iter().all(|&count| count > ROUNDS / 10), "{taken:?}");
    }

    #[test]
    fn a_turn_by_nothing_keeps_every_bit() {
        let (mut dice, mut taken) = (Dice::new(), 0);
        for _ in 0..ROUNDS {
            let [x, y, z] = [F32::ZERO; 3].map(|it| dice.or_odd(it));
            let (start, w) = (dice.upright(), Vec3::new(x, y, z));
            assert_unchanged(|| {
                let (mut locally, mut globally) = (start, start);
                locally.rotate(w);
                globally.grotate(w);
                (locally, globally)
            });
            taken += usize::from(turn_by_nothing(&start, w).is_some());
        }
        assert!(taken > ROUNDS / 2, "{taken}");
    }

    #[test]
    fn an_upright_movers_spheres_keep_their_bits() {
        let (mut dice, taken) = (Dice::new(), Cell::new(0));
        for round in 0..ROUNDS {
            let spheres = [(); 2].map(|()| Sphere {
                center: dice.on_axis(),
                radius: dice.or_odd(F32(0.5)),
            });
            let [begin, end] = [(); 2].map(|()| Position {
                frame: dice.upright(),
                ..Position::default()
            });
            let count = 1 + round % 2;
            assert_unchanged(|| {
                let mut path = SpherePath::default();
                path.init_sphere(&spheres[..count], F32::ONE);
                path.init_path(None, Some(&begin), &end);
                taken.set(taken.get() + usize::from(path.stays_upright));
                path.return_to_curr_pos();
                let first = (path.global_sphere[..count].to_vec(), path.global_low_point);
                let turning = &mut path.check_pos.frame;
                turning.interpolate_rotation(&begin.frame, &end.frame, F32(0.5));
                let turned = path.check_centers()[..count].to_vec();
                (first, turned, path.global_curr_center[..count].to_vec())
            });
        }
        assert!(taken.get() > ROUNDS / 4, "{taken:?}");
    }
}
