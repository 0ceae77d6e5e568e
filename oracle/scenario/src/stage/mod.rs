//! Setting a scenario up in `asheron-physics`, and playing its frames.

mod convert;
mod error;
mod geometry;

use asheron_physics::geometry::Geometry;
use asheron_physics::glam::Vec3;
use asheron_physics::{
    self as physics, CellId, Handle, Movement, MoverState, ObjectMut, PlaceFlags, RootMotion,
    Snapshot, Transient, World,
};

pub use error::{Record, StageError};

use self::convert::{cell, plane, position, rotation};
use crate::{Frame, Hex, Mover, Object, Scenario, State, StatePosition, WorldFile};

/// Why a frame was not played to its end: retail would have looped for too long.
pub type Refusal = physics::Limit;

/// A scenario's world and mover, ready for the next frame.
#[derive(Debug)]
pub struct Stage {
    world: World,
    mover: Handle,
}

impl Stage {
    /// Checks and builds a world's geometry, which any number of stages can share.
    pub fn geometry(world: &WorldFile) -> Result<Geometry, StageError> {
        geometry::load(world)
    }

    /// A world with its own objects and no mover, and those objects' handles.
    #[doc(hidden)]
    pub fn populate(
        geometry: &Geometry,
        world_file: &WorldFile,
    ) -> Result<(World, Vec<Handle>), StageError> {
        let mut world = World::new(geometry);
        let handles = enter(&mut world, &world_file.objects, Record::WorldObject)?;
        Ok((world, handles))
    }

    /// Enters the world's objects, then the scenario's, then the mover.
    pub fn new(
        geometry: &Geometry,
        world_file: &WorldFile,
        scenario: &Scenario,
    ) -> Result<Self, StageError> {
        let (mut world, _) = Self::populate(geometry, world_file)?;
        enter(&mut world, &scenario.objects, Record::ScenarioObject)?;

        let given = &scenario.mover;
        let mut object = convert::object(&given.object());
        object.movement = given.has_movement_manager.then(|| Movement::Given {
            max_speed: given.max_speed,
            adjusted_max_speed: given.adjusted_max_speed,
            leave_ground_velocity: given.leave_ground_velocity.map(Vec3::from),
        });
        let mover = require_finite(given)
            .and_then(|()| world.add_object(&object))
            .map_err(StageError::at(Record::Mover, given.id))?;
        world.set_player(Some(mover));

        let mut stage = Self { world, mover };
        let mut state = stage.mover_state();
        state.transient_state = Transient::from_bits_retain(given.transient_state.0);
        state.velocity = given.velocity.into();
        state.omega = given.omega.into();
        state.acceleration = given.acceleration.unwrap_or_default().into();
        state.elasticity = given.elasticity;
        state.friction = given.friction;
        state.contact_plane = plane(given.contact_plane);
        state.contact_plane_cell = cell(given.contact_plane_cell_id);
        state.sliding_normal = given.sliding_normal.into();
        stage.mover().set_state(&state);
        if given.acceleration.is_none() {
            stage.mover().calc_acceleration();
        }
        Ok(stage)
    }

