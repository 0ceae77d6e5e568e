//! What quirks do, where that is more than a few words at their sites.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Quirk;
use crate::cells::{CellInfo, CellRef, ObjCell};
use crate::math::landdefs::CELL_LENGTH;
use crate::math::{BBox, CellId, F32, Frame, Plane, Quat, Store, Vec3, real};
use crate::motion::{
    AnimData, AnimSequenceNode, AnimationFile, Command, JumpError, MotionInterp, MotionTable,
    MovementFlags, MovementManager, MovementParameters, Sequence,
};
use crate::object::{PhysicsObj, PhysicsPart, State, Transient};
use crate::scene::Scene;
use crate::shapes::{Bsp, CylSphere, Polygon, Sphere};
use crate::transition::{CollisionInfo, SpherePath, Transition, TransitionState};

pub fn is_on_walkable(object: &PhysicsObj) -> bool {
    object.body.transient_state.contains(Transient::ON_WALKABLE)
}

/// Says whether the mover lands.
pub fn clamp_landing(object: &mut PhysicsObj, is_walkable: bool) -> bool {
    if !is_walkable || is_on_walkable(object) {
        return is_walkable;
    }
    if object.body.velocity.z > 0.0 {
        return false;
    }
    object.body.velocity.z = F32::ZERO;
    true
}

/// The index of a reference into a list.
fn place_of<T>(list: &[T], item: &T) -> Option<usize> {
    list.iter().position(|listed| std::ptr::eq(listed, item))
}

pub fn is_evicted_part(scene: &Scene, part: &PhysicsPart) -> bool {
    part.place
        .is_some_and(|(object, index)| scene.keys.parts.has_evicted(object, index))
}

pub fn is_evicted_shape<T>(object: &PhysicsObj, scene: &Scene, shapes: &[T], shape: &T) -> bool {
    place_of(shapes, shape).is_some_and(|index| scene.keys.shapes.has_evicted(object.handle, index))
}

pub fn test_as_cylinder(
    object: &PhysicsObj,
    sphere: &Sphere,
    scene: &Scene,
    transition: &mut Transition,
) -> TransitionState {
    let Sphere { center, radius } = *sphere;
    let cylinder = CylSphere {
        low_pt: Vec3 {
            z: (center.z - radius).store(),
            ..center
        },
        height: (radius + radius).store(),
        radius,
    };
    cylinder.intersects_sphere_at(scene, &object.position, object.scale, transition)
}

pub fn slide_on_face(path: &SpherePath, collisions: &mut CollisionInfo, face: &Polygon) {
    collisions.set_sliding_normal(path.localspace_pos.localtoglobalvec(face.plane.normal));
}

pub fn set_one_stationary_bit(object: &mut PhysicsObj, frames_stationary_fall: u32) {
    let bits = [
        Transient::STATIONARY_FALL,
        Transient::STATIONARY_STOP,
        Transient::STATIONARY_STUCK,
    ];
    for (count, bit) in (1..).zip(bits) {
        object
            .body
            .transient_state
            .set(bit, frames_stationary_fall == count);
    }
}

pub fn cap_walking_acceleration(object: &mut PhysicsObj, quantum: F32, candidate: &mut Frame) {
    const MOST: f64 = 8.0;
    if !is_on_walkable(object) {
        object.walking_velocity = [0.0; 2];
        return;
    }
    let (old, dt) = (object.position.frame.origin, quantum.wide());
    let wanted = [
        (candidate.origin.x - old.x) / dt,
        (candidate.origin.y - old.y) / dt,
    ];
    let [x, y] = object.walking_velocity;
    let (dx, dy) = (wanted[0] - x, wanted[1] - y);
    let change = (dx * dx + dy * dy).sqrt();
    if change <= MOST * dt {
        object.walking_velocity = wanted;
        return;
    }
    let share = MOST * dt / change;
    object.walking_velocity = [x + dx * share, y + dy * share];
    candidate.origin.x = (old.x + object.walking_velocity[0] * dt).store();
    candidate.origin.y = (old.y + object.walking_velocity[1] * dt).store();
}

pub fn cliff_slide_then_restore(
    transition: &mut Transition,
    cliff: Plane,
    ts: &mut TransitionState,
) -> bool {
    *ts = transition.cliff_slide(cliff);
    transition.sphere_path.walkable = None;
    transition.sphere_path.restore_check_pos();
    transition.collision_info.drop_contact_plane();
    false
}

