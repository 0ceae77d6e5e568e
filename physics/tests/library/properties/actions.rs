//! Random things for a game to do to a mover, with tame numbers or wild ones.

use asheron_physics::glam::{Quat, Vec3};
use asheron_physics::{
    CellId, Command, Frame, Handle, Keys, Motion, Object, PlaceFlags, Plane, Position, RootMotion,
    Scatter, ServerUpdate, State, Transient, World,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

#[derive(Clone, Debug)]
pub enum Action {
    Walk {
        seconds: f32,
        velocity: Vec3,
        omega: Vec3,
    },
    Push(Vec3),
    Turn(f32),
    Jump {
        speed: f32,
        extent: f32,
    },
    Move(Position),
    Place(Position, u32, Vec3),
    Correct(Position, u16),
    Constrain(Position, f32, f32),
    Follow(u32),
    Look(Vec3, Position),
    Ethereal(bool),
    /// Only the wild do what follows.
    Overwrite(Position, Vec3, f32, u32, u32),
    Animate(Position),
    Spawn(u32, Position, f32, u32),
}

/// A number up to `size` either way, or if wild now and then the worst that a float can be.
fn number(size: f32, wild: bool) -> BoxedStrategy<f32> {
    let worst = [
        0.0,
        f32::NAN,
        f32::INFINITY,
        -f32::INFINITY,
        f32::MAX,
        f32::MIN,
        1e-40,
        5e10,
        -3e4,
    ];
    if wild {
        prop_oneof![6 => -size..size, 1 => select(worst.to_vec())].boxed()
    } else {
        (-size..size).boxed()
    }
}

fn vector(size: f32, wild: bool) -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(number(size, wild)).prop_map(Vec3::from)
}

/// Somewhere about the mouth of the corridor.
fn position(wild: bool) -> impl Strategy<Value = Position> {
    let middle = at(100.0, 96.0);
    let mut cells = vec![middle.cell];
    if wild {
        let odd = [
            0,
            1,
            u32::MAX,
            FIELD.0,
            FIELD.0 | 0x41,
            FIELD.0 | 0xFFFF,
            0xFEFE_0040,
        ];
        cells.extend(odd.map(CellId));
        cells.extend([middle.cell, SOUTH_ROOM, NORTH_ROOM].repeat(4));
    }
    (select(cells), vector(6.0, wild), number(3.0, wild)).prop_map(move |(cell, offset, angle)| {
        Position {
            cell,
            origin: middle.origin + offset.with_z(offset.z.abs() / 2.0),
            rotation: Quat::from_rotation_z(angle),
        }
    })
}

pub fn action(wild: bool) -> BoxedStrategy<Action> {
    let walk = (number(0.25, wild), vector(8.0, wild), vector(2.0, wild)).prop_map(
        |(seconds, velocity, omega)| Action::Walk {
            seconds: seconds.abs(),
            velocity: velocity.with_z(0.0),
            omega: Vec3::Z * omega.z,
        },
    );
    let tame = prop_oneof![
        10 => walk,
        2 => vector(70.0, wild).prop_map(Action::Push),
        1 => number(400.0, wild).prop_map(Action::Turn),
        1 => (number(2.0, wild), number(2.0, wild)).prop_map(|(speed, extent)| Action::Jump { speed, extent }),
        1 => position(wild).prop_map(Action::Move),
        1 => (position(wild), any::<u32>(), vector(3.0, wild)).prop_map(|(to, flags, reach)| Action::Place(to, flags, reach)),
        1 => (position(wild), 0..3_u16).prop_map(|(to, count)| Action::Correct(to, count)),
        1 => (position(wild), number(9.0, wild), number(30.0, wild)).prop_map(|(to, start, max)| Action::Constrain(to, start, max)),
        1 => (0..4_u32).prop_map(Action::Follow),
        1 => (vector(2.0, wild), position(wild)).prop_map(|(pivot, to)| Action::Look(pivot, to)),
        1 => any::<bool>().prop_map(Action::Ethereal),
    ];
    if !wild {
        return tame.boxed();
    }
    let overwrite = (
        position(wild),
        vector(1.0, wild),
        number(1.0, wild),
        any::<[u32; 2]>(),
    )
        .prop_map(|(to, vector, number, [state, transient])| {
            Action::Overwrite(to, vector, number, state, transient)
        });
    let spawn = (
        HUMAN..=WALL,
        position(wild),
        number(3.0, wild),
        any::<u32>(),
    )
        .prop_map(|(setup, to, scale, state)| Action::Spawn(setup, to, scale, state));
    prop_oneof![12 => tame, 1 => overwrite, 1 => position(wild).prop_map(Action::Animate), 1 => spawn].boxed()
}

impl Action {
    /// A refusal is an outcome like any other.
    pub fn apply(&self, world: &mut World, mover: Handle) {
        match *self {
            Self::Walk { seconds, .. } => world.set_time(world.time() + f64::from(seconds)),
            Self::Animate(_) => world.set_time(TICK + world.time() % 9.0),
            Self::Spawn(setup, position, scale, state) => {
                let mut object = Object::new(state % 4, setup, position);
                (object.scale, object.state) = (scale, Some(State::from_bits_retain(state)));
                _ = world.add_object(&object);
                _ = world.enter_world(&object);
                _ = world.use_time(&mut ());
            }
            _ => {}
        }
        let mut mover = world.object_mut(mover).unwrap();
        match *self {
            Self::Walk {
                velocity, omega, ..
            } => {
                _ = mover.update(&mut |_, root: &mut RootMotion| root.apply(velocity, omega));
            }
            Self::Push(velocity) => mover.set_local_velocity(velocity),
            Self::Turn(degrees) => mover.set_heading(degrees),
            Self::Jump { speed, extent } => {
                let mut keys = Keys::default();
                keys.forward = Motion {
                    command: Command::WALK_FORWARD,
                    speed,
                };
                keys.run = true;
                mover.set_keys(keys);
                _ = mover.jump(extent);
            }
            Self::Move(to) => _ = mover.move_to(to),
            Self::Place(to, flags, reach) => {
                let scatter = Scatter {
                    reach: reach.truncate(),
                    tries: 2,
                    seed: flags.into(),
                };
                _ = mover.scatter_to(to, PlaceFlags::from_bits_retain(flags), scatter);
            }
            Self::Correct(to, count) => _ = mover.move_or_teleport(ServerUpdate::new(to, count)),
            Self::Constrain(to, start, max) => mover.constrain_to(to, start, max),
            Self::Follow(id) => mover.stick_to(id),
            Self::Look(pivot, to) => _ = mover.sweep_camera(pivot, to),
            Self::Ethereal(ethereal) => _ = mover.set_ethereal(ethereal),
            Self::Overwrite(position, vector, number, flags, transient) => {
                let mut state = mover.get().state();
                state.position = position;
                state.state = State::from_bits_retain(flags) - State::FROZEN;
                state.transient_state = Transient::from_bits_retain(transient);
                state.contact_plane = Plane {
                    normal: vector,
                    d: number,
                };
                state.contact_plane_cell = position.cell;
                (state.sliding_normal, state.omega, state.velocity) = (vector, vector, vector);
                (state.friction, state.elasticity) = (number, number);
                mover.set_state(&state);
            }
            Self::Animate(Position {
                origin, rotation, ..
            }) => {
                let frame = Frame {
                    origin: origin % 2.0,
                    rotation,
                };
                _ = mover.update(&mut |_, root: &mut RootMotion| root.append(frame));
            }
            Self::Spawn(..) => {}
        }
    }
}
