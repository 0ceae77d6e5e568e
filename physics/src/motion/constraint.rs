//! `ConstraintManager`: slowing an object that has gone far without word from the server.

use crate::annotation::{Fields, quirk, retail};
use crate::math::{Dot, F32, Frame, Position, Store, Vec3};
use crate::object::{PhysicsObj, Transient};

#[derive(Clone, Copy, Debug, Default, Fields)]
pub struct ConstraintManager {
    is_constrained: bool,
    /// The first distance plus all the way travelled since, in any direction.
    constraint_pos_offset: F32,
    constraint_distance_start: F32,
    constraint_distance_max: F32,
}

#[retail]
impl ConstraintManager {
    /// Ties the object to a position.
    #[retail(ConstraintManager::ConstrainTo, 0x0055_6240, vectors)]
    pub fn constrain_to(
        &mut self,
        physics_obj: &PhysicsObj,
        p: &Position,
        start_distance: F32,
        max_distance: F32,
    ) {
        self.is_constrained = true;
        self.constraint_distance_start = start_distance;
        self.constraint_distance_max = max_distance;
        self.constraint_pos_offset = p.distance(&physics_obj.position).store();
    }

    /// Lifts the constraint. The distances stay, and with them `is_fully_constrained`.
    #[retail(ConstraintManager::UnConstrain, 0x0055_60C0, vectors)]
    pub fn un_constrain(&mut self) {
        self.is_constrained = false;
    }

    /// Whether over nine tenths of the distance is used up.
    #[retail(ConstraintManager::IsFullyConstrained, 0x0055_60D0, vectors)]
    pub fn is_fully_constrained(&self) -> bool {
        self.constraint_distance_max * 0.9 < self.constraint_pos_offset
    }

    /// Shortens a grounded object's root motion by how much of the distance is used up.
    #[retail(ConstraintManager::adjust_offset, 0x0055_6180, 0x0055_6DA0, vectors)]
    pub fn adjust_offset(&mut self, physics_obj: Option<&PhysicsObj>, offset: &mut Frame) {
        let Some(physics_obj) = physics_obj else {
            return;
        };
        if !self.is_constrained {
            return;
        }
        let (used, start, max) = (
            self.constraint_pos_offset,
            self.constraint_distance_start,
            self.constraint_distance_max,
        );
        if physics_obj
            .body
            .transient_state
            .contains(Transient::CONTACT)
        {
            if !(used < max) {
                offset.origin = Vec3::ZERO;
            } else if used > start {
                offset.origin.scale(((max - used) / (max - start)).store());
            }
        }
        quirk!(AceConstraintOffset => let used = F32::ZERO);
        self.constraint_pos_offset = (offset.origin.squared_xyz().sqrt() + used).store();
    }
}
