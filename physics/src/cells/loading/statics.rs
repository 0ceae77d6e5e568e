//! What landblocks and indoor cells both do with their static objects.

use std::mem;

use crate::api::loading::Database;
use crate::cells::CellRef;
use crate::math::{CellId, Frame};
use crate::object::PhysicsObj;
use crate::scene::{Handle, Scene};

/// An entry of a list of static objects.
#[derive(Clone, Copy, Debug)]
pub struct Stab {
    pub id: u32,
    pub frame: Frame,
}

/// Why a static object is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaticKind {
    /// Its landblock lists it.
    Outdoors,
    /// Its landblock's terrain scatters it.
    Scenery,
    /// Its indoor cell lists it.
    Indoors,
}

#[derive(Clone, Copy, Debug)]
pub struct Static {
    pub handle: Handle,
    pub kind: StaticKind,
    /// It rises in the order of entry.
    pub number: u64,
}

/// Makes a static object, or has the database note why `cell` goes without it.
pub fn make(db: &mut Database, model: u32, cell: CellId) -> Option<Box<PhysicsObj>> {
    db.attempt(model, cell, |db| {
        PhysicsObj::make_object(db, model, 0, false)
    })
}

/// Gives an object a handle, and stands it in a cell.
pub fn enter(object: &mut PhysicsObj, scene: &mut Scene, cell: CellRef, frame: &Frame) {
    object.handle = scene.objects.reserve(0);
    #[cfg(feature = "quirks")]
    scene.keys.register(object);
    object.add_obj_to_cell(scene, cell, frame);
}

/// Hands the scene an object that has entered its cells, unless it cannot be right.
pub fn keep(
    mut object: Box<PhysicsObj>,
    scene: &mut Scene,
    db: &mut Database,
    kind: StaticKind,
) -> Option<Static> {
    let (handle, scale) = (object.handle, object.scale.0);
    let fault = match scene.notes().exceeded.take() {
        Some(limit) => limit.to_string(),
        None if !(scale.is_finite() && scale > 0.0) => format!("its scale is {scale}"),
        None if !crate::Position::from(object.position).frame().is_finite() => {
            "its position is not finite".to_owned()
        }
        None => {
            scene.objects.put_back(object);
            let number = db.next_number();
            return Some(Static {
                handle,
                kind,
                number,
            });
        }
    };
    let file = object.part_array.as_ref().and_then(|it| it.file());
    db.refuse_object(
        file.map_or(0, |it| it.id),
        object.position.objcell_id,
        &fault,
    );
    object.prepare_to_leave_visibility(scene);
    scene.objects.release(&object);
    None
}

/// Registers again those that reached into a cell that was not loaded, which puts them last.
pub fn relist(statics: &[Static], scene: &mut Scene) {
    for it in statics {
        let is_partial = |object: &PhysicsObj| !object.is_completely_visible();
        if scene.objects.get(it.handle).is_some_and(is_partial)
            && let Some(mut object) = scene.objects.take(it.handle)
        {
            object.calc_cross_cells_static(scene);
            scene.objects.put_back(object);
        }
    }
}

pub fn destroy(statics: &[Static], scene: &mut Scene) {
    for it in statics {
        if let Some(mut object) = scene.objects.take(it.handle) {
            object.prepare_to_leave_visibility(scene);
            scene.objects.release(&object);
        }
    }
}

/// Before a cell is unloaded: what stands in it is lost, and what reaches into it forgets it.
pub fn vacate(cell: CellRef, scene: &mut Scene) {
    let contents = mem::take(scene.contents_mut(cell));
    for handle in contents.lists().concat() {
        if let Some(mut object) = scene.objects.take(handle) {
            for shadow in &mut object.shadow_objects {
                shadow.cell.take_if(|it| *it == cell);
            }
            if object.cell == Some(cell) {
                object.prepare_to_leave_visibility(scene);
            }
            scene.objects.put_back(object);
        }
    }
}
