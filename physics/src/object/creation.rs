//! `CPhysicsObj`: making an object of the game's records.

use super::part_creation::RESTING;
use super::{PartArray, PhysicsObj, SetupFile, State, Transient};
use crate::annotation::retail;
use crate::api::loading::Database;
use crate::math::landdefs::{self, BLOCK_LENGTH};
use crate::math::{F32, Store, Vec3};

/// The top halves of the ids of each kind.
const GFXOBJS: u32 = 0x0100;
const SETUPS: u32 = 0x0200;

#[retail(loading)]
impl PhysicsObj {
    /// Makes an object of a setup or a gfxobj, if all of that loads.
    #[retail(CPhysicsObj::makeObject, 0x0051_3970, 0x0051_4470)]
    pub fn make_object(
        db: &mut Database,
        data_id: u32,
        id: u32,
        is_dynamic: bool,
    ) -> Option<Box<PhysicsObj>> {
        let mut object = Box::<PhysicsObj>::default();
        object.init_object_begin(id, is_dynamic, db.cur_time);
        if !object.init_part_array_object(db, data_id) {
            return None;
        }
        object.init_object_end();
        Some(object)
    }

    /// Gives a new object its id, and leaves it asleep.
    #[retail(CPhysicsObj::InitObjectBegin, 0x0050_FF80, 0x0051_0A50)]
    pub fn init_object_begin(&mut self, id: u32, is_dynamic: bool, cur_time: f64) {
        self.id = id;
        self.body.state.set(State::STATIC, !is_dynamic);
        self.body.transient_state.remove(Transient::ACTIVE);
        self.body.update_time = cur_time;
    }

    /// Makes the parts. An id with no top byte stands for a setup, and makes the object ethereal.
    #[retail(CPhysicsObj::InitPartArrayObject, 0x0051_26B0, 0x0051_31B0)]
    pub fn init_part_array_object(&mut self, db: &mut Database, data_id: u32) -> bool {
        let is_marker = data_id != 0 && data_id >> 24 == 0;
        if data_id >> 16 == GFXOBJS {
            self.part_array = PartArray::create_mesh(db, data_id);
        } else if data_id >> 16 == SETUPS {
            self.part_array = PartArray::create_setup(db, self, data_id);
        } else if is_marker {
            self.make_anim_object(db, data_id | SETUPS << 16);
        } else {
            db.note_absent(|| "that is not the id of a setup or a gfxobj".to_owned());
        }
        if self.part_array.is_none() {
            return false;
        }
        self.cache_has_physics_bsp();
        if is_marker {
            self.body.transient_state.remove(Transient::CHECK_ETHEREAL);
            self.body.state.insert(State::ETHEREAL);
            self.body.state.insert(State::IGNORE_COLLISIONS);
        }
        true
    }

    /// Makes the parts of a setup.
    #[retail(CPhysicsObj::makeAnimObject, 0x0050_E930, 0x0050_F400)]
    fn make_anim_object(&mut self, db: &mut Database, setup_id: u32) -> bool {
        self.part_array = PartArray::create_setup(db, self, setup_id);
        self.part_array.is_some()
    }

    /// Marks a static object that has an animation or a script of its own.
    #[retail(CPhysicsObj::InitDefaults, 0x0051_39D0, 0x0051_44D0)]
    pub fn init_defaults(&mut self, setup: &SetupFile) {
        // Retail sets the default motion table too, in vain: the object has no part array yet.
        if self.body.state.contains(State::STATIC) {
            if setup.default_anim_id != 0 {
                self.body.state.insert(State::HAS_DEFAULT_ANIM);
            }
            if setup.default_script_id != 0 {
                self.body.state.insert(State::HAS_DEFAULT_SCRIPT);
            }
        }
    }

    /// Poses the parts at rest, and frames them.
    #[retail(CPhysicsObj::InitObjectEnd, 0x0050_FFE0, 0x0051_0AB0)]
    pub fn init_object_end(&mut self) {
        if let Some(part_array) = &mut self.part_array {
            part_array.set_placement_frame(RESTING);
        }
        self.update_parts_internal();
    }

    /// Whether the shape that the object collides by lies inside its landblock, at scale 1.
    #[retail(CPhysicsObj::obj_within_block, 0x0051_1030, 0x0051_1B00)]
    pub fn obj_within_block(&self) -> bool {
        let frame = &self.position.frame;
        let has_bsp = self.body.state.contains(State::HAS_PHYSICS_BSP);
        if !has_bsp && !self.cylspheres().is_empty() {
            let [across, along, up] = frame.axes;
            for cylsphere in self.cylspheres() {
                let (low, radius) = (cylsphere.low_pt, cylsphere.radius);
                let x = along.x * low.y + low.z * up.x + across.x * low.x + frame.origin.x;
                let y =
                    (along.y * low.y + across.y * low.x + up.y * low.z + frame.origin.y).store();
                let far = (BLOCK_LENGTH - radius).store();
                if x < radius || y < radius || x >= far || y >= far {
                    return false;
                }
            }
            return true;
        }
        if has_bsp || !self.spheres().is_empty() {
            let sphere = self.part_array.as_ref().map(PartArray::get_sorting_sphere);
            let sphere = sphere.unwrap_or_default();
            return landdefs::within_block(frame.localtoglobal(sphere.center), sphere.radius);
        }
        landdefs::within_block(frame.origin, F32::ZERO)
    }
}

#[retail]
impl PhysicsObj {
    /// Scales the object, and each part about its own origin. The parts stay where they are.
    #[retail(CPhysicsObj::SetScaleStatic, 0x0051_1BB0, 0x0051_2680)]
    pub fn set_scale_static(&mut self, new_scale: F32) {
        self.scale = new_scale;
        if let Some(part_array) = &mut self.part_array {
            part_array.set_scale_internal(Vec3::new(new_scale, new_scale, new_scale));
        }
    }
}
