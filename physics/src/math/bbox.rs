//! `BBox`: a box along the axes.

use super::{Position, Vec3};
use crate::annotation::{Fields, quirk, retail};

#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct BBox {
    #[field("m_vMin")]
    pub min: Vec3,
    #[field("m_vMax")]
    pub max: Vec3,
}

#[retail]
impl BBox {
    pub fn at(point: Vec3) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    /// In the order in which retail transforms them.
    pub fn corners(&self) -> [Vec3; 8] {
        let Self { min, max } = *self;
        [
            min,
            max,
            Vec3::new(max.x, max.y, min.z),
            Vec3::new(max.x, min.y, max.z),
            Vec3::new(min.x, max.y, max.z),
            Vec3::new(min.x, max.y, min.z),
            Vec3::new(max.x, min.y, min.z),
            Vec3::new(min.x, min.y, max.z),
        ]
    }

    /// Grows to hold a point.
    #[retail(BBox::AdjustBBox, 0x0053_4150, 0x0053_4E90, vectors)]
    pub fn adjust_bbox(&mut self, vc: Vec3) {
        if vc.x < self.min.x {
            self.min.x = vc.x;
        }
        if vc.y < self.min.y {
            self.min.y = vc.y;
        }
        if vc.z < self.min.z {
            self.min.z = vc.z;
        }
        if vc.x > self.max.x {
            self.max.x = vc.x;
        }
        if vc.y > self.max.y {
            self.max.y = vc.y;
        }
        if vc.z > self.max.z {
            self.max.z = vc.z;
        }
    }

    /// Becomes the bounds, in the frame of `to_pos`, of a box local to `from_pos`.
    #[retail(BBox::LocalToLocal, 0x005B_1E60, 0x005B_2F10, vectors)]
    pub fn local_to_local(&mut self, from_box: &BBox, from_pos: &Position, to_pos: &Position) {
        let [first, second, others @ ..] = from_box.corners();
        *self = BBox::at(to_pos.localtolocal(from_pos, first));
        self.adjust_bbox(to_pos.localtolocal(from_pos, second));
        quirk!(AceBoxCorners => *self = unordered_box(from_box, |at| to_pos.localtolocal(from_pos, at)));
        for corner in others {
            self.adjust_bbox(to_pos.localtolocal(from_pos, corner));
        }
    }

    /// Becomes the bounds, in the landblock of `to_pos`, of a box local to `from_pos`.
    #[retail(BBox::LocalToGlobal, 0x005B_2120, 0x005B_31D0, vectors)]
    pub fn local_to_global(&mut self, from_box: &BBox, from_pos: &Position, to_pos: &Position) {
        let [first, second, others @ ..] = from_box.corners();
        *self = BBox::at(to_pos.localtoglobal(from_pos, first));
        self.adjust_bbox(to_pos.localtoglobal(from_pos, second));
        quirk!(AceBoxCorners => *self = unordered_box(from_box, |at| to_pos.localtoglobal(from_pos, at)));
        for corner in others {
            self.adjust_bbox(to_pos.localtoglobal(from_pos, corner));
        }
    }
}
