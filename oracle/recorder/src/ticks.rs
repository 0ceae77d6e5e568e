//! One of the player's ticks, put together from its records.

use std::collections::BTreeMap;

use asheron_physics::{State as ObjectState, Transient};
use asheron_scenario::{Frame, Hex, Mover, Object, Pose, Setup, State};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::layout::{Flaw, Layout};
use crate::log::{DAMAGED, Record, Tag};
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
        let before = read_state(record)?;
        let mut mover: Map<String, Value> = read(&MOTION, record, player)?;
        let is_active = |flags: Hex| flags.0 & Transient::ACTIVE.bits() != 0;
        if mover["has_cell"] == 0 || !before.transient_state.is_some_and(is_active) {
            return Ok(None);
        }
        // Its speeds stay 0: only corrections use them, and those are part of the recorded offset.
        mover.retain(|key, _| !["m_position", "has_cell", "cached_velocity"].contains(&&**key));
        mover.extend(read_object(record, player, setups)?.ok_or("the player has no setup")?);
        Ok(Some(Tick {
            line: record.line,
            mover: typed(mover.into())?,
            before,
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
                    self.objects.insert(address, typed(object.into())?);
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

fn read<T: DeserializeOwned>(layout: &Layout, record: &Record, address: u32) -> Result<T, Flaw> {
    typed(layout.read(&record.memory, address)?)
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T, Flaw> {
    serde_json::from_value(value).map_err(|_| "a record holds a number that is not finite")
}

/// The fields of an object, whose setup goes into `setups`. `None` if it has no setup.
fn read_object(
    record: &Record,
    address: u32,
    setups: &mut Setups,
) -> Result<Option<Map<String, Value>>, Flaw> {
    let mut object: Map<String, Value> = read(&OBJECT, record, address)?;
    let mut setup = object["setup"].take();
    if setup.is_null() {
        return Ok(None);
    }
    let parts: Vec<Hex> = typed(std::mem::replace(&mut setup["parts"], json!([])))?;
    let mut setup: Setup = typed(setup)?;
    // For a lone gfxobj the client makes up a setup that has no id. It goes by the gfxobj's.
    if let (Hex(0), &[gfxobj]) = (setup.id, &parts[..]) {
        setup.id = gfxobj;
    }
    object["setup"] = json!(setup.id);
    setups.insert(setup.id, setup);
    Ok(Some(object))
}
