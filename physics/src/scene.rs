//! What retail keeps in globals: the loaded cells, the objects and the clocks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, mem};

use crate::cells::{Cell, CellArray, CellContents, CellRef, Landscape};
use crate::math::CellId;
use crate::object::PhysicsObj;
use crate::shapes::Polygon;
use crate::shortcuts::{self, Reach};

/// Names one object of one world. Ids will not do: all of the game's scenery has id 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    slot: u32,
    /// Tells an object from a later one in the same slot.
    generation: u32,
}

/// A place where retail would crash, or loop without a useful bound, and this library stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// One move needs more than 10,000 steps, each as long as the first sphere's radius.
    Steps,
    /// The search for room needs more than 200 rings: the first sphere's radius is under 1 cm.
    PlacementRings,
    /// An object's parts span more than 32 land cells (768 m) on a side.
    ObjectSpan,
    /// One tick plays more than 10,000 frames of animation.
    AnimationFrames,
    /// One command starts or stops modifiers more than 100 times: retail hangs, or overflows its
    /// stack.
    Modifiers,
    /// Applying one modifier has cleared the rest: retail reads a null pointer.
    LostModifier,
    /// Links are to be dropped, and no animation is there: retail reads a null pointer.
    LostAnimation,
    /// A cycle with no animations is cut short: retail counts to 2³².
    EmptyCycle,
}

impl Limit {
    pub(crate) const fn most(self) -> u32 {
        match self {
            Self::Steps => 10_000,
            Self::PlacementRings => 200,
            Self::ObjectSpan => 32,
            Self::AnimationFrames => 10_000,
            Self::Modifiers => 100,
            Self::LostModifier | Self::LostAnimation | Self::EmptyCycle => 0,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = self.most();
        match self {
            Self::Steps => write!(
                f,
                "one move would take over {most} steps: it is too long for the radius of the mover's first sphere"
            ),
            Self::PlacementRings => write!(
                f,
                "the search for room would take over {most} rings: the mover's first sphere is too small"
            ),
            Self::ObjectSpan => {
                write!(f, "an object's parts span over {most} land cells on a side")
            }
            Self::AnimationFrames => write!(
                f,
                "one tick would play over {most} frames of animation: a frame rate or a speed is too high"
            ),
            Self::Modifiers => write!(
                f,
                "one command would start or stop modifiers over {most} times: in the motion table, a command that can be a modifier has no modifier, or has a cycle without bit 0x2"
            ),
            Self::LostModifier => f.write_str(
                "retail would read a null pointer: in the motion table, a command that can be a modifier has a cycle that clears the others",
            ),
            Self::LostAnimation => f.write_str(
                "retail would read a null pointer: the motion table's links and cycle have no animations that exist",
            ),
            Self::EmptyCycle => f.write_str(
                "retail would count off 4294967295 animations: a cycle of the motion table has none",
            ),
        }
    }
}

impl std::error::Error for Limit {}

/// What a sweep, which only reads the scene, has to tell the caller.
#[derive(Debug, Default)]
pub struct Notes {
    pub missing_cells: BTreeSet<CellId>,
    pub exceeded: Option<Limit>,
}

#[derive(Debug, Default)]
struct Slot {
    generation: u32,
    /// Empty too while the object is being moved, so that it never meets itself.
    object: Option<Box<PhysicsObj>>,
    /// Nowhere while the object is out, and then everywhere until it has been measured.
    reach: Reach,
}

impl Slot {
    #[inline(never)]
    fn measure(&mut self) {
        if let Some(object) = &mut self.object {
            self.reach = Reach::measure(object);
        }
    }
}

#[derive(Debug, Default)]
pub struct Objects {
    slots: Vec<Slot>,
    free: Vec<u32>,
    /// The slot that was last filled. It waits to be measured, as its object is likely to move again.
    unmeasured: usize,
    /// The latest object of each id other than 0.
    ids: BTreeMap<u32, Handle>,
    /// The objects that have an id, each after its bucket, in the order of retail's table.
    pub with_ids: Vec<(u8, Handle)>,
}

/// An id's bucket among the 128 of retail's table of objects. [`World::use_time`](crate::World::use_time)
/// takes the buckets in order, and within one the newest object first.
pub const fn update_bucket(id: u32) -> u8 {
    ((id ^ id >> 8) & 0x7F) as u8
}

impl Objects {
    #[inline]
    pub fn get(&self, handle: Handle) -> Option<&PhysicsObj> {
        let slot = self.slots.get(handle.slot as usize)?;
        slot.object
            .as_deref()
            .filter(|_| slot.generation == handle.generation)
    }

    pub fn iter(&self) -> impl Iterator<Item = &PhysicsObj> {
        self.slots.iter().filter_map(|slot| slot.object.as_deref())
    }

    pub fn by_id(&self, id: u32) -> Option<&PhysicsObj> {
        self.get(*self.ids.get(&id)?)
    }

