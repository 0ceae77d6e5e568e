//! Telling a build that is wrong from one that met something which our world lacks.
//!
//! The world is tested with short sweeps of the mover itself, so every kind of geometry answers.

use asheron_formats::openac::{Body, Call, Plane};
use asheron_physics::glam::Vec3;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_physics::{CellId, Position, Resolution, Transient};
use asheron_results::{ObjectKey, Patch};
use asheron_scenario::{Hex, State, StatePosition};
use itertools::Itertools;

use crate::captured::{Converted, Floor, Staged};
use crate::replay::Observed;
use crate::space::across;

/// A floor is sought from this far above the feet to this far below, in metres.
const FLOOR_SEARCH: (f32, f32) = (0.05, 0.4);
/// How far apart two planes may be at the mover, and still be one floor.
const SAME_FLOOR: f32 = 0.03;
/// What stopped a step is no further off than the step was long, and this much for a leaning wall.
const WALL_SLACK: f32 = 0.02;
/// The cosine of the widest angle between the normals of one obstacle.
const SAME_WALL: f32 = 0.7;
/// The same with their Z, so that a slope does not pass for a wall at its top.
const SAME_LEAN: f32 = 0.5;
/// The sine of the least angle at which a move goes into a wall.
const GRAZING: f32 = 0.02;
/// A normal with less Z than this belongs to something that a level sweep runs into.
const UPRIGHT: f32 = 0.95;
/// Every set of this many of the nearest objects is left out, up to three at a time.
const NEAREST: usize = 6;

/// Whether the record shows a hit or a floor that no known geometry, lost object or quirk explains.
pub(super) fn meets_something_unseen(
    staged: &mut Staged,
    call: &Call,
    record: &Converted,
    allowed: &Patch,
) -> bool {
    let mut sweeper = Sweeper {
        staged,
        call,
        record,
        allowed,
    };
    let Converted { before, theirs, .. } = record;
    let knows_start = sweeper.knows_ground(before, call.body_before, call.input.current_pos);
    // A quirk acts during the move, and so cannot account for what held the mover up before it.
    let is_explained = knows_start
        && ((sweeper.knows_ground(theirs, call.body_after, call.result.position)
            && sweeper.knows_hit())
            || sweeper.a_quirk_explains());
    !(is_explained || sweeper.a_lost_object_explains())
}

/// The floors that the record stands on and has the corners of, and that the world lacks.
pub(super) fn lacking_floors(
    staged: &mut Staged,
    call: &Call,
    record: &Converted,
    allowed: &Patch,
) -> Vec<Floor> {
    let mut sweeper = Sweeper {
        staged,
        call,
        record,
        allowed,
    };
    let ends = [
        (&record.before, call.body_before, call.input.current_pos),
        (&record.theirs, call.body_after, call.result.position),
    ];
    let lacking = |(state, body, feet): (&State, Option<Body>, Vec3)| {
        let (home, world) = (Hex(call.input.cell_id), &sweeper.staged.case.world.file);
        let floor = Floor::under(&body?, home, record.corner, world)?;
        // No sweep finds one that is not underfoot, though the world may have it.
        let holds_it_up = is_underfoot(call, body?.contact_plane()?, feet);
        (holds_it_up && !sweeper.knows_ground(state, body, feet)).then_some(floor)
    };
    ends.into_iter().filter_map(lacking).collect()
}

/// A floor above the centre of the foot is one that it tried to climb, and holds nothing up.
fn is_underfoot(call: &Call, floor: Plane, feet: Vec3) -> bool {
    floor.normal.dot(feet) + floor.d + call.input.sphere_radius * floor.normal.z > 0.0
}

struct Sweeper<'a> {
    staged: &'a mut Staged,
    call: &'a Call,
    record: &'a Converted,
    allowed: &'a Patch,
}

fn position(given: &StatePosition) -> Position {
    let cell = CellId(given.objcell_id.unwrap_or_default().0);
    Position::new(cell, given.origin.unwrap_or_default().into())
}

