//! `CEnvCell`: which cells spheres or parts reach through portals.

use super::{CellArray, CellPortal, EnvCell, outside_cells};
use crate::annotation::{quirk, retail, shortcut};
use crate::math::{BBox, Dot, EPSILON, F32, Position, Sidedness, Store, Wide};
use crate::object::PhysicsPart;
use crate::scene::Scene;
use crate::shapes::{Bounding, Sphere};

#[retail(bookkeeping)]
impl EnvCell {
    #[shortcut(does_sphere_reach_room)]
    fn is_reached_by(&self, sphere: &Sphere) -> bool {
        let local = Sphere {
            center: self.base.pos.frame.globaltolocal(sphere.center),
            radius: sphere.radius,
        };
        self.structure.sphere_intersects_cell(&local) != Bounding::Outside
    }

    fn add_to(&self, cell_array: &mut CellArray) {
        cell_array.add_cell(self.base.this.id, Some(self.base.this));
    }

    /// A part's bounding sphere against a portal: its centre's distance, and its reach.
    fn measure_part(&self, portal: &CellPortal, part: &PhysicsPart) -> Option<(f64, F32)> {
        let sphere = part.gfxobj.bounding_sphere()?;
        let center = self.base.pos.localtolocal(&part.pos, sphere.center);
        Some((
            portal.plane.distance(center),
            (sphere.radius + EPSILON).store(),
        ))
    }

    fn local_box(&self, part: &PhysicsPart) -> BBox {
        let mut bounds = BBox::default();
        bounds.local_to_local(part.get_bounding_box(), &part.pos, &self.base.pos);
        bounds
    }

    /// Lists this cell of a building if a sphere outside reaches into it.
    #[retail(CEnvCell::check_building_transit, 0x0052_C5D0, 0x0052_D1E0)]
    pub fn check_building_transit(
        &self,
        portal_id: i32,
        sphere: &[Sphere],
        cell_array: &mut CellArray,
        hits_interior_cell: &mut bool,
    ) {
        if portal_id >= 0 && sphere.iter().any(|sphere| self.is_reached_by(sphere)) {
            *hits_interior_cell = true;
            self.add_to(cell_array);
        }
    }

    /// Lists this cell of a building, and those beyond, if a part outside reaches in by a portal.
    #[retail(CEnvCell::check_building_transit, 0x0052_C680, 0x0052_D290)]
    pub fn check_building_transit_for_parts(
        &self,
        scene: &Scene,
        portal_id: i32,
        parts: &[PhysicsPart],
        cell_array: &mut CellArray,
    ) {
        let Some(portal) = usize::try_from(portal_id)
            .ok()
            .and_then(|index| self.portals.get(index))
        else {
            return;
        };
        for part in parts {
            let Some((distance, reach)) = self.measure_part(portal, part) else {
                continue;
            };
            let stays_outside = if portal.portal_side == Sidedness::Negative {
                distance > reach
            } else {
                distance < -reach
            };
            if stays_outside {
                continue;
            }
            let bounds = self.local_box(part);
            let side = portal.plane.intersect_box(&bounds);
            let is_within = side == portal.portal_side;
            quirk!(AceDoorwaySide => let is_within = !is_within);
            if (side == Sidedness::Crossing || is_within)
                && self.structure.box_intersects_cell(&bounds)
            {
                self.add_to(cell_array);
                self.find_transit_cells_for_parts(scene, parts, cell_array);
                return;
            }
        }
    }

    /// Lists the cells beyond this one's portals that spheres reach.
    #[retail(CEnvCell::find_transit_cells, 0x0052_C820, 0x0052_D430)]
    pub fn find_transit_cells(
        &self,
        scene: &Scene,
        p: &Position,
        sphere: &[Sphere],
        cell_array: &mut CellArray,
    ) {
        let frame = &self.base.pos.frame;
        let mut check_outside = false;
        for portal in &self.portals {
            if portal.other_cell_id == CellPortal::OUTDOORS {
                // The whole plane counts, not just the doorway.
                for sphere in sphere {
                    let offset = sphere.center - frame.origin;
                    let [x, y, z] = frame.axes;
                    let center = Wide::new(offset.dot_zxy(x), offset.dot_zxy(y), offset.dot_zyx(z));
                    let distance = portal.plane.distance(center.round_xy());
                    let reach = (sphere.radius + EPSILON).store();
                    if distance > -reach && distance < reach {
                        check_outside = true;
                        break;
                    }
                }
            } else if let Some(other) = portal.get_other_cell(scene) {
                if sphere.iter().any(|sphere| other.is_reached_by(sphere)) {
                    other.add_to(cell_array);
                }
            } else {
                for sphere in sphere {
                    let distance = portal.plane.distance(frame.globaltolocal(sphere.center));
                    let reach = sphere.radius + EPSILON;
                    let crosses = if portal.portal_side == Sidedness::Negative {
                        distance > -reach
                    } else {
                        distance < reach
                    };
                    if crosses {
                        cell_array.add_cell(portal.other_cell_id, None);
                        break;
                    }
                }
            }
        }
        if check_outside {
            outside_cells::add_all_outside_cells(scene, p, sphere, cell_array);
        }
    }

    /// Lists the cells beyond this one's portals that parts reach.
    #[retail(CEnvCell::find_transit_cells, 0x0052_CAE0, 0x0052_D6F0)]
    pub fn find_transit_cells_for_parts(
        &self,
        scene: &Scene,
        parts: &[PhysicsPart],
        cell_array: &mut CellArray,
    ) {
        let mut check_outside = false;
        for portal in &self.portals {
            for part in parts {
                let Some((distance, reach)) = self.measure_part(portal, part) else {
                    continue;
                };
                let stays_inside = if portal.portal_side == Sidedness::Negative {
                    distance < -reach
                } else {
                    !(distance <= reach)
                };
                if stays_inside
                    || portal.plane.intersect_box(&self.local_box(part)) == portal.portal_side
                {
                    continue;
                }
                if portal.other_cell_id == CellPortal::OUTDOORS {
                    check_outside = true;
                    break;
                }
                let Some(other) = portal.get_other_cell(scene) else {
                    cell_array.add_cell(portal.other_cell_id, None);
                    break;
                };
                if other.structure.box_intersects_cell(&other.local_box(part)) {
                    other.add_to(cell_array);
                    break;
                }
            }
        }
        if check_outside {
            outside_cells::add_all_outside_cells_for_parts(scene, parts, cell_array);
        }
    }
}
