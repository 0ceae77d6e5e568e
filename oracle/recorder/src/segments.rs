//! Joining ticks into segments: stretches that one scenario can replay.
//!
//! In a scenario only the mover moves, and only by its frames. So a new segment begins wherever the
//! game changed the player between two ticks, or something near it moved.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::State as ObjectState;
use asheron_physics::glam::Vec3;
use asheron_scenario::{Frame, Hex, Mover, Object, State};

use crate::layout::Flaw;
use crate::ticks::Tick;

/// Keeps the cost of ordering a segment's objects small, however long it is.
const MAX_OBJECTS: usize = 512;
/// `set_velocity` ignores a smaller change than 0.0002 m/s, and clamps a speed above 50 m/s.
const MIN_CHANGE: f32 = 0.001;
const MAX_SPEED: f32 = 49.9;

pub struct SegmentFrame {
    /// The log's line where the tick begins.
    pub line: usize,
    pub frame: Frame,
    pub after: State,
}

pub struct Segment {
    pub mover: Mover,
    pub ticks: Vec<SegmentFrame>,
    /// The cells that the player stood in, or whose objects it tested.
    pub cells: BTreeSet<Hex>,
    surroundings: Surroundings,
}

#[derive(Default)]
pub struct Segments {
    pub all: Vec<Segment>,
    /// Whether the next tick comes straight after the last segment's last.
    is_open: bool,
}

impl Segments {
    pub fn cut(&mut self) {
        self.is_open = false;
    }

    pub fn add(&mut self, tick: Tick, after: State) -> Result<(), Flaw> {
        let was_open = std::mem::take(&mut self.is_open);
        let mut frame = tick.frame()?;
        let last = self.all.last_mut().filter(|_| was_open);
        if !last.is_some_and(|segment| segment.admit(&tick, &mut frame)) {
            let surroundings = Surroundings::default().with(&tick);
            self.all.push(Segment {
                mover: tick.mover,
                ticks: Vec::new(),
                cells: BTreeSet::new(),
                surroundings: surroundings
                    .ok_or("two cells list the same objects in different orders")?,
            });
        }
        let segment = self.all.last_mut().expect("there is a segment by now");
        segment.cells.insert(tick.mover.position.objcell_id);
        segment.cells.extend(tick.cells.iter().map(|(id, _)| id));
        let line = tick.line;
        segment.ticks.push(SegmentFrame { line, frame, after });
        self.is_open = true;
        Ok(())
    }
}

impl Segment {
    pub fn objects(&self) -> Vec<Object> {
        let Surroundings { objects, order, .. } = &self.surroundings;
        order.iter().map(|address| objects[address]).collect()
    }

    /// Makes the segment and the frame ready for a tick, if that can follow the segment's last.
    fn admit(&mut self, tick: &Tick, frame: &mut Frame) -> bool {
        let mut expected = self.ticks[self.ticks.len() - 1].after;
        let push = settable(expected.velocity, tick.mover.velocity);
        expected.velocity = push.or(expected.velocity);
        let [ours, theirs] = [self.mover, tick.mover].map(|it| it.leave_ground_velocity);
        let follows = same_bits(&expected, &tick.before)
            && constants(&self.mover) == constants(&tick.mover)
            && ours.zip(theirs).is_none_or(|(a, b)| same_bits(&a, &b));
        if !follows {
            return false;
        }
        if !tick.cells.is_empty() {
            let Some(surroundings) = self.surroundings.with(tick) else {
                return false;
            };
            self.surroundings = surroundings;
        }
        self.mover.leave_ground_velocity = ours.or(theirs);
        frame.set_velocity = push;
        true
    }
}

/// Tells 0.0 from -0.0.
fn same_bits<T: serde::Serialize>(one: &T, other: &T) -> bool {
    serde_json::to_string(one).ok() == serde_json::to_string(other).ok()
}

/// What no frame of a scenario can change.
fn constants(it: &Mover) -> impl PartialEq + use<> {
    let object = (it.id, it.setup, it.state, it.scale, it.weenie);
    (object, it.elasticity, it.friction, it.has_movement_manager)
}

/// The new velocity, if `set_velocity` would take it as it is.
fn settable(old: Option<[f32; 3]>, new: [f32; 3]) -> Option<[f32; 3]> {
    let change = (Vec3::from(old?) - Vec3::from(new)).abs().max_element();
    (change > MIN_CHANGE && Vec3::from(new).length() < MAX_SPEED).then_some(new)
}

/// The objects that a segment's sweeps have tested, by their addresses in the client.
#[derive(Clone, Default)]
struct Surroundings {
    has_swept: bool,
    objects: BTreeMap<u32, Object>,
    /// Pairs of which some cell lists the first just before the second.
    neighbours: BTreeSet<(u32, u32)>,
    /// An order of entry that gives every cell its list.
    order: Vec<u32>,
}

impl Surroundings {
    /// With a tick's objects too, if one unchanging set can stand for both.
    fn with(&self, tick: &Tick) -> Option<Self> {
        // Scenery was there before it was first tested. Anything else may have come or gone.
        let movable = |objects: &BTreeMap<u32, Object>| -> Vec<u32> {
            let can_move = |object: &Object| object.state.0 & ObjectState::STATIC.bits() == 0;
            let entries = objects.iter().filter(|(_, object)| can_move(object));
            entries.map(|(&address, _)| address).collect()
        };
        let is_unchanged = |(at, object)| self.objects.get(at).is_none_or(|it| it == object);
        let fits = movable(&self.objects) == movable(&tick.objects)
            && tick.objects.iter().all(is_unchanged)
            && self.objects.len() <= MAX_OBJECTS;
        if self.has_swept && !fits {
            return None;
        }
        let mut joined = self.clone();
        joined.has_swept |= !tick.cells.is_empty();
        joined.objects.extend(&tick.objects);
        for (_, listed) in &tick.cells {
            let pairs = listed.windows(2).map(|pair| (pair[0], pair[1]));
            joined.neighbours.extend(pairs);
        }
        joined.order = joined.sorted()?;
        Some(joined)
    }

    /// `None` if the cells contradict each other.
    fn sorted(&self) -> Option<Vec<u32>> {
        let mut waits_for: BTreeMap<u32, usize> =
            self.objects.keys().map(|&key| (key, 0)).collect();
        for (_, second) in &self.neighbours {
            *waits_for.get_mut(second)? += 1;
        }
        let first = waits_for.iter().filter(|(_, count)| **count == 0);
        let mut ready: BTreeSet<u32> = first.map(|(&address, _)| address).collect();
        let mut order = Vec::new();
        while let Some(next) = ready.pop_first() {
            order.push(next);
            for (_, second) in self.neighbours.range((next, 0)..=(next, u32::MAX)) {
                let count = waits_for.get_mut(second)?;
                *count -= 1;
                ready.extend((*count == 0).then_some(second));
            }
        }
        (order.len() == self.objects.len()).then_some(order)
    }
}
