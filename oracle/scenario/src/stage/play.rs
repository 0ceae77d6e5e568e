//! The stage: a world with its movers, played a frame at a time.

use std::slice;

use asheron_physics::geometry::Geometry;
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Handle, ObjectMut, Snapshot, SnapshotScope, World};

use super::convert::{self, plane};
use super::error::{Record, Refusal, StageError};
use super::{geometry, input, mover};
use crate::{Frame, Mover, Object, Scenario, State, WorldFile};

/// A scenario's world and movers, ready for the next frame.
#[derive(Debug)]
pub struct Stage {
    world: World,
    /// In order of entry, which in a new world is the order of handles too.
    objects: Vec<Handle>,
    /// In the order of play. The first is the player.
    movers: Vec<Handle>,
    scope: SnapshotScope,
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
        Self::with_movers(geometry, world_file, scenario, &[])
    }

    /// Like [`new`](Self::new), and enters more movers after the scenario's own, which is the player.
    pub fn with_movers(
        geometry: &Geometry,
        world_file: &WorldFile,
        scenario: &Scenario,
        others: &[Mover],
    ) -> Result<Self, StageError> {
        let (mut world, mut objects) = Self::populate(geometry, world_file)?;
        objects.extend(enter(
            &mut world,
            &scenario.objects,
            Record::ScenarioObject,
        )?);
        let given = [&scenario.mover].into_iter().chain(others);
        let movers = given.map(|given| mover::enter(&mut world, given));
        let movers = movers.collect::<Result<Vec<_>, _>>()?;
        world.set_player(Some(movers[0]));
        let scope = world.snapshot_scope(&movers);
        Ok(Self {
            world,
            objects,
            movers,
            scope,
        })
    }

    /// Takes the player out, and enters another as the scenario's own. On a stage that has one
    /// mover and is as it was set up, that gives what [`new`](Self::new) would.
    #[doc(hidden)]
    pub fn replace_player(&mut self, given: &Mover) -> Result<(), StageError> {
        self.world.remove_object(self.movers[0]);
        self.world.take_missing_cells();
        self.movers[0] = mover::enter(&mut self.world, given)?;
        self.world.set_player(Some(self.movers[0]));
        self.scope = self.world.snapshot_scope(&self.movers);
        Ok(())
    }

    /// The world, for what a scenario cannot say.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// The player, for what a scenario cannot say.
    #[inline]
    pub fn mover(&mut self) -> ObjectMut<'_> {
        mover::lend(&mut self.world, self.movers[0])
    }

    /// The movers, in the order of play. The first is the player.
    pub fn movers(&self) -> &[Handle] {
        &self.movers
    }

    /// The object at a place among the world's objects and then the scenario's.
    pub fn object_handle(&self, index: usize) -> Option<Handle> {
        self.objects.get(index).copied()
    }

    /// The reverse of [`object_handle`](Self::object_handle). A mover has no such place.
    pub fn object_index(&self, handle: Handle) -> Option<usize> {
        self.objects.binary_search(&handle).ok()
    }

    /// Runs a frame's commands on the player, advances the clock and updates each mover.
    pub fn play(&mut self, frame: &Frame) -> Result<(), Refusal> {
        self.play_each(slice::from_ref(frame))
    }

    /// Plays one frame with an input for each mover: all their commands run, the clock advances by
    /// the player's `dt`, and each is updated in turn. Movers past the last input are given none.
    ///
    /// # Panics
    /// If there is no input, or there are more than movers.
    #[inline]
    pub fn play_each(&mut self, inputs: &[Frame]) -> Result<(), Refusal> {
        let (driven, idle) = self.movers.split_at(inputs.len());
        let world = &mut self.world;
        for (&mover, input) in driven.iter().zip(inputs) {
            if input::has_commands(input) {
                input::run_commands(&mut mover::lend(world, mover), input)?;
            }
        }
        world.set_time(world.time() + inputs[0].dt);
        for (&mover, input) in driven.iter().zip(inputs) {
            input::advance(&mut mover::lend(world, mover), input)?;
        }
        for &mover in idle {
            input::advance(&mut mover::lend(world, mover), &Frame::default())?;
        }
        Ok(())
    }

    /// The player as a trace records it, with every field.
    pub fn state(&self) -> State {
        mover::state(&self.world, self.movers[0])
    }

    /// The [`state`](Self::state) of each mover, in order.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State> {
        self.movers.iter().map(|&it| mover::state(&self.world, it))
    }

    /// Gives the player the fields that a state has, and keeps the rest.
    pub fn set_state(&mut self, given: &State) {
        self.set_states(slice::from_ref(given));
    }

    /// [`set_state`](Self::set_state) for each mover in order. Those past the last state keep theirs.
    ///
    /// # Panics
    /// If there are more states than movers.
    pub fn set_states(&mut self, given: &[State]) {
        for (&mover, given) in self.movers[..given.len()].iter().zip(given) {
            mover::set_state(&mut self.world, mover, given);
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

    /// Saves all that a frame can change, for every mover.
    pub fn snapshot(&self) -> Snapshot {
        let snapshot = self.world.snapshot_of(&self.scope);
        snapshot.expect("the movers stay in their world")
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
    let add = |(index, object): (usize, &Object)| {
        let added = match object.scenery {
            true => world.add_scattered(&convert::object(object)),
            false => world.add_object(&convert::object(object)),
        };
        added.map_err(StageError::at(record(index), object.id))
    };
    objects.iter().enumerate().map(add).collect()
}
