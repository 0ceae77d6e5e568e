//! The four `CObjCell::find_cell_list`: every cell that some spheres reach.

use super::{CellArray, CellRef, ObjCell, outside_cells};
use crate::annotation::{retail, shortcut};
use crate::math::{Position, landdefs};
use crate::scene::Scene;
use crate::shapes::{CylSphere, Sphere};
use crate::transition::SpherePath;

/// Lists the cells that spheres reach from `p`, and optionally finds the one that holds the first.
#[retail(CObjCell::find_cell_list, 0x0052_B4E0, 0x0052_C0F0, bookkeeping)]
pub fn find_cell_list(
    scene: &Scene,
    p: &Position,
    sphere: &[Sphere],
    cell_array: &mut CellArray,
    curr_cell: Option<&mut Option<CellRef>>,
    hits_interior_cell: &mut bool,
) {
    cell_array.begin_search();
    if p.objcell_id.is_indoors() {
        *hits_interior_cell = true;
        cell_array.add_cell(p.objcell_id, ObjCell::get_visible(scene, p.objcell_id));
    } else {
        outside_cells::add_all_outside_cells(scene, p, sphere, cell_array);
    }
    // The list nearly always starts with the position's own cell, already looked up.
    let start = match cell_array.cells.first() {
        Some(first) if first.cell_id == p.objcell_id => first.cell,
        _ => ObjCell::get_visible(scene, p.objcell_id),
    };
    let (Some(start), Some(foot)) = (start, sphere.first()) else {
        return;
    };

    // The list grows as it is walked.
    let mut index = 0;
    while let Some(&info) = cell_array.cells.get(index) {
        if let Some(cell) = info.cell {
            scene
                .cell(cell)
                .find_transit_cells(scene, p, sphere, cell_array, hits_interior_cell);
        }
        index += 1;
    }

    if let Some(curr_cell) = curr_cell {
        *curr_cell = None;
        for cell in cell_array.cells.iter().filter_map(|info| info.cell) {
            let point = (foot.center - landdefs::get_block_offset(p.objcell_id, cell.id)).store();
            if scene.cell(cell).point_in_cell(point) {
                *curr_cell = Some(cell);
                if cell.id.is_indoors() {
                    *hits_interior_cell = true;
                    break;
                }
            }
        }
    }

    if cell_array.do_not_load_cells
        && let Some(room) = scene.cell(start).as_env()
    {
        let mut index = 0;
        while let Some(&info) = cell_array.cells.get(index) {
            if info.cell_id == start.id || room.stab_list.contains(&info.cell_id) {
                index += 1;
            } else {
                cell_array.remove_cell(index);
            }
        }
    }
}

/// Lists the cells that a mover reaches at its trial position.
#[retail(CObjCell::find_cell_list, 0x0052_B960, 0x0052_C570, bookkeeping)]
#[shortcut(find_only_cell)]
#[inline(always)]
pub fn find_cell_list_for_path(
    scene: &Scene,
    cell_array: &mut CellArray,
    check_cell: Option<&mut Option<CellRef>>,
    path: &mut SpherePath,
) {
    let spheres = &path.global_sphere[..path.num_sphere.min(2)];
    find_cell_list(
        scene,
        &path.check_pos,
        spheres,
        cell_array,
        check_cell,
        &mut path.hits_interior_cell,
    );
}

/// Lists the cells that a sphere local to `p` reaches. It is not scaled with its object.
#[retail(CObjCell::find_cell_list, 0x0052_B990, 0x0052_C5A0, bookkeeping)]
pub fn find_cell_list_for_sphere(
    scene: &Scene,
    p: &Position,
    sphere: Sphere,
    cell_array: &mut CellArray,
) {
    let global_sphere = Sphere {
        center: p.localtoglobal(p, sphere.center),
        radius: sphere.radius,
    };
    find_cell_list(scene, p, &[global_sphere], cell_array, None, &mut false);
}

/// Lists the cells that spheres at the feet of the first ten cylspheres reach.
#[retail(CObjCell::find_cell_list, 0x0052_B9F0, 0x0052_C600, bookkeeping)]
pub fn find_cell_list_for_cylspheres(
    scene: &Scene,
    p: &Position,
    cylsphere: &[CylSphere],
    cell_array: &mut CellArray,
) {
    let mut spheres = [Sphere::default(); 10];
    for (sphere, cylinder) in spheres.iter_mut().zip(cylsphere) {
        *sphere = Sphere {
            center: p.localtoglobal(p, cylinder.low_pt),
            radius: cylinder.radius,
        };
    }
    let count = cylsphere.len().min(spheres.len());
    find_cell_list(scene, p, &spheres[..count], cell_array, None, &mut false);
}
