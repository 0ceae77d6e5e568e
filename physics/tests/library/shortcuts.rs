//! The shortcuts that a shipped build takes, against the literal code, in worlds that no scenario
//! can describe: many movers of odd shapes, which come and go.

use asheron_physics::geometry::{CylSphere, Geometry, Landblock, Mesh, Part, Setup, Sphere};
use asheron_physics::glam::{Quat, Vec3};
use asheron_physics::{
    CellId, Frame, Handle, MoverState, Object, ObjectMut, PlaceFlags, Position, Snapshot, State,
    World, with_shortcuts,
};

use crate::support::*;

const SLAB: u32 = MASONRY + 1;
const LAST_SETUP: u32 = CUSTOM + 5;

struct Dice {
    rng: fastrand::Rng,
    /// The mouth of the corridor, or the corner that four landblocks share.
    middle: f32,
}

impl Dice {
    fn one_in(&mut self, sides: u32) -> bool {
        self.rng.u32(..sides) == 0
    }

    fn within(&mut self, size: f32) -> f32 {
        (self.rng.f32() * 2.0 - 1.0) * size
    }

    fn vector(&mut self, size: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.within(size)))
    }

    fn rotation(&mut self) -> Quat {
        match self.rng.u8(..5) {
            0 => Quat::from_vec4(self.vector(1.0).extend(self.within(1.0))),
            1 => Quat::from_scaled_axis(self.vector(2.0)),
            2 => Quat::IDENTITY,
            _ => Quat::from_rotation_z(self.within(3.0)),
        }
    }

    fn position(&mut self) -> Position {
        let Vec3 { x, y, z } = self.vector(6.0);
        let mut position = above(self.middle + x, self.middle + y, z.max(0.0) / 15.0);
        position.rotation = self.rotation();
        if self.middle < 150.0 && self.one_in(3) {
            position.cell = SOUTH_ROOM;
        }
        position
    }

    fn part(&mut self) -> Part {
        let frame = Frame {
            origin: self.vector(2.0) * Vec3::new(1.0, 1.0, 0.15),
            rotation: self.rotation(),
        };
        let mut part = Part::new(if self.one_in(4) { MASONRY } else { SLAB }, frame);
        part.scale = Vec3::splat(1.2 + self.within(1.0));
        part
    }

    /// As an obstacle it is parts, cylspheres or spheres, by its id.
    fn setup(&mut self, id: u32) -> Setup {
        let mut setup = Setup::human();
        setup.allow_free_heading = self.one_in(2);
        let sphere = |level: f32| Sphere {
            center: self.vector(0.6) + Vec3::Z * (0.5 + level * 0.7),
            radius: 0.6 + self.within(0.4),
        };
        setup.spheres = [0.0, 1.0, 2.0].map(sphere).into();
        setup.spheres.truncate(self.rng.usize(1..=3));
        for _ in 0..self.rng.u8(1..=4) {
            match id % 3 {
                0 => setup.parts.push(self.part()),
                1 => setup.cylspheres.push(CylSphere {
                    low_point: self.vector(0.5),
                    height: 0.5 + self.within(1.0),
                    radius: 0.6 + self.within(0.5),
                }),
                _ => {}
            }
        }
        setup
    }

    fn geometry(&mut self) -> Geometry {
        let mut builder = shapes();
        for step in [0, 0x0100_0000, 0x0001_0000, 0x0101_0000] {
            let (id, level) = (CellId(FIELD.0 + step), Landblock::level(GROUND));
            builder.add_landblock(id, &level).unwrap();
        }
        let slab = Mesh::cuboid(Vec3::ZERO, Vec3::new(1.0, 1.0, 0.3));
        builder.add_gfxobj(SLAB, &slab.into()).unwrap();
        for id in CUSTOM..=LAST_SETUP {
            builder.add_setup(id, &self.setup(id)).unwrap();
        }
        with_rooms(builder, corridor())
    }

    fn add(&mut self, world: &mut World, id: u32) -> Option<Handle> {
        let id = if self.one_in(3) { 0 } else { id };
        let mut object = Object::new(id, self.rng.u32(HUMAN..=LAST_SETUP), self.position());
        object.scale = 1.2 + self.within(0.8);
        if self.one_in(2) {
            world.add_object(&object).ok()
        } else {
            world.enter_world(&object).ok()
        }
    }

    /// Does something to an object, and gives the answer.
    fn act_on(&mut self, object: &mut ObjectMut<'_>) -> String {
        let (mut state, mut to) = (object.get().state(), self.position());
        match self.rng.u8(..14) {
            0 => return format!("{:?}", object.set_ethereal(self.one_in(2))),
            1 => return format!("{:?}", object.sweep_camera(self.vector(1.0) + Vec3::Z, to)),
            2 => return format!("{:?}", object.set_position(to, PlaceFlags::SLIDE)),
            3 => return format!("{:?}", object.resolve_move(self.position(), to)),
            4 => state.position = to,
            5 => state.state.toggle(State::HAS_PHYSICS_BSP),
            6..=8 => (state.velocity, state.omega) = (self.vector(6.0), Vec3::Z * self.within(3.0)),
            9 if self.one_in(4) => state.contact_plane.d = f32::NAN,
            _ => {
                if self.one_in(20) {
                    to.origin.z = f32::NAN;
                }
                return format!("{:?}", object.move_to(to));
            }
        }
        object.set_state(&state);
        String::new()
    }
}

