//! The stage: a world with what moves in it, played a frame at a time.

use std::collections::{BTreeMap, HashSet};

use asheron_physics::geometry::Geometry;
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Error, Handle, ObjectMut, Snapshot, SnapshotScope, World};

use super::convert::{self, plane};
use super::error::{Record, Refusal, StageError};
use super::{CallWatcher, commands, geometry, input, motion_case, motion_restart, mover};
use crate::{Frame, Hex, MotionOutput, Mover, Object, Scenario, State, StateOutput, WorldFile};

/// A scenario's world and mover, ready for the next frame.
#[derive(Debug)]
pub struct Stage {
    world: World,
    /// In order of entry, which in a new world is the order of handles too.
    objects: Vec<Handle>,
    mover: Handle,
    /// The objects that are updated besides the mover.
    others: BTreeMap<Hex, Handle>,
    /// Those and the mover in the order of update, unless it is alone.
    order: Vec<Handle>,
    scope: SnapshotScope,
    is_a_motion_case: bool,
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
        let (mut world, none) = (World::new(geometry), HashSet::new());
        let handles = enter(&mut world, &world_file.objects, &none, Record::WorldObject)?;
        Ok((world, handles))
    }

    /// Enters the world's objects, then the scenario's, then the mover.
    pub fn new(
        geometry: &Geometry,
        world_file: &WorldFile,
        scenario: &Scenario,
    ) -> Result<Self, StageError> {
        let (mut world, given) = (World::new(geometry), &scenario.mover);
        let ids = scenario.update_order(world_file);
        let updated: HashSet<_> = ids.iter().copied().collect();
        let mut objects = enter(
            &mut world,
            &world_file.objects,
            &updated,
            Record::WorldObject,
        )?;
        objects.extend(enter(
            &mut world,
            &scenario.objects,
            &updated,
            Record::ScenarioObject,
        )?);
        let mover = match scenario.motion_case {
            Some(_) => world.add_rig(given.scale, convert::weenie(given.weenie)),
            None => {
                mover::enter(&mut world, given).map_err(StageError::at(Record::Mover, given.id))?
            }
        };
        world.set_player(Some(mover));

        let mut others = BTreeMap::new();
        for (object, &handle) in world_file
            .objects
            .iter()
            .chain(&scenario.objects)
            .zip(&objects)
        {
            let id = object.id;
            if updated.contains(&id)
                && (others.insert(id, handle).is_some() || id == given.id || id == Hex(0))
            {
                let cause = "an object that is updated needs an id of its own, other than 0";
                return Err(not_updated(id, cause));
            }
        }
        let handle = |&id: &Hex| {
            let found = (id == given.id)
                .then_some(mover)
                .or(others.get(&id).copied());
            found.ok_or_else(|| not_updated(id, "no object has this id"))
        };
        let order: Vec<_> = ids.iter().map(handle).collect::<Result<_, _>>()?;
        Ok(Self {
            scope: world.snapshot_scope(&[&order[..], &[mover]].concat()),
            world,
            objects,
            mover,
            others,
            order,
            is_a_motion_case: scenario.motion_case.is_some(),
        })
    }

    /// Takes the mover out, and enters another. On a stage that updates nothing else and is as it
    /// was set up, that gives what [`new`](Self::new) would.
    #[doc(hidden)]
    pub fn replace_player(&mut self, given: &Mover) -> Result<(), StageError> {
        self.world.remove_object(self.mover);
        self.world.take_missing_cells();
        let entered = mover::enter(&mut self.world, given);
        self.mover = entered.map_err(StageError::at(Record::Mover, given.id))?;
        self.world.set_player(Some(self.mover));
        self.scope = self.world.snapshot_scope(&[self.mover]);
        Ok(())
    }

    /// The world, for what a scenario cannot say.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// The mover, for what a scenario cannot say.
    #[inline]
    pub fn mover(&mut self) -> ObjectMut<'_> {
        mover::lend(&mut self.world, self.mover)
    }

    /// The object at a place among the world's objects and then the scenario's.
    pub fn object_handle(&self, index: usize) -> Option<Handle> {
        self.objects.get(index).copied()
    }

    /// The reverse of [`object_handle`](Self::object_handle). The mover has no such place.
    pub fn object_index(&self, handle: Handle) -> Option<usize> {
        self.objects.binary_search(&handle).ok()
    }

    /// One of the other objects that are updated, or else the mover.
    fn lend(&mut self, id: Option<Hex>) -> ObjectMut<'_> {
        let other = id.and_then(|id| self.others.get(&id).copied());
        mover::lend(&mut self.world, other.unwrap_or(self.mover))
    }

    /// Whether each of a frame's commands is for the mover, or for an object that is updated.
    pub fn can_play(&self, frame: &Frame) -> bool {
        let is_the_mover = |id| {
            self.world
                .object(self.mover)
                .is_some_and(|it| Hex(it.id()) == id)
        };
        let mut ids = frame.commands.iter().filter_map(|it| it.object);
        ids.all(|id| self.others.contains_key(&id) || is_the_mover(id))
    }

    /// Runs a frame's commands, advances the clock and updates the objects.
    #[inline]
    pub fn play(&mut self, frame: &Frame) -> Result<(), Refusal> {
        if input::has_commands(frame) {
            input::run_commands(&mut self.mover(), frame)?;
        }
        for command in &frame.commands {
            commands::run(&mut self.lend(command.object), &command.op)?;
        }
        self.world.set_time(self.world.time() + frame.dt);
        if self.order.is_empty() {
            return input::advance(&mut self.mover(), frame);
        }
        self.advance_all(frame)
    }

    fn advance_all(&mut self, frame: &Frame) -> Result<(), Refusal> {
        let idle = Frame::default();
        self.order.iter().try_for_each(|&handle| {
            let input = if handle == self.mover { frame } else { &idle };
            input::advance(&mut mover::lend(&mut self.world, handle), input)
        })
    }

    /// The mover as a trace records it, with every field.
    pub fn state(&self) -> State {
        mover::state(&self.world, self.mover)
    }

    /// The same of each other object that is updated, by id.
    pub fn others(&self) -> impl ExactSizeIterator<Item = (Hex, State)> {
        (self.others.iter()).map(|(&id, &it)| (id, mover::state(&self.world, it)))
    }

    /// Gives the mover the fields that a state has, and keeps the rest.
    pub fn set_state(&mut self, given: &State) {
        mover::set_state(&mut self.world, self.mover, given);
    }

    /// The same for another object, if it is one that is updated.
    pub fn set_state_of(&mut self, id: Hex, given: &State) {
        if let Some(&handle) = self.others.get(&id) {
            mover::set_state(&mut self.world, handle, given);
        }
    }

    /// Moves the animation of an object, or of the mover, on or back within the frame that it is in.
    #[doc(hidden)]
    pub fn shift_animation(&mut self, id: Option<Hex>, frames: f64) {
        if let Some(sequence) = self.lend(id).controls().sequence() {
            let whole = sequence.frame_number.floor();
            let shifted = sequence.frame_number + frames;
            sequence.frame_number = shifted.max(whole).min((whole + 1.0).next_down());
        }
    }

    /// Puts values that no frame would leave into the transition pool, to show which results depend
    /// on what it held.
    #[doc(hidden)]
    pub fn scramble_pool(&mut self) {
        // Another cell of the mover's own landblock, so that no offset between landblocks changes.
        let other_cell = CellId(self.state().position.objcell_id.unwrap_or_default().0 | 0xFFFD);
        self.world.set_leftovers(
            Some(plane([3.0, 5.0, 7.0, 11.0])),
            Some(Vec3::new(13.0, 17.0, 19.0)),
            Some(other_cell),
        );
    }

    /// Saves all that a frame can change.
    pub fn snapshot(&self) -> Snapshot {
        let snapshot = self.world.snapshot_of(&self.scope);
        snapshot.expect("what is updated stays in its world")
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

/// For a scenario that stands for a motion case.
#[doc(hidden)]
impl Stage {
    pub fn is_a_motion_case(&self) -> bool {
        self.is_a_motion_case
    }

    /// In place of [`play`](Self::play).
    pub fn play_line(
        &mut self,
        line: &Frame,
        watcher: &mut impl CallWatcher,
    ) -> Result<MotionOutput, Refusal> {
        motion_case::play(&mut self.mover(), line, watcher)
    }

    /// Takes the fields that a state has. Says whether retail could be in it; if not, nothing changes.
    pub fn set_motion_state(&mut self, given: &StateOutput) -> bool {
        let before = self.snapshot();
        let is_taken = motion_restart::take(&mut self.mover().controls(), given).is_some();
        if !is_taken {
            self.restore(&before);
        }
        is_taken
    }
}

fn not_updated(id: Hex, cause: &str) -> StageError {
    StageError::at(Record::Updated, id)(Error::Invalid(cause.to_owned()))
}

fn enter(
    world: &mut World,
    objects: &[Object],
    updated: &HashSet<Hex>,
    record: fn(usize) -> Record,
) -> Result<Vec<Handle>, StageError> {
    let add = |(index, object): (usize, &Object)| {
        let added = match object.motion_table.is_some() || updated.contains(&object.id) {
            true => mover::enter(
                world,
                &Mover {
                    has_movement_manager: false,
                    ..Mover::new(*object)
                },
            ),
            false if object.scenery => world.add_scattered(&convert::object(object)),
            false => world.add_object(&convert::object(object)),
        };
        added.map_err(StageError::at(record(index), object.id))
    };
    objects.iter().enumerate().map(add).collect()
}