    /// Reserves a slot, for `put_back` to fill.
    pub fn reserve(&mut self, id: u32) -> Handle {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        let handle = Handle {
            slot,
            generation: self.slots[slot as usize].generation,
        };
        if id != 0 {
            self.ids.insert(id, handle);
            let bucket = update_bucket(id);
            let head = self.with_ids.partition_point(|it| it.0 < bucket);
            self.with_ids.insert(head, (bucket, handle));
        }
        handle
    }

    #[inline]
    pub fn take(&mut self, handle: Handle) -> Option<Box<PhysicsObj>> {
        let slot = self.slots.get_mut(handle.slot as usize)?;
        let mut object = slot
            .object
            .take_if(|_| slot.generation == handle.generation)?;
        if let Some(part_array) = &mut object.part_array {
            part_array.reaches.clear();
        }
        slot.reach = Reach::NOWHERE;
        Some(object)
    }

    #[inline]
    pub fn put_back(&mut self, object: Box<PhysicsObj>) {
        let slot = object.handle.slot as usize;
        let filled = &mut self.slots[slot];
        // The slot is empty, and code to drop an object would keep this from being inlined.
        mem::forget(filled.object.replace(object));
        filled.reach = Reach::EVERYWHERE;
        if shortcuts::are_on() && self.unmeasured != slot {
            let waiting = mem::replace(&mut self.unmeasured, slot);
            self.slots[waiting].measure();
        }
    }

    /// Frees the slot of an object that was taken.
    pub fn release(&mut self, object: &PhysicsObj) {
        let handle = object.handle;
        self.slots[handle.slot as usize].generation = handle.generation.wrapping_add(1);
        self.free.push(handle.slot);
        self.with_ids.retain(|listed| listed.1 != handle);
        if self.ids.get(&object.id) == Some(&handle) {
            self.ids.remove(&object.id);
        }
    }
}

#[derive(Debug, Default)]
pub struct Scene {
    pub landscape: Arc<Landscape>,
    /// By `CellRef::index`.
    pub contents: Vec<CellContents>,
    pub objects: Objects,
    pub player: Option<Handle>,
    /// `Timer::cur_time`.
    pub cur_time: f64,
    /// `PhysicsTimer::curr_time`: the end of the tick being run.
    pub physics_time: f64,
    /// Kept between calls, so that registering an object allocates nothing.
    pub scratch_cells: CellArray,
    #[cfg(feature = "quirks")]
    pub keys: crate::quirks::keys::Keys,
    #[cfg(feature = "quirks")]
    pub(crate) withheld: crate::quirks::withheld::Withheld,
    pub notes: Mutex<Notes>,
}

impl Scene {
    pub fn new(landscape: Arc<Landscape>) -> Self {
        let mut scene = Self::default();
        scene.set_landscape(landscape);
        scene
    }

    /// Takes other cells, all empty. The objects' references to the old ones are left to the caller.
    pub fn set_landscape(&mut self, landscape: Arc<Landscape>) {
        self.contents = vec![CellContents::default(); landscape.cells.len()];
        self.landscape = landscape;
    }

    #[inline]
    pub fn cell(&self, cell: CellRef) -> &Cell {
        &self.landscape.cells[cell.index as usize]
    }

    #[inline]
    pub fn polygons(&self) -> &[Polygon] {
        &self.landscape.polygons
    }

    #[inline]
    pub fn contents(&self, cell: CellRef) -> &CellContents {
        &self.contents[cell.index as usize]
    }

    #[inline]
    pub fn contents_mut(&mut self, cell: CellRef) -> &mut CellContents {
        &mut self.contents[cell.index as usize]
    }

    /// The objects that reach into a cell, less the one being moved.
    #[inline]
    pub fn others_in(&self, cell: CellRef) -> impl Iterator<Item = &PhysicsObj> {
        self.reaches_in(cell).filter_map(|(object, _)| object)
    }

    /// The same with their reaches, and a gap for the one being moved.
    #[inline]
    pub fn reaches_in(&self, cell: CellRef) -> impl Iterator<Item = (Option<&PhysicsObj>, &Reach)> {
        let slots = &self.objects.slots[..];
        self.contents(cell).shadow_object_list.iter().map(|handle| {
            let slot = &slots[handle.slot as usize];
            (slot.object.as_deref(), &slot.reach)
        })
    }

    #[inline]
    pub fn notes(&mut self) -> &mut Notes {
        self.notes.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    #[cold]
    fn note(&self, write: impl FnOnce(&mut Notes)) {
        write(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner));
    }

    #[cold]
    pub fn note_missing(&self, id: CellId) {
        if id.has_valid_number() && id.number() != 0xFFFF {
            self.note(|notes| {
                notes.missing_cells.insert(id);
            });
        }
    }

    /// Whether a loop of this many rounds may run. If not, the caller of the library is told.
    #[inline]
    pub fn allows(&self, limit: Limit, rounds: u32) -> bool {
        if rounds > limit.most() {
            self.note(|notes| notes.exceeded = Some(limit));
            return false;
        }
        true
    }
}
