//! `CLandCell`: which land cells spheres or parts reach.

use super::{CellArray, LandCell};
use crate::annotation::{quirk, retail};
use crate::math::landdefs::{self, CELL_LENGTH};
use crate::math::real::floor_to_int;
use crate::math::{BBox, F32, Position, Store, Vec3, Wide};
use crate::object::PhysicsPart;
use crate::scene::{Limit, Scene};
use crate::shapes::Sphere;

/// Lists the land cell at map coordinates, loaded or not.
#[retail(
    CLandCell::add_outside_cell,
    0x0053_2EC0,
    0x0053_3C00,
    vectors,
    bookkeeping
)]
#[inline]
fn add_outside_cell(scene: &Scene, cell_array: &mut CellArray, x: i32, y: i32) {
    if landdefs::is_on_map(x, y) {
        let id = landdefs::lcoord_to_gid(x, y);
        if !cell_array.lists(id) {
            cell_array.add_cell(id, LandCell::get(scene, id));
        }
    }
}

/// Lists a rectangle of land cells, column by column.
#[retail(
    CLandCell::add_cell_block,
    0x0053_31D0,
    0x0053_3F10,
    vectors,
    bookkeeping
)]
fn add_cell_block(
    scene: &Scene,
    min_x: i32,
    min_y: i32,
    max_x: i32,
    max_y: i32,
    cell_array: &mut CellArray,
) {
    if !scene.allows(
        Limit::ObjectSpan,
        max_x.abs_diff(min_x).max(max_y.abs_diff(min_y)),
    ) {
        return;
    }
    for x in min_x..=max_x {
        for y in min_y..=max_y {
            add_outside_cell(scene, cell_array, x, y);
        }
    }
}

/// Lists the neighbours of a cell whose borders a point in it is near.
#[retail(
    CLandCell::check_add_cell_boundary,
    0x0053_3260,
    0x0053_3FA0,
    vectors,
    bookkeeping
)]
#[inline]
fn check_add_cell_boundary(
    scene: &Scene,
    cell_array: &mut CellArray,
    pt: Vec3,
    x: i32,
    y: i32,
    incell_max: F32,
    incell_min: F32,
) {
    let mut add_column = |x: i32, with_middle: bool| {
        if with_middle {
            add_outside_cell(scene, cell_array, x, y);
        }
        if pt.y > incell_max {
            add_outside_cell(scene, cell_array, x, y + 1);
        }
        if pt.y < incell_min {
            add_outside_cell(scene, cell_array, x, y - 1);
        }
    };
    if pt.x > incell_max {
        add_column(x + 1, true);
    }
    if pt.x < incell_min {
        add_column(x - 1, true);
    }
    add_column(x, false);
}

/// Lists the land cells that spheres reach, or with none the cell under `p`. Once for each list.
#[retail(
    CLandCell::add_all_outside_cells,
    0x0053_3630,
    0x0053_4370,
    vectors,
    bookkeeping
)]
#[inline]
pub fn add_all_outside_cells(
    scene: &Scene,
    p: &Position,
    sphere: &[Sphere],
    cell_array: &mut CellArray,
) {
    if !cell_array.added_outside {
        cell_array.added_outside = true;
        add_cells_under_spheres(scene, p, sphere, cell_array);
    }
}

#[retail(within = 0x0053_3630)]
fn add_cells_under_spheres(
    scene: &Scene,
    p: &Position,
    sphere: &[Sphere],
    cell_array: &mut CellArray,
) {
    let (mut x, mut y) = (0, 0);
    if sphere.is_empty() {
        let (mut cell, mut point) = (p.objcell_id, p.frame.origin);
        if landdefs::adjust_to_outside(&mut cell, &mut point)
            && landdefs::gid_to_lcoord(cell, &mut x, &mut y)
        {
            add_outside_cell(scene, cell_array, x, y);
        }
    }
    let mut last_footprint = None;
    for sphere in sphere {
        // An upright mover's head is over the same cells as its foot.
        let footprint = Some((sphere.center.x, sphere.center.y, sphere.radius));
        if std::mem::replace(&mut last_footprint, footprint) == footprint {
            continue;
        }
        let (mut cell, mut point) = (p.objcell_id, sphere.center);
        if !landdefs::adjust_to_outside(&mut cell, &mut point) {
            break;
        }
        let corner = Wide::new(
            floor_to_int(point.x / CELL_LENGTH),
            floor_to_int(point.y / CELL_LENGTH),
            0.0,
        );
        let within_cell = (point - corner * CELL_LENGTH).store();
        if landdefs::gid_to_lcoord(cell, &mut x, &mut y) {
            add_outside_cell(scene, cell_array, x, y);
            let far_border = (CELL_LENGTH - sphere.radius).store();
            check_add_cell_boundary(
                scene,
                cell_array,
                within_cell,
                x,
                y,
                far_border,
                sphere.radius,
            );
        }
    }
}

/// Lists the rectangle of land cells that parts cover. Once for each list.
#[retail(
    CLandCell::add_all_outside_cells,
    0x0053_3360,
    0x0053_40A0,
    bookkeeping
)]
pub fn add_all_outside_cells_for_parts(
    scene: &Scene,
    parts: &[PhysicsPart],
    cell_array: &mut CellArray,
) {
    if cell_array.added_outside {
        return;
    }
    cell_array.added_outside = true;
    let Some(first) = parts.first() else {
        return;
    };
    let (mut id, mut origin) = (first.pos.objcell_id, first.pos.frame.origin);
    landdefs::adjust_to_outside(&mut id, &mut origin);
    let Some(cell) = LandCell::get(scene, id) else {
        return;
    };
    let (mut x, mut y) = (0, 0);
    if !landdefs::gid_to_lcoord(id, &mut x, &mut y) {
        return;
    }

    // In cells from the corner of the first part's landblock.
    let (home_x, home_y) = id.within_block();
    let (mut min_x, mut min_y, mut max_x, mut max_y) = (home_x, home_y, home_x, home_y);
    for part in parts {
        let (low, high) = if part.always_2d() {
            let radius = part.gfxobj.bounding_sphere().unwrap_or_default().radius;
            let reach = Vec3::new(radius, radius, F32::ZERO);
            (part.pos.frame.origin - reach, part.pos.frame.origin + reach)
        } else {
            let mut bounds = BBox::default();
            bounds.local_to_global(
                part.get_bounding_box(),
                &part.pos,
                &scene.cell(cell).base().pos,
            );
            (Wide::from(bounds.min), Wide::from(bounds.max))
        };
        min_x = min_x.min(floor_to_int(low.x / CELL_LENGTH));
        min_y = min_y.min(floor_to_int(low.y / CELL_LENGTH));
        max_x = max_x.max(floor_to_int(high.x / CELL_LENGTH));
        max_y = max_y.max(floor_to_int(high.y / CELL_LENGTH));
    }
    quirk!(AceCellBlockOneLandblock => (min_x, min_y, max_x, max_y) = clip_to_landblock((min_x, min_y, max_x, max_y), id, first.pos.objcell_id));
    let (block_x, block_y) = (x - home_x, y - home_y);
    let (max_x, max_y) = (block_x.saturating_add(max_x), block_y.saturating_add(max_y));
    add_cell_block(
        scene,
        block_x + min_x,
        block_y + min_y,
        max_x,
        max_y,
        cell_array,
    );
}
