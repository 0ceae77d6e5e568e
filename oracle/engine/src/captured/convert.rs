//! A captured call in retail's terms: states, each measured from its own landblock's corner.

use asheron_formats::openac::{Body, Call, Plane};
use asheron_formats::{CELL_METRES, LANDBLOCK_METRES, is_outdoors};
use asheron_physics::Transient;
use asheron_physics::glam::Vec3;
use asheron_scenario::{Frame, Hex, State, StatePosition, WorldFile};

use crate::space::{across, from_room};

/// The least Z of a normal that can be stood on.
const FLOOR_Z: f32 = 0.664_174_14;

pub struct Converted {
    pub before: State,
    pub input: Frame,
    /// What the build made of it.
    pub theirs: State,
    /// The corner of the starting cell's landblock, in the capture's own frame.
    pub corner: Vec3,
}

impl Converted {
    /// `None` unless the call has both bodies, and the world its cell.
    pub fn new(call: &Call, world: &WorldFile) -> Option<Self> {
        let cell = Hex(call.input.cell_id);
        // The mover is near its cell, and the capture's frame is whole landblocks away.
        let blocks = (call.input.current_pos - middle(cell, world)?) / LANDBLOCK_METRES;
        let own_corner = blocks.round().with_z(0.0) * LANDBLOCK_METRES;
        let corner_of = |other: u32| match other {
            0 => own_corner,
            _ => own_corner + across(cell, Hex(other)),
        };
        let (before, theirs) = states(call, corner_of)?;
        let mut input = Frame::default();
        input.transition_to = Some((call.input.target_pos - own_corner).into());
        Some(Converted {
            before,
            input,
            theirs,
            corner: own_corner,
        })
    }

    /// The frame leaves the velocity alone, and a state with one can be restarted from.
    pub fn whole_result(&self) -> State {
        let mut state = self.theirs;
        state.velocity = self.before.velocity;
        state
    }

    /// Where the feet were, or were to be, in the build or in `physics`.
    pub fn path(&self, ours: &State) -> Vec<Vec3> {
        let home = self.before.position.objcell_id.unwrap_or_default();
        let feet = |state: &State| {
            let cell = state.position.objcell_id.filter(|cell| cell.0 != 0)?;
            Some(Vec3::from(state.position.origin?) + across(home, cell))
        };
        let ends = [&self.before, &self.theirs, ours].map(feet);
        let target = self.input.transition_to.map(Vec3::from);
        ends.into_iter().flatten().chain(target).collect()
    }
}

fn middle(cell: Hex, world: &WorldFile) -> Option<Vec3> {
    if is_outdoors(cell) {
        let index = (cell.0 & 0xFFFF).checked_sub(1)?;
        let (x, y) = ((index / 8) as f32, (index % 8) as f32);
        return Some(Vec3::new(x + 0.5, y + 0.5, 0.0) * CELL_METRES);
    }
    let room = world.cells.iter().find(|room| room.id == cell)?;
    let vertex = room.vertices.first().copied().unwrap_or_default();
    Some(from_room(room, vertex))
}

/// The mover before and after a call, given the corner of each cell's landblock.
pub fn states(call: &Call, corner_of: impl Fn(u32) -> Vec3) -> Option<(State, State)> {
    let (old, new) = call.body_before.zip(call.body_after)?;
    let position = |cell: u32, point: Vec3| StatePosition {
        objcell_id: Some(Hex(cell)),
        origin: Some((point - corner_of(cell)).into()),
        quat: None,
    };
    let local = |body: &Body, Plane { normal, d }: Plane| -> [f32; 4] {
        let corner = corner_of(body.contact_plane_cell_id);
        let d = match normal.as_dvec3().dot(corner.as_dvec3()) {
            0.0 => d,
            shift => (f64::from(d) + shift) as f32,
        };
        normal.extend(d).into()
    };

    let mut flags = old.flags();
    let is_in_contact = flags.contains(Transient::CONTACT);
    let mut plane = old.contact_plane().filter(|_| is_in_contact);
    if plane.is_none() {
        flags.remove(Transient::CONTACT | Transient::ON_WALKABLE);
    }
    let is_in_water = plane.is_some() && old.contact_plane_is_water;
    flags.set(Transient::WATER_CONTACT, is_in_water);
    let mut before = State::at(position(call.input.cell_id, call.input.current_pos));
    before.velocity = Some(old.velocity.into());
    before.transient_state = Some(Hex(flags.bits()));
    before.contact_plane = Some(plane.map_or([0.0; 4], |plane| local(&old, plane)));
    before.contact_plane_cell_id = Some(Hex(old.contact_plane_cell_id));
    before.sliding_normal = Some(old.sliding_normal().unwrap_or_default().into());

    // The resolver leaves CONTACT and ON_WALKABLE to its caller, and a failed call changes nothing.
    let has_failed = call.got_nowhere() && call.hit().is_none() && old == new;
    let is_walkable = |plane: &Plane| plane.normal.z >= FLOOR_Z;
    if !has_failed {
        plane = (new.contact_plane()).filter(|it| call.result.is_on_ground || !is_walkable(it));
        let stands = plane.as_ref().is_some_and(is_walkable);
        flags.set(Transient::CONTACT, plane.is_some());
        flags.set(Transient::ON_WALKABLE, stands);
        flags.set(Transient::SLIDING, new.sliding_normal().is_some());
    }
    let mut after = State::at(position(call.result.cell_id, call.result.position));
    after.transient_state = Some(Hex(flags.bits()));
    after.contact_plane = plane.map(|plane| local(&new, plane));
    after.sliding_normal = new.sliding_normal().map(Vec3::into);
    Some((before, after))
}