    /// The world, for what a scenario cannot say.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// The mover, for what a scenario cannot say.
    #[inline]
    pub fn mover(&mut self) -> ObjectMut<'_> {
        self.world
            .object_mut(self.mover)
            .expect("the mover stays in its world")
    }

    #[inline]
    fn mover_state(&self) -> MoverState {
        self.world
            .object(self.mover)
            .expect("the mover stays in its world")
            .state()
    }

    /// Runs a frame's commands, advances the clock and updates the mover.
    pub fn play(&mut self, frame: &Frame) -> Result<(), Refusal> {
        if has_commands(frame) {
            run_commands(&mut self.mover(), frame)?;
        }
        self.world.set_time(self.world.time() + frame.dt);
        if let Some(target) = frame.transition_to {
            return self.transition_to(target.into());
        }
        self.mover()
            .update(&mut |_, root: &mut RootMotion| match frame.root_offset {
                Some(offset) => root.set(physics::Frame {
                    origin: offset.into(),
                    rotation: frame.root_quat.map(rotation).unwrap_or_default(),
                }),
                None => root.apply(
                    frame.root_velocity.unwrap_or_default().into(),
                    frame.root_omega.unwrap_or_default().into(),
                ),
            })
    }

    /// What a port's collision resolver does: a transition, without the rest of the commit.
    fn transition_to(&mut self, origin: Vec3) -> Result<(), Refusal> {
        let mut state = self.mover_state();
        let from = state.position;
        let to = physics::Position { origin, ..from };
        let Some(outcome) = self.mover().resolve_move(from, to)? else {
            return Ok(());
        };
        state.position = outcome.position;
        let flags = &mut state.transient_state;
        flags.set(Transient::CONTACT, outcome.contact_plane.is_some());
        flags.set(Transient::ON_WALKABLE, outcome.on_walkable);
        flags.set(Transient::SLIDING, outcome.sliding_normal.is_some());
        if let Some(plane) = outcome.contact_plane {
            (state.contact_plane, state.contact_plane_cell) = (plane, outcome.contact_plane_cell);
        }
        state.sliding_normal = outcome.sliding_normal.unwrap_or(state.sliding_normal);
        self.mover().set_state(&state);
        Ok(())
    }

    /// The mover as a trace records it, with every field.
    pub fn state(&self) -> State {
        let state = self.mover_state();
        let [x, y, z, w] = state.position.rotation.to_array();
        State {
            position: StatePosition {
                objcell_id: Some(Hex(state.position.cell.0)),
                origin: Some(state.position.origin.into()),
                quat: Some([w, x, y, z]),
            },
            velocity: Some(state.velocity.into()),
            acceleration: Some(state.acceleration.into()),
            omega: Some(state.omega.into()),
            cached_velocity: Some(state.cached_velocity.into()),
            transient_state: Some(Hex(state.transient_state.bits())),
            contact_plane: Some(
                state
                    .contact_plane
                    .normal
                    .extend(state.contact_plane.d)
                    .into(),
            ),
            contact_plane_cell_id: Some(Hex(state.contact_plane_cell.0)),
            sliding_normal: Some(state.sliding_normal.into()),
            update_time: Some(state.update_time),
        }
    }

    /// Takes the fields that a state has, and keeps the rest.
    pub fn set_state(&mut self, given: &State) {
        let old = self.mover_state();
        let mut new = old;
        new.position.cell = given.position.objcell_id.map_or(old.position.cell, cell);
        new.position.origin = given
            .position
            .origin
            .map_or(old.position.origin, Vec3::from);
        new.position.rotation = given.position.quat.map_or(old.position.rotation, rotation);
        new.velocity = given.velocity.map_or(old.velocity, Vec3::from);
        new.acceleration = given.acceleration.map_or(old.acceleration, Vec3::from);
        new.omega = given.omega.map_or(old.omega, Vec3::from);
        new.cached_velocity = given
            .cached_velocity
            .map_or(old.cached_velocity, Vec3::from);
        new.transient_state = given.transient_state.map_or(old.transient_state, |bits| {
            Transient::from_bits_retain(bits.0)
        });
        new.contact_plane = given.contact_plane.map_or(old.contact_plane, plane);
        new.contact_plane_cell = given
            .contact_plane_cell_id
            .map_or(old.contact_plane_cell, cell);
        new.sliding_normal = given.sliding_normal.map_or(old.sliding_normal, Vec3::from);
        new.update_time = given.update_time.unwrap_or(old.update_time);
        self.mover().set_state(&new);

        // Whoever committed another plane or normal has it left over in their pool too.
        let bits = |normal: Vec3, d: f32| normal.extend(d).to_array().map(f32::to_bits);
        let (old_plane, new_plane) = (old.contact_plane, new.contact_plane);
        self.world.set_leftovers(
            (bits(new_plane.normal, new_plane.d) != bits(old_plane.normal, old_plane.d))
                .then_some(new_plane),
            (bits(new.sliding_normal, 0.0) != bits(old.sliding_normal, 0.0))
                .then_some(new.sliding_normal),
            None,
        );
    }

    /// Puts values that no frame would leave into the transition pool, to show which results depend
    /// on what it held.
    #[doc(hidden)]
    pub fn scramble_pool(&mut self) {
        // Another cell of the mover's own landblock, so that no offset between landblocks changes.
        let other_cell = CellId(self.mover_state().position.cell.0 | 0xFFFD);
        self.world.set_leftovers(
            Some(plane([3.0, 5.0, 7.0, 11.0])),
            Some(Vec3::new(13.0, 17.0, 19.0)),
            Some(other_cell),
        );
    }

    /// Saves all that a frame can change.
    pub fn snapshot(&self) -> Snapshot {
        self.world
            .snapshot(self.mover)
            .expect("the mover stays in its world")
    }

    /// Goes back to a snapshot of this stage, or of one with the same geometry and objects.
    ///
    /// # Panics
    /// If the snapshot is of any other stage.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        assert!(
            self.world.restore(snapshot),
            "the snapshot is of another stage"
        );
    }
}