impl Sweeper<'_> {
    /// A sweep of a mover that touches nothing, between two offsets from a position.
    fn sweep(&mut self, at: &StatePosition, from: Vec3, to: Vec3) -> Option<Resolution> {
        let at = position(at);
        let moved = |offset| Position::new(at.cell, at.origin + offset);
        self.staged.replay.with_stage(|stage| {
            let mut mover = stage.mover();
            let mut state = mover.get().state();
            state.transient_state = Transient::ACTIVE;
            mover.set_state(&state);
            mover.resolve_move(moved(from), moved(to)).ok()?
        })
    }

    fn knows_ground(&mut self, state: &State, body: Option<Body>, feet: Vec3) -> bool {
        let floor = body.and_then(|body| body.contact_plane());
        let floor = floor.filter(|_| state.has(Transient::CONTACT));
        floor.is_none_or(|floor| self.knows_floor(&state.position, floor, feet))
    }

    /// `floor` and `feet` are in the capture's frame.
    fn knows_floor(&mut self, at: &StatePosition, floor: Plane, feet: Vec3) -> bool {
        let (above, below) = FLOOR_SEARCH;
        let found = self.sweep(at, floor.normal * above, floor.normal * -below);
        let Some((plane, found)) = found.and_then(|found| Some((found.contact_plane?, found)))
        else {
            return false;
        };
        let start = position(at);
        let across = across(Hex(found.contact_plane_cell.0), Hex(start.cell.0));
        let our_height = plane.normal.dot(start.origin + across) + plane.d;
        let their_height = floor.normal.dot(feet) + floor.d;
        let is_the_same = is_underfoot(self.call, floor, feet)
            && plane.normal.dot(floor.normal) > 0.999
            && (our_height - their_height).abs() < SAME_FLOOR;
        // A build that stands on a known floor, and has its plane wrong, is to blame.
        is_the_same || start.offset_to(&found.position).length() < SAME_FLOOR
    }

    fn knows_hit(&mut self) -> bool {
        let Some(normal) = self.call.hit() else {
            return true;
        };
        let record = self.record;
        self.staged.replay.set_state(&record.before);
        let from = position(&record.before.position);
        let to = Position::new(from.cell, self.call.input.target_pos - record.corner);
        let ours =
            (self.staged.replay).with_stage(|stage| stage.mover().resolve_move(from, to).ok()?);
        // Straight up is what a blocked step reports when it has no normal.
        let walks = |state: &State| state.has(Transient::ON_WALKABLE);
        let has_not_landed = walks(&record.theirs) || self.call.got_nowhere();
        if normal == Vec3::Z && walks(&record.before) && has_not_landed {
            return ours.is_some_and(|ours| ours.collision_normal.is_some());
        }
        // The floor must not pass for a wall that leans, so a wall is known by its level part alone.
        let is_upright = normal.z.abs() < UPRIGHT;
        let facing = |normal: Vec3| match is_upright {
            true => normal.with_z(0.0).normalize_or_zero(),
            false => normal,
        };
        let (whole, normal) = (normal, facing(normal));
        let step = from.origin.distance(to.origin);
        let reach = step.min(self.call.input.sphere_radius) + WALL_SLACK;
        let is_alike = |found: Option<Resolution>| {
            let hit = found.and_then(|found| found.collision_normal);
            hit.is_some_and(|hit| facing(hit).dot(normal) > SAME_WALL && hit.dot(whole) > SAME_LEAN)
        };
        let ends = [&record.theirs.position, &record.before.position];
        let is_found = |at| is_alike(self.sweep(at, Vec3::ZERO, normal * -reach));
        // A wall that the move runs along cannot be what stopped it.
        let goes_into_it = (to.origin - from.origin).normalize_or_zero().dot(whole) < -GRAZING;
        is_alike(ours) || (goes_into_it && ends.into_iter().any(is_found))
    }

    /// Whether `physics` goes the build's way with `more` besides what is allowed.
    fn recurs(&mut self, more: &Patch) -> bool {
        let Staged { case, replay, .. } = &mut *self.staged;
        replay.set_patch(case, &self.allowed.and(more));
        replay.set_state(&self.record.before);
        let mismatch = replay.attempt(&self.record.input, Observed::of(&self.record.theirs.into()));
        replay.set_patch(case, self.allowed);
        mismatch.is_ok_and(|it| it.fields.iter().all(|it| it.difference.within_tolerance))
    }

    fn a_quirk_explains(&mut self) -> bool {
        (Quirk::ALL.iter()).any(|&quirk| self.recurs(&Quirks::from(quirk).into()))
    }

    fn a_lost_object_explains(&mut self) -> bool {
        let nearby = self.nearby_objects();
        let mut sets = (1_u32..1 << nearby.len()).filter(|set| set.count_ones() <= 3);
        sets.any(|set| {
            let members = (0..nearby.len()).filter(|index| set >> index & 1 != 0);
            self.recurs(&Patch::without(members.map(|index| nearby[index])))
        })
    }

    fn nearby_objects(&mut self) -> Vec<ObjectKey> {
        let ends = [&self.record.before, &self.record.theirs].map(|it| position(&it.position));
        let mut nearby = Vec::new();
        self.staged.replay.with_stage(|stage| {
            let handles = ends.map(|end| stage.world().objects_in(end.cell).to_vec());
            for handle in handles.concat() {
                let place = stage.world().object(handle).map(|object| object.position());
                let distance = place.map(|place| ends[0].offset_to(&place).length());
                nearby.extend(distance.zip(stage.object_index(handle)));
            }
        });
        nearby.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = nearby.into_iter().dedup().take(NEAREST);
        let key = |(_, index)| ObjectKey::of(&self.staged.case, index);
        nearest.filter_map(key).collect()
    }
}
