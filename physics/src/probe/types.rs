//! How probes see the types that cannot derive it.

use super::fields::{Irregular, assign_list, assign_object, read};
use super::number::{Lanes, Number};
use super::scalars::Hex;
use super::{FieldError, Fields, Return, ToValue};
use crate::cells::{CellInfo, CellRef, ObjCell};
use crate::math::{F32, Frame, Plane, Store, Vec3, Wide};
use crate::motion::{JumpError, MotionError, MovementManager};
use crate::object::{PhysicsObj, PlaceFlags, State, Transient};
use crate::scene::Scene;
use crate::shapes::Sphere;
use crate::transition::{CollisionInfo, ObjectState, SpherePath};
use serde_json::Value;

impl ToValue for Plane {
    fn to_value(&self) -> Value {
        let Self { normal, d } = *self;
        [normal.x, normal.y, normal.z, d].to_value()
    }
}

impl Fields for Plane {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        let Vec3 { x, y, z } = &mut self.normal;
        assign_list(&mut [x, y, z, &mut self.d], value)
    }
}

impl ToValue for CellRef {
    fn to_value(&self) -> Value {
        self.id.to_value()
    }
}

/// A vector's cell pointers are only ever copied and compared.
impl Fields for CellRef {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        self.id.assign(value)
    }
}

impl ToValue for ObjCell {
    fn to_value(&self) -> Value {
        self.this.to_value()
    }
}

impl ToValue for CellInfo {
    fn to_value(&self) -> Value {
        self.cell_id.to_value()
    }
}

impl Fields for CellInfo {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        self.cell_id.assign(value)
    }
}

/// All that probes see of the scene is `Timer::cur_time`.
impl ToValue for Scene {
    fn to_value(&self) -> Value {
        self.cur_time.to_value()
    }
}

impl Fields for Scene {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        self.cur_time.assign(value)
    }
}

macro_rules! bit_sets {
    ($($flags:ty),*) => {$(
        impl ToValue for $flags {
            fn to_value(&self) -> Value {
                Hex(self.bits()).to_value()
            }
        }

        impl Fields for $flags {
            fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
                *self = Self::from_bits_retain(read::<Hex>(value)?.0);
                Ok(())
            }
        }

        impl Number for $flags {
            fn lanes(&self) -> Lanes {
                self.bits().lanes()
            }

            fn from_lanes(lanes: Lanes) -> Option<Self> {
                u32::from_lanes(lanes).map(Self::from_bits_retain)
            }

            fn returned(&self) -> Return {
                self.bits().returned()
            }
        }
    )*};
}

bit_sets!(State, Transient, PlaceFlags, ObjectState);

impl Number for F32 {
    const IS_REAL: bool = true;

    fn lanes(&self) -> Lanes {
        self.0.lanes()
    }

    fn from_lanes(lanes: Lanes) -> Option<Self> {
        Some(lanes[0].store())
    }
}

impl Number for Wide {
    fn lanes(&self) -> Lanes {
        [self.x, self.y, self.z]
    }

    fn from_lanes([x, y, z]: Lanes) -> Option<Self> {
        Some(Self { x, y, z })
    }
}

impl Number for Vec3 {
    fn lanes(&self) -> Lanes {
        Wide::from(*self).lanes()
    }

    fn from_lanes(lanes: Lanes) -> Option<Self> {
        Wide::from_lanes(lanes).map(Wide::store)
    }
}

/// Retail's error code, where 0 is success. Any other number makes up a refusal.
impl Number for Result<(), JumpError> {
    fn lanes(&self) -> Lanes {
        self.map_or_else(|error| error as i32, |()| 0).lanes()
    }

    fn from_lanes(lanes: Lanes) -> Option<Self> {
        let refusal = Err(JumpError::CannotMove);
        Some(if lanes[0] == 0.0 { Ok(()) } else { refusal })
    }

    fn returned(&self) -> Return {
        Return::Integer(self.lanes()[0] as i64)
    }
}

impl ToValue for Result<(), JumpError> {
    fn to_value(&self) -> Value {
        self.returned().into()
    }
}

/// The same for a motion command.
impl Number for Result<(), MotionError> {
    fn lanes(&self) -> Lanes {
        self.map_or_else(MotionError::code, |()| Some(0))
            .unwrap_or(u32::MAX)
            .lanes()
    }

    fn from_lanes(lanes: Lanes) -> Option<Self> {
        let refusal = Err(MotionError::NotInTable);
        Some(if lanes[0] == 0.0 { Ok(()) } else { refusal })
    }

    fn returned(&self) -> Return {
        Return::Integer(self.lanes()[0] as i64)
    }
}

impl ToValue for Result<(), MotionError> {
    fn to_value(&self) -> Value {
        self.returned().into()
    }
}

impl ToValue for Frame {
    fn to_value(&self) -> Value {
        serde_json::json!({"origin": self.origin.to_value(), "quat": self.quat.to_value()})
    }
}

impl Fields for Frame {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        assign_object(self, value)
    }

    fn assign_field(&mut self, key: &str, value: &Value) -> Option<Result<(), FieldError>> {
        match key {
            "origin" => Some(self.origin.assign(value)),
            "quat" => Some(self.quat.assign(value).map(|()| self.cache())),
            _ => None,
        }
    }
}

impl Irregular for SpherePath {
    fn amend(&self, object: &mut Value) {
        let up = self.localspace_z();
        let Sphere { center, radius } = self.localspace_sphere[0];
        object["localspace_z"] = up.to_value();
        // Retail works the low point out with the rest, and never reads it.
        object["localspace_low_point"] = (center - (up * radius).round_yz()).store().to_value();
        object["localspace_curr_center"] = [0, 1]
            .map(|sphere| self.localspace_curr_center(sphere))
            .to_value();
        let per_sphere = [
            "local_sphere",
            "global_sphere",
            "global_curr_center",
            "localspace_sphere",
            "localspace_curr_center",
        ];
        for key in per_sphere {
            if let Value::Array(items) = &mut object[key] {
                items.truncate(self.num_sphere);
            }
        }
    }

    /// They follow from other fields.
    fn assign_extra(&mut self, key: &str, _: &Value) -> Option<Result<(), FieldError>> {
        matches!(
            key,
            "localspace_z" | "localspace_low_point" | "localspace_curr_center"
        )
        .then_some(Ok(()))
    }
}

impl Irregular for CollisionInfo {
    fn amend(&self, object: &mut Value) {
        object["num_collide_object"] = self.collide_object.len().into();
    }

    /// The objects themselves are in no scene, so they are never found.
    fn assign_extra(&mut self, key: &str, value: &Value) -> Option<Result<(), FieldError>> {
        let resize = |count: u8| {
            self.collide_object
                .resize_with(count.into(), Default::default)
        };
        (key == "num_collide_object").then(|| read(value).map(resize))
    }
}

impl Irregular for PhysicsObj {
    fn amend(&self, object: &mut Value) {
        object["has_movement_manager"] = self.movement_manager.is_some().to_value();
    }

    fn assign_extra(&mut self, key: &str, value: &Value) -> Option<Result<(), FieldError>> {
        let manager = || MovementManager::Interpreted(Box::default());
        let set = |has_one: bool| self.movement_manager = has_one.then(manager);
        (key == "has_movement_manager").then(|| read(value).map(set))
    }
}