pub fn precipice_slide_then_restore(
    scene: &Scene,
    path: &mut SpherePath,
    info: &mut CollisionInfo,
    ts: &mut TransitionState,
) -> bool {
    *ts = path.precipice_slide(scene.polygons(), info);
    path.restore_check_pos();
    info.drop_contact_plane();
    *ts == TransitionState::Collided
}

pub fn test_objects_backwards(
    scene: &Scene,
    cell: CellRef,
    transition: &mut Transition,
) -> TransitionState {
    let handles = scene.contents(cell).shadow_object_list.iter().rev();
    let objects = handles.filter_map(|&handle| scene.objects.get(handle));
    let mut states = objects.map(|object| object.find_obj_collisions(scene, transition));
    states
        .find(|&ts| ts != TransitionState::Ok)
        .unwrap_or(TransitionState::Ok)
}

pub fn supports_half_of(polygon: &Polygon, path: &SpherePath) -> bool {
    let Sphere { center, radius } = path.walkable_check_pos;
    let radius = (radius * 0.5).store();
    polygon.check_walkable(&Sphere { center, radius }, path.walkable_up)
}

/// A turn about Z, then one about X, then one about Y: yaw, pitch and roll where Y is up.
pub fn from_angles(about_y: f64, about_x: f64, about_z: f64) -> Quat {
    let half = |angle: f64| (real::sin(angle * 0.5), real::cos(angle * 0.5));
    let ((sx, cx), (sy, cy), (sz, cz)) = (half(about_x), half(about_y), half(about_z));
    Quat::stored(
        cy * cx * cz + sy * sx * sz,
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
    )
}

pub fn turn_by_angles(frame: &mut Frame, angles: Vec3) {
    if angles == Vec3::ZERO {
        return;
    }
    let a = frame.quat;
    let b = from_angles(angles.x.wide(), angles.y.wide(), angles.z.wide());
    frame.set_rotate(Quat::stored(
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
        a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
    ));
}

pub fn point_sled(object: &PhysicsObj, frame: &mut Frame) {
    let (state, mut direction) = (object.body.state, object.body.velocity);
    if state & (State::SLEDDING | State::ALIGNPATH) == State::SLEDDING && direction != Vec3::ZERO {
        direction.normalize();
        frame.set_vector_heading(direction);
    }
}

/// The lowest and highest x and y of some land cells.
type CellBlock = (i32, i32, i32, i32);

/// Of a block that is counted from the corner of one cell's landblock, the part in another's.
pub fn clip_to_landblock(block: CellBlock, counted_from: CellId, kept: CellId) -> CellBlock {
    let (from, to) = (counted_from.block(), kept.block());
    let corner = |from: u8, to: u8| 8 * (i32::from(to) - i32::from(from));
    let (x, y) = (corner(from.0, to.0), corner(from.1, to.1));
    let (min_x, min_y, max_x, max_y) = block;
    (
        min_x.max(x),
        min_y.max(y),
        max_x.min(x + 7),
        max_y.min(y + 7),
    )
}

/// Unless the mover has been found in a room, drops the cells that its own room does not see.
pub fn keep_visible_cells(scene: &Scene, transition: &mut Transition, found: Option<CellRef>) {
    let own = transition.sphere_path.check_pos.objcell_id;
    let room = ObjCell::get_visible(scene, own).and_then(|cell| scene.cell(cell).as_env());
    if let Some(room) = room
        && !found.is_some_and(|cell| cell.id.is_indoors())
    {
        for listed in &mut transition.cell_array.cells {
            let is_seen = listed.cell_id == own || room.stab_list.contains(&listed.cell_id);
            if listed.cell.is_some() && !is_seen {
                *listed = CellInfo::default();
            }
        }
    }
}

/// ACE's list is a dictionary, which reuses the places of dropped cells, the last first.
pub fn fill_last_gap(cells: &mut [CellInfo], new: CellInfo) -> bool {
    let gap = cells.iter_mut().rfind(|it| **it == CellInfo::default());
    gap.map(|gap| *gap = new).is_some()
}

pub fn has_left_its_place(path: &SpherePath) -> bool {
    let (check, curr) = (&path.check_pos, &path.curr_pos);
    check.objcell_id != curr.objcell_id || check.frame.origin.differs_from(curr.frame.origin)
}

pub fn corner_by_remainder(cell: CellId, point: Vec3) -> (i32, i32) {
    let is_upper = |metres: F32| i32::from(metres.wide() % CELL_LENGTH >= CELL_LENGTH / 2.0);
    let (x, y) = cell.within_block();
    (x + is_upper(point.x), y + is_upper(point.y))
}

