//! A mover that is well inside one land cell.

use glam::Vec3A;

use super::{packed, packed_sphere};
use crate::cells::{Cell, CellArray, CellInfo, CellRef, LandCell};
use crate::math::Vec3;
use crate::math::landdefs::CELL_LENGTH;
use crate::object::{PhysicsObj, State};
use crate::scene::Scene;
use crate::shapes::{Polygon, Sphere};
use crate::transition::{SpherePath, Transition, TransitionState};

/// Nearer than this to a border or to the diagonal, retail's own arithmetic decides.
const MARGIN: f32 = 0.01;

/// From the middle of the cell to a point, if a disc about the point is well inside.
#[inline(always)]
fn from_middle(cell: &LandCell, point: Vec3, radius: f32) -> Option<(f32, f32)> {
    let middle = cell.base.pos.frame.origin;
    let (east, north) = (point.x.0 - middle.x.0, point.y.0 - middle.y.0);
    let room = CELL_LENGTH as f32 / 2.0 - MARGIN - radius.abs();
    (east.abs() < room && north.abs() < room).then_some((east, north))
}

/// The answer of `find_terrain_poly`, for a point that is well inside one triangle.
#[inline(always)]
pub fn triangle_under(cell: &LandCell, point: Vec3) -> Option<Option<&Polygon>> {
    let (east, north) = from_middle(cell, point, 0.0)?;
    // The first triangle has the southern side, and one of the northern corners.
    let [first, second] = &cell.polygons;
    let has_north_east = first.vertices.get(2)?.x > cell.base.pos.frame.origin.x;
    let past_diagonal = if has_north_east {
        north - east
    } else {
        north + east
    };
    let triangle = if past_diagonal < 0.0 { first } else { second };
    (past_diagonal.abs() > MARGIN).then_some(Some(triangle))
}

/// Lists the cell of a mover that is well inside a land cell with no building, and gives it.
#[inline(always)]
fn list_only_cell(scene: &Scene, path: &SpherePath, cell_array: &mut CellArray) -> Option<CellRef> {
    let own = path.check_cell?;
    let Cell::Land(cell) = scene.cell(own) else {
        return None;
    };
    let is_inside = |sphere: Sphere| from_middle(cell, sphere.center, sphere.radius.0).is_some();
    let is_alone = own.id == path.check_pos.objcell_id
        && cell.building.is_none()
        && is_inside(path.global_sphere[0])
        && path.global_head().is_none_or(is_inside);
    is_alone.then(|| {
        cell_array.cells.clear();
        cell_array.cells.push(CellInfo {
            cell_id: own.id,
            cell: Some(own),
        });
        cell_array.added_outside = true;
        own
    })
}

/// Does all of `find_cell_list` for such a mover.
#[inline(always)]
pub fn find_only_cell(
    scene: &Scene,
    cell_array: &mut CellArray,
    check_cell: Option<&mut Option<CellRef>>,
    path: &SpherePath,
) -> Option<()> {
    let own = list_only_cell(scene, path, cell_array)?;
    if let Some(check_cell) = check_cell {
        *check_cell = Some(own);
    }
    Some(())
}

/// Does all of `check_other_cells` for such a mover, if its own cell is the one just tested.
#[inline(always)]
pub fn stay_in_only_cell(
    transition: &mut Transition,
    scene: &Scene,
    tested: Option<CellRef>,
) -> Option<TransitionState> {
    let path = &mut transition.sphere_path;
    if path.check_cell != tested {
        return None;
    }
    let own = list_only_cell(scene, path, &mut transition.cell_array)?;
    (path.cell_array_valid, path.hits_interior_cell) = (true, false);
    if may_hold_zero(path) {
        path.adjust_check_pos(own.id);
    }
    Some(TransitionState::Ok)
}

/// Within one cell `adjust_check_pos` adds zero, which changes only a negative zero.
#[inline(always)]
pub(super) fn may_hold_zero(path: &SpherePath) -> bool {
    let foot = packed_sphere(path.global_sphere[0]);
    let top = packed_sphere(path.global_sphere[usize::from(path.num_sphere > 1)]);
    let product = Vec3A::from_vec4(foot * top)
        * (packed(path.global_low_point) * packed(path.check_pos.frame.origin));
    !product.abs().cmpgt(Vec3A::ZERO).all()
}

/// Does all of `move_shadows` for an object that reaches one cell, the same as before. Leaving a
/// list and joining it again is changing places with the last.
#[inline(always)]
pub fn stay_listed(object: &PhysicsObj, scene: &mut Scene, cell_array: &CellArray) -> Option<()> {
    let ([shadow], [reached]) = (&object.shadow_objects[..], &cell_array.cells[..]) else {
        return None;
    };
    let cell = shadow.cell?;
    if reached.cell != Some(cell) || object.body.state.contains(State::PARTICLE_EMITTER) {
        return None;
    }
    let (last, earlier) = scene
        .contents_mut(cell)
        .shadow_object_list
        .split_last_mut()?;
    if *last != object.handle {
        std::mem::swap(earlier.iter_mut().rfind(|it| **it == object.handle)?, last);
    }
    Some(())
}
