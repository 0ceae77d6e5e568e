//! The per-part and per-shape keys that retail does not have, and who loses to whom under them.

use std::collections::{BTreeMap, BTreeSet};

use crate::object::{PhysicsObj, State};
use crate::scene::Handle;

/// One part or shape of one object.
type Piece = (Handle, usize);

#[derive(Debug, Default)]
pub struct KeyTable {
    holders: BTreeMap<u32, Piece>,
    evicted: BTreeSet<Piece>,
}

impl KeyTable {
    fn insert(&mut self, key: u32, piece: Piece) {
        self.evicted.extend(self.holders.insert(key, piece));
    }

    pub fn has_evicted(&self, object: Handle, index: usize) -> bool {
        self.evicted.contains(&(object, index))
    }
}

/// Kept whether or not the quirks are on, so that they can be switched between frames.
#[derive(Debug, Default)]
pub struct Keys {
    pub parts: KeyTable,
    pub shapes: KeyTable,
}

impl Keys {
    /// Scenery is left out: it has no id here, and a port makes up its own.
    pub fn register(&mut self, object: &mut PhysicsObj) {
        if let Some(part_array) = &mut object.part_array {
            for (index, part) in part_array.parts.iter_mut().enumerate() {
                part.place = Some((object.handle, index));
            }
        }
        if object.id == 0 {
            return;
        }
        if object.body.state.contains(State::HAS_PHYSICS_BSP) {
            let solid = object
                .parts()
                .iter()
                .enumerate()
                .filter(|(_, part)| part.gfxobj.physics_bsp.is_some());
            for (index, _) in solid {
                self.parts.insert(
                    object.id.wrapping_mul(256).wrapping_add(index as u32),
                    (object.handle, index),
                );
            }
            return;
        }
        let count = match object.cylspheres().len() {
            0 => object.spheres().len(),
            cylspheres => cylspheres,
        };
        for index in 0..count {
            self.shapes.insert(
                object
                    .id
                    .wrapping_add((index as u32).wrapping_mul(0x1000_0000)),
                (object.handle, index),
            );
        }
    }
}
