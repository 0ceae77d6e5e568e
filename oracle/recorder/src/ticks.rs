//! One of the player's ticks, put together from its records.

use std::collections::BTreeMap;

use asheron_physics::{State as ObjectState, Transient};
use asheron_scenario::{
    CylSphere, Frame, Hex, Mover, Object, Pose, Position, Setup, Sphere, State, Weenie,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::log::{DAMAGED, Record, Tag};
use crate::shape::{Flaw, Shape};
use crate::structures::{CELL, FRAME, MOTION, OBJECT, VECTOR};

/// The longest time that `update_object` does not split. As a 32-bit quantum it is a little more.
const MAX_QUANTUM: f64 = 0.2;

/// Every setup that a log shows, by id and without its parts.
pub type Setups = BTreeMap<Hex, Setup>;

pub struct Tick {
    pub line: usize,
    pub mover: Mover,
    pub before: State,
    quantum: f32,
    offset: Option<Pose>,
    is_steered: bool,
    /// Each cell whose objects were tested, and those objects by their addresses in the client.
    pub cells: Vec<(Hex, Vec<u32>)>,
    pub objects: BTreeMap<u32, Object>,
}

impl Tick {
    /// `None` for a tick in which the client does nothing with the player.
    pub fn begin(record: &Record, setups: &mut Setups) -> Result<Option<Tick>, Flaw> {
        let [player, quantum] = record.words()?;
        let motion: Motion = read(&MOTION, record, player)?;
        if motion.has_cell == 0 || motion.transient_state.0 & Transient::ACTIVE.bits() == 0 {
            return Ok(None);
        }
        let object = read_object(record, player, setups)?.ok_or("the player has no setup")?;
        Ok(Some(Tick {
            line: record.line,
            mover: motion.of(object),
            before: read_state(record)?,
            quantum: f32::from_bits(quantum),
            offset: None,
            is_steered: false,
            cells: Vec::new(),
            objects: BTreeMap::new(),
        }))
    }

    pub fn add(&mut self, record: &Record, setups: &mut Setups) -> Result<(), Flaw> {
        if record.tag == Tag::Steered {
            self.is_steered = true;
            return Ok(());
        }
        let [address] = record.words()?;
        match record.tag {
            Tag::Root => self.offset = Some(read(&FRAME, record, address)?),
            Tag::TakeOff => {
                self.mover.leave_ground_velocity = Some(read(&VECTOR, record, address)?)
            }
            Tag::Cell => self.cells.push((read(&CELL, record, address)?, Vec::new())),
            _ => {
                let (_, listed) = self.cells.last_mut().ok_or(DAMAGED)?;
                // With no setup an object has no shape, and so nothing can hit it.
                if let Some(object) = read_object(record, address, setups)? {
                    listed.push(address);
                    self.objects.insert(address, object);
                }
            }
        }
        Ok(())
    }

    /// The scenario's frame that makes `physics` run this tick.
    pub fn frame(&self) -> Result<Frame, Flaw> {
        if self.is_steered {
            return Err("the game turned or placed the player during the tick");
        }
        if self.mover.state.0 & ObjectState::HIDDEN.bits() != 0 {
            return Err("the player was hidden, as it is in portal space");
        }
        if !(self.quantum > 0.0 && self.quantum <= MAX_QUANTUM as f32) {
            return Err("the quantum is none that the client uses");
        }
        let offset = self.offset.ok_or("the tick's root motion is missing")?;
        let on_walkable = self.mover.transient_state.0 & Transient::ON_WALKABLE.bits() != 0;
        let grip = if on_walkable { self.mover.scale } else { 0.0 };
        let [Some(x), Some(y), Some(z)] = offset.origin.map(|part| unscaled(part, grip)) else {
            return Err("a correction from the server moved the player as no animation can");
        };
        let mut frame = Frame::lasting(f64::from(self.quantum).min(MAX_QUANTUM));
        (frame.root_offset, frame.root_quat) = (Some([x, y, z]), Some(offset.quat));
        Ok(frame)
    }
}

/// The offset is recorded after the client has scaled it. This is one that scales to the same bits.
fn unscaled(scaled: f32, scale: f32) -> Option<f32> {
    let guess = scaled / scale;
    let mut guesses = [scaled, guess, guess.next_up(), guess.next_down()].into_iter();
    guesses.find(|guess| (guess * scale).to_bits() == scaled.to_bits())
}

/// The player's state in a record of a tick or of an update.
pub fn read_state(record: &Record) -> Result<State, Flaw> {
    read(&MOTION, record, *record.words.first().ok_or(DAMAGED)?)
}

fn read<T: DeserializeOwned>(shape: &Shape, record: &Record, address: u32) -> Result<T, Flaw> {
    let value = shape.read(&record.memory, address)?;
    serde_json::from_value(value).map_err(|_| "a record holds a number that is not finite")
}

#[derive(Deserialize)]
struct Motion {
    has_cell: u8,
    transient_state: Hex,
    elasticity: f32,
    friction: f32,
    has_movement_manager: u8,
    #[serde(rename = "m_velocityVector")]
    velocity: [f32; 3],
    #[serde(rename = "m_accelerationVector")]
    acceleration: [f32; 3],
    #[serde(rename = "m_omegaVector")]
    omega: [f32; 3],
    contact_plane: [f32; 4],
    contact_plane_cell_id: Hex,
    sliding_normal: [f32; 3],
}

impl Motion {
    /// Its speeds stay 0: only corrections use them, and those are part of the recorded offset.
    fn of(self, object: Object) -> Mover {
        let mut mover = Mover::new(object);
        mover.transient_state = self.transient_state;
        mover.velocity = self.velocity;
        mover.omega = self.omega;
        mover.acceleration = Some(self.acceleration);
        mover.elasticity = self.elasticity;
        mover.friction = self.friction;
        mover.contact_plane = self.contact_plane;
        mover.contact_plane_cell_id = self.contact_plane_cell_id;
        mover.sliding_normal = self.sliding_normal;
        mover.has_movement_manager = self.has_movement_manager != 0;
        mover
    }
}

#[derive(Deserialize)]
struct RecordedObject {
    id: Hex,
    setup: Option<RecordedSetup>,
    position: Position,
    state: Hex,
    scale: f32,
    weenie: Option<RecordedWeenie>,
}

fn read_object(record: &Record, address: u32, setups: &mut Setups) -> Result<Option<Object>, Flaw> {
    let recorded: RecordedObject = read(&OBJECT, record, address)?;
    let Some(setup) = recorded.setup.map(Setup::from) else {
        return Ok(None);
    };
    let object = Object {
        id: recorded.id,
        setup: setup.id,
        position: recorded.position,
        state: recorded.state,
        scale: recorded.scale,
        weenie: recorded.weenie.map(Weenie::from),
    };
    setups.insert(setup.id, setup);
    Ok(Some(object))
}

#[derive(Deserialize)]
struct RecordedSetup {
    id: Hex,
    parts: Vec<Hex>,
    spheres: Vec<Sphere>,
    cylspheres: Vec<CylSphere>,
    sorting_sphere: Sphere,
    height: f32,
    radius: f32,
    step_up_height: f32,
    step_down_height: f32,
    allow_free_heading: u8,
}

impl From<RecordedSetup> for Setup {
    fn from(recorded: RecordedSetup) -> Self {
        // For a lone gfxobj the client makes up a setup that has no id. It goes by the gfxobj's.
        let id = match (recorded.id, &recorded.parts[..]) {
            (Hex(0), &[gfxobj]) => gfxobj,
            (id, _) => id,
        };
        Setup {
            id,
            parts: Vec::new(),
            spheres: recorded.spheres,
            cylspheres: recorded.cylspheres,
            sorting_sphere: recorded.sorting_sphere,
            height: recorded.height,
            radius: recorded.radius,
            step_up_height: recorded.step_up_height,
            step_down_height: recorded.step_down_height,
            allow_free_heading: recorded.allow_free_heading != 0,
        }
    }
}

#[derive(Deserialize)]
struct RecordedWeenie {
    item_type: Hex,
    flags: Hex,
}

/// The bits that `ACCWeenieObject` answers from.
impl From<RecordedWeenie> for Weenie {
    fn from(recorded: RecordedWeenie) -> Self {
        let flag = |bit: u32| recorded.flags.0 >> bit & 1 != 0;
        Weenie {
            is_player: flag(3),
            is_creature: recorded.item_type.0 >> 4 & 1 != 0,
            is_pk: flag(5),
            is_pk_lite: flag(25),
            is_impenetrable: flag(21),
        }
    }
}