pub fn stop_at_head(
    root: &Bsp,
    path: &SpherePath,
    collisions: &mut CollisionInfo,
    movement: &Vec3,
) -> TransitionState {
    let mut hit_poly = None;
    if path.num_sphere > 1 {
        root.sphere_intersects_poly(&path.localspace_sphere[1], movement, &mut hit_poly);
    }
    let Some(poly) = hit_poly else {
        return TransitionState::Ok;
    };
    collisions.set_collision_normal(path.localspace_pos.localtoglobalvec(poly.plane.normal));
    TransitionState::Collided
}

pub fn unordered_box(from_box: &BBox, place: impl Fn(Vec3) -> Vec3) -> BBox {
    BBox {
        min: place(from_box.min),
        max: place(from_box.max),
    }
}

pub fn drop_parameters(params: &mut MovementParameters) {
    (params.bitfield).remove(MovementFlags::AUTONOMOUS | MovementFlags::NO_JUMP_DURING_LINK);
    (params.context_id, params.action_stamp) = (0, 0);
}

pub fn swap_falling_and_fallen(command: Command) -> Command {
    const FALLEN: Command = Command(0x4000_0008);
    match command {
        FALLEN => Command::FALLING,
        Command::FALLING => FALLEN,
        other => other,
    }
}

pub fn allow_lying(interp: &MotionInterp, retail: Result<(), JumpError>) -> Result<(), JumpError> {
    match interp.interpreted_state.forward_command {
        _ if retail == Err(JumpError::Overloaded) => retail,
        Command::FALLING | Command::CROUCH | Command::SITTING => Err(JumpError::WrongPosture),
        _ => Ok(()),
    }
}

pub fn has_a_creature(interp: &MotionInterp) -> bool {
    (interp.weenie_obj.as_ref()).is_some_and(|weenie| weenie.is_creature())
}

pub fn play_keys(interp: &mut MotionInterp, object: &mut PhysicsObj) {
    interp.apply_raw_movement(object, false, Quirk::AceExhaustionBarsJump.is_on());
}

pub fn rate_or_last(interp: &MotionInterp) -> F32 {
    let rate = interp.weenie_obj.as_ref().and_then(|it| it.run_rate());
    rate.map_or(interp.my_run_rate, F32)
}

pub fn make_manager_asleep(object: &mut PhysicsObj, cur_time: f64) {
    if object.movement_manager.is_none() {
        object.movement_manager = Some(MovementManager::create());
        MovementManager::enter_default_state(object, cur_time);
        if object.body.state.contains(State::STATIC) {
            object.body.transient_state.insert(Transient::ACTIVE);
        }
    }
}

pub fn with_any_animation(mut data: AnimData) -> AnimData {
    if data.anim.is_none() {
        data.anim_id = 0;
        data.anim = Some(Arc::new(AnimationFile {
            num_frames: 0,
            pos_frames: Vec::new(),
            part_frames: Vec::new(),
        }));
    }
    data
}

pub fn fit_high_frame(node: &mut AnimSequenceNode, last: i32) {
    if !(0..=last).contains(&node.high_frame) {
        node.high_frame = last;
    }
}

pub fn empty_table() -> Arc<MotionTable> {
    Arc::new(MotionTable {
        id: 0,
        default_style: Command::NONE,
        style_defaults: BTreeMap::new(),
        cycles: BTreeMap::new(),
        modifiers: BTreeMap::new(),
        links: BTreeMap::new(),
    })
}

fn squared_length(Quat { w, x, y, z }: Quat) -> f64 {
    w * w + x * x + y * y + z * z
}

/// ACE turns a vector by multiplying quaternions, which also scales it unless they are of unit length.
pub fn rewind_by_own_rotation(from: &Frame, by: &Frame) -> Vec3 {
    let excess = by.origin * (1.0 - squared_length(by.quat));
    (by.global_zxy(-by.origin) + excess + from.origin).store()
}

pub fn spin_by_length(sequence: &Sequence, pos_frame: Option<&Frame>, is_undone: bool) -> Sequence {
    let squared = pos_frame.map_or(1.0, |it| squared_length(it.quat));
    let mut scaled = *sequence;
    if squared != 0.0 {
        scaled.omega = (scaled.omega * if is_undone { 1.0 / squared } else { squared }).store();
    }
    scaled
}
