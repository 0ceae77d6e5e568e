//! `CObjCell`'s lists of the objects in it, and `CShadowObj`.

use super::CellRef;
use crate::annotation::retail;
use crate::scene::Handle;

/// One cell's view of one whole object. There are no shadows, and no ids, for parts.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShadowObj {
    pub physobj: Handle,
    pub cell: Option<CellRef>,
}

#[retail(bookkeeping, edits_lists)]
impl ShadowObj {
    /// Points the shadow at its object.
    #[retail(CShadowObj::set_physobj, 0x0051_BB30, 0x0051_C660)]
    #[inline]
    pub fn set_physobj(&mut self, physobj: Handle) {
        self.physobj = physobj;
    }
}

/// The part of a cell that changes, and so belongs to a world and not to the shared geometry.
#[derive(Clone, Debug, Default)]
pub struct CellContents {
    /// The objects whose origin is in the cell.
    pub object_list: Vec<Handle>,
    /// The objects that reach into the cell, in the order in which they are tested.
    pub shadow_object_list: Vec<Handle>,
}

#[retail(bookkeeping, edits_lists)]
impl CellContents {
    /// All that it holds, for a snapshot.
    pub fn lists(&self) -> [&[Handle]; 2] {
        let Self {
            object_list,
            shadow_object_list,
        } = self;
        [object_list, shadow_object_list]
    }

    pub fn lists_mut(&mut self) -> [&mut Vec<Handle>; 2] {
        [&mut self.object_list, &mut self.shadow_object_list]
    }

    /// Lists an object as reaching into the cell, last.
    #[retail(CObjCell::add_shadow_object, 0x0052_B280, 0x0052_BE90)]
    #[inline]
    pub fn add_shadow_object(&mut self, this: CellRef, object: &mut ShadowObj) {
        self.shadow_object_list.push(object.physobj);
        object.cell = Some(this);
    }

    /// Drops a shadow, moving the last into its place.
    #[retail(CObjCell::remove_shadow_object, 0x0052_B2D0, 0x0052_BEE0)]
    #[inline]
    pub fn remove_shadow_object(&mut self, object: &mut ShadowObj) {
        if let Some(index) = self
            .shadow_object_list
            .iter()
            .rposition(|&listed| listed == object.physobj)
        {
            object.cell = None;
            self.shadow_object_list.swap_remove(index);
        }
    }

    /// Lists an object as standing in the cell.
    #[retail(CObjCell::add_object, 0x0052_BF60, 0x0052_CB70)]
    pub fn add_object(&mut self, object: Handle) {
        self.object_list.push(object);
    }

    /// Drops an object, moving the last into its place.
    #[retail(CObjCell::remove_object, 0x0052_C040, 0x0052_CC50)]
    pub fn remove_object(&mut self, object: Handle) {
        if let Some(index) = self
            .object_list
            .iter()
            .rposition(|&listed| listed == object)
        {
            self.object_list.swap_remove(index);
        }
    }
}