/// A state's bits, so that the sign of zero counts. Every NaN is alike.
fn bits(it: &MoverState) -> Vec<u64> {
    let vectors = [
        it.position.origin,
        it.velocity,
        it.acceleration,
        it.omega,
        it.cached_velocity,
        it.contact_plane.normal,
        it.sliding_normal,
    ];
    let reals = vectors.into_iter().flat_map(|vector| vector.to_array());
    let reals = reals.chain(it.position.rotation.to_array()).chain([
        it.contact_plane.d,
        it.elasticity,
        it.friction,
    ]);
    let reals = reals.map(f64::from).chain([it.update_time]);
    let words = [
        it.position.cell.0,
        it.contact_plane_cell.0,
        it.state.bits(),
        it.transient_state.bits(),
    ];
    let reals = reals.map(|real| if real.is_nan() { f64::NAN } else { real }.to_bits());
    reals.chain(words.map(u64::from)).collect()
}

/// All that a game could learn from a run: answers and reports as text, and states.
fn bustle(seed: u64) -> (Vec<String>, Vec<Vec<u64>>) {
    let mut dice = Dice {
        rng: fastrand::Rng::with_seed(seed),
        middle: [102.0, 192.0, 192.0][seed as usize % 3],
    };
    let geometry = dice.geometry();
    let mut world = World::new(&geometry);
    let reports = Listener::to(&mut world);
    let mut handles: Vec<_> = (1..=10).filter_map(|id| dice.add(&mut world, id)).collect();
    let (mut snapshot, mut learnt, mut states) = (None::<Snapshot>, Vec::new(), Vec::new());
    for id in 11..150 {
        let Some(&handle) = dice.rng.choice(&handles) else {
            break;
        };
        match dice.rng.u8(..24) {
            0 => handles.extend(dice.add(&mut world, id)),
            1 => handles.retain(|&it| it != handle || !world.remove_object(it)),
            2 => snapshot = world.snapshot(handle),
            3 => _ = snapshot.as_ref().map(|saved| world.restore(saved)),
            4 => _ = world.set_geometry(&geometry),
            5..=10 => {
                world.set_time(world.time() + 0.1);
                _ = world.use_time(&mut ());
            }
            _ => learnt.push(dice.act_on(&mut world.object_mut(handle).unwrap())),
        }
        states.extend(handles.iter().map(|&it| bits(&state(&world, it))));
        let missing = world.take_missing_cells();
        learnt.push(format!("{:?} {missing:?}", reports.take()));
    }
    (learnt, states)
}

#[test]
fn shortcuts_change_nothing_in_a_busy_world() {
    for seed in 0..600 {
        let (literal, short) = (bustle(seed), with_shortcuts(|| bustle(seed)));
        assert!(literal == short, "seed {seed}");
    }
}

/// In the part's space the mover's radius overflows and its distance does not, so they touch.
#[test]
fn shortcuts_keep_the_reach_of_a_part_that_is_too_small_for_a_float() {
    let placed_at = || {
        let mut builder = field_builder();
        builder.add_setup(CUSTOM, &ball(2.0)).unwrap();
        let mut world = World::new(&builder.build());
        let mut speck = Object::scenery(WALL, above(108.0, 108.0, 2.0).facing(45.0));
        speck.scale = 5e-39;
        for object in [speck, Object::scenery(POST, at(10.0, 10.0))] {
            world.add_object(&object).unwrap();
        }
        let mover = world.enter_world(&Object::new(1, CUSTOM, at(110.2, 108.0)));
        origin(&world, mover.unwrap())
    };
    assert_ne!(placed_at(), at(110.2, 108.0).origin);
    assert_eq!(with_shortcuts(placed_at), placed_at());
}