fn enter(
    world: &mut World,
    objects: &[Object],
    record: fn(usize) -> Record,
) -> Result<Vec<Handle>, StageError> {
    let add = |(index, object)| {
        let added = world.add_object(&convert::object(object));
        added.map_err(StageError::at(record(index), object.id))
    };
    objects.iter().enumerate().map(add).collect()
}

fn require_finite(mover: &Mover) -> Result<(), physics::Error> {
    let vectors = [
        mover.velocity,
        mover.omega,
        mover.sliding_normal,
        mover.acceleration.unwrap_or_default(),
        mover.leave_ground_velocity.unwrap_or_default(),
    ];
    let scalars = [
        mover.elasticity,
        mover.friction,
        mover.max_speed,
        mover.adjusted_max_speed,
    ];
    let mut numbers = vectors
        .as_flattened()
        .iter()
        .chain(&scalars)
        .chain(&mover.contact_plane);
    if numbers.all(|number| number.is_finite()) {
        return Ok(());
    }
    Err(physics::Error::Invalid(
        "it has a number that is not finite".to_owned(),
    ))
}

/// Few frames have any, and lending the mover out for none costs a hundredth of a frame.
#[inline]
fn has_commands(frame: &Frame) -> bool {
    !matches!(
        frame,
        Frame {
            teleport_hook: false,
            set_position: None,
            unconstrain: false,
            constrain_to: None,
            interpolate_to: None,
            unstick_from_object: false,
            stick_to_object: None,
            set_heading: None,
            set_velocity: None,
            dt: _,
            root_velocity: _,
            root_omega: _,
            root_offset: _,
            root_quat: _,
            transition_to: _,
        }
    )
}

fn run_commands(mover: &mut ObjectMut<'_>, frame: &Frame) -> Result<(), Refusal> {
    if frame.teleport_hook {
        mover.teleport_hook();
    }
    if let Some(command) = frame.set_position {
        let placed = mover.set_position(
            position(command.position),
            PlaceFlags::from_bits_retain(command.flags.0),
        );
        // Finding no room is an outcome like any other.
        if let Err(physics::Error::Limit(limit)) = placed {
            return Err(limit);
        }
    }
    if frame.unconstrain {
        mover.unconstrain();
    }
    if let Some(command) = frame.constrain_to {
        mover.constrain_to(
            position(command.position),
            command.start_distance,
            command.max_distance,
        );
    }
    if let Some(command) = frame.interpolate_to {
        mover.interpolate_to(position(command.position), command.keep_heading);
    }
    if frame.unstick_from_object {
        mover.unstick();
    }
    if let Some(id) = frame.stick_to_object {
        mover.stick_to(id.0);
    }
    if let Some(degrees) = frame.set_heading {
        mover.set_heading(degrees);
    }
    if let Some(velocity) = frame.set_velocity {
        mover.set_velocity(velocity.into());
    }
    Ok(())
}
