//! `ObjectDesc`: one entry of a scene, and the dice that place, turn and scale it.

use std::num::Wrapping;

use crate::annotation::retail;
use crate::math::{F32, Frame, Plane, Store, Vec3, real};

/// A vertex of the terrain, by its coordinates on the whole map. They are the dice's only seed.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub x: u32,
    pub y: u32,
}

impl Vertex {
    /// From 0 up to 1. Every roll is this sum, with a term of its own in X and Y.
    fn roll_with(self, term: impl FnOnce(Wrapping<u32>) -> Wrapping<u32>) -> f64 {
        let (x, y) = (Wrapping(self.x), Wrapping(self.y));
        let hash = y * Wrapping(1_813_693_831) - x * Wrapping(1_109_124_029) + term(x * y);
        f64::from(hash.0) / 4_294_967_296.0
    }

    /// The roll for one purpose, which `salt` stands for, of the scene's entry `k`.
    pub fn roll(self, k: u32, salt: u32) -> f64 {
        let salted = Wrapping(k) + Wrapping(salt);
        self.roll_with(|xy| -salted * (xy * Wrapping(1_360_117_743) + Wrapping(1_888_038_839)))
    }

    pub fn roll_for_scene(self) -> f64 {
        self.roll_with(|xy| xy * Wrapping(712_977_289) + Wrapping(2_139_937_281))
    }

    fn roll_for_quadrant(self) -> f64 {
        self.roll_with(|xy| -xy * Wrapping(1_870_387_557) - Wrapping(402_451_965))
    }
}

#[derive(Clone, Debug)]
pub struct ObjectDesc {
    pub obj_id: u32,
    pub base_loc: Frame,
    pub freq: F32,
    pub displace_x: F32,
    pub displace_y: F32,
    pub min_scale: F32,
    pub max_scale: F32,
    pub max_rot: F32,
    pub min_slope: F32,
    pub max_slope: F32,
    pub align: bool,
    pub weenie_obj: bool,
}

#[retail(loading)]
impl ObjectDesc {
    /// Where the object stands, from its vertex. The whole scene is turned by so many right angles.
    #[retail(ObjectDesc::Place, 0x005A_5BB0, 0x005A_6CC0)]
    pub fn place(&self, vertex: Vertex, k: u32) -> Vec3 {
        let base = self.base_loc.origin;
        let (mut x, mut y) = (base.x, base.y);
        if self.displace_x > 0.0 {
            x = (vertex.roll(k, 45_773) * self.displace_x + base.x).store();
        }
        if self.displace_y > 0.0 {
            y = (vertex.roll(k, 72_719) * self.displace_y + base.y).store();
        }
        let quadrant = vertex.roll_for_quadrant();
        if quadrant < 0.25 {
            Vec3::new(x, y, base.z)
        } else if quadrant < 0.5 {
            Vec3::new(-y, x, base.z)
        } else if quadrant < 0.75 {
            Vec3::new(-x, -y, base.z)
        } else {
            Vec3::new(y, -x, base.z)
        }
    }

    /// Whether it may stand on ground whose normal has this Z.
    #[retail(ObjectDesc::CheckSlope, 0x0052_F090, 0x0052_FDD0)]
    pub fn check_slope(&self, z_val: F32) -> bool {
        z_val >= self.min_slope && z_val <= self.max_slope
    }

    /// Its frame at a point, with a heading by the dice.
    #[retail(ObjectDesc::GetObjFrame, 0x005A_5D50, 0x005A_6E60)]
    pub fn get_obj_frame(&self, vertex: Vertex, k: u32, loc: Vec3) -> Frame {
        let mut frame = self.base_loc;
        frame.origin = loc;
        if self.max_rot > 0.0 {
            frame.set_heading((vertex.roll(k, 63_127) * self.max_rot).store());
        }
        frame
    }

    /// Its frame at a point, facing up the slope.
    #[retail(ObjectDesc::ObjAlign, 0x005A_5E50, 0x005A_6F60)]
    pub fn obj_align(&self, plane: &Plane, loc: Vec3) -> Frame {
        let mut frame = self.base_loc;
        frame.origin = loc;
        let inwards = -plane.normal;
        frame.set_heading(inwards.get_heading().store());
        frame
    }

    /// Its scale, spread evenly in the logarithm.
    #[retail(ObjectDesc::ScaleObj, 0x0052_F0C0, 0x0052_FE00)]
    pub fn scale_obj(&self, vertex: Vertex, k: u32) -> f64 {
        if self.min_scale == self.max_scale {
            return self.max_scale.wide();
        }
        real::pow(self.max_scale / self.min_scale, vertex.roll(k, 32_593)) * self.min_scale
    }
}
