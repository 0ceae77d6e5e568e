//! `Position`: a frame within a cell's landblock.

use super::{CellId, Dot, F32, Frame, Vec3, landdefs, real};
use crate::annotation::{Fields, retail};

#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct Position {
    pub objcell_id: CellId,
    #[field(flatten)]
    pub frame: Frame,
}

#[retail]
impl Position {
    /// From this landblock's corner to that of `p`.
    #[inline]
    pub fn block_offset(&self, p: &Position) -> Vec3 {
        landdefs::get_block_offset(self.objcell_id, p.objcell_id)
    }

    /// A point local to `p`, in this position's own frame.
    #[retail(Position::localtolocal, 0x0045_27F0, 0x0045_2830, vectors)]
    #[inline]
    pub fn localtolocal(&self, p: &Position, v: Vec3) -> Vec3 {
        self.block_to_local(self.block_offset(p), p.local_to_block(v))
    }

    /// The first half of `localtolocal`, which is the same for every obstacle.
    #[retail(within = 0x0045_27F0)]
    #[inline(always)]
    pub fn local_to_block(&self, v: Vec3) -> Vec3 {
        (self.frame.global_xyz(v) + self.frame.origin).store()
    }

    /// The second half: a point of the landblock at an offset, in this position's own frame.
    #[retail(within = 0x0045_27F0)]
    #[inline(always)]
    pub fn block_to_local(&self, block_offset: Vec3, point: Vec3) -> Vec3 {
        self.frame.globaltolocal((block_offset + point).store())
    }

    /// The origin of `p`, in this position's landblock.
    #[retail(Position::localtoglobal, 0x0045_28C0, 0x0045_2900, vectors)]
    pub fn localtoglobal_origin(&self, p: &Position) -> Vec3 {
        (self.block_offset(p) + p.frame.origin).store()
    }

    /// A point local to `p`, in this position's landblock.
    #[retail(Position::localtoglobal, 0x0045_6180, 0x0045_62A0, vectors)]
    #[inline]
    pub fn localtoglobal(&self, p: &Position, v: Vec3) -> Vec3 {
        let in_its_block = (p.frame.global_xyz(v) + p.frame.origin).store();
        (self.block_offset(p) + in_its_block).store()
    }

    /// A local direction in global terms.
    #[retail(Position::localtoglobalvec, 0x0045_6220, 0x0045_6340, vectors)]
    #[inline]
    pub fn localtoglobalvec(&self, v: Vec3) -> Vec3 {
        self.frame.global_xyz(v).store()
    }

    /// A global direction in local terms.
    #[retail(Position::globaltolocalvec, 0x0050_C420, 0x0050_CEF0, vectors)]
    pub fn globaltolocalvec(&self, v: Vec3) -> Vec3 {
        self.frame.local_xyz(v).store()
    }

    /// Moves to the land cell, and the landblock, that the origin lies over.
    #[retail(Position::adjust_to_outside, 0x0050_4A40, 0x0050_54A0, vectors)]
    pub fn adjust_to_outside(&mut self) {
        landdefs::adjust_to_outside(&mut self.objcell_id, &mut self.frame.origin);
    }

    /// The land cell that the origin lies over, or none off the map.
    #[retail(Position::get_outside_cell_id, 0x0045_27B0, 0x0045_27F0, loading)]
    pub fn get_outside_cell_id(&self) -> CellId {
        let (mut cell_id, mut loc) = (self.objcell_id, self.frame.origin);
        landdefs::adjust_to_outside(&mut cell_id, &mut loc);
        cell_id
    }

    /// The origin within the landblock.
    #[retail(Position::get_origin, 0x0050_6DC0, vectors)]
    pub fn get_origin(&self) -> Vec3 {
        self.frame.origin
    }

    /// From here to `p`, across landblocks.
    #[retail(Position::get_offset, 0x0050_9F60, 0x0050_AA30, vectors)]
    #[inline]
    pub fn get_offset(&self, p: &Position) -> Vec3 {
        ((self.block_offset(p) + p.frame.origin).round_yz() - self.frame.origin).store()
    }

    /// From here to a point local to `p`, across landblocks.
    #[retail(Position::get_offset, 0x0050_D920, 0x0050_E3F0, vectors)]
    pub fn get_offset_to_point(&self, p: &Position, v: Vec3) -> Vec3 {
        let in_its_block = (p.frame.global_xyz(v) + p.frame.origin).round_z();
        ((self.block_offset(p) + in_its_block).round_xz() - self.frame.origin).store()
    }

    /// This position as seen from `p2`.
    #[retail(Position::subtract2, 0x0055_5A90, 0x0055_66B0, vectors)]
    pub fn subtract2(&self, p2: &Position) -> Frame {
        let mut relative = Frame::IDENTITY;
        relative.subtract2(&self.frame, &p2.frame);
        relative.origin = p2.localtolocal(self, Vec3::ZERO);
        relative
    }

    /// The distance between the origins.
    #[retail(Position::distance, 0x005A_94B0, 0x005A_A560, vectors)]
    pub fn distance(&self, p: &Position) -> f64 {
        self.get_offset(p).squared_xyz().sqrt()
    }

    /// The compass heading from here to `p`, in degrees.
    #[retail(Position::heading, 0x005A_9520, 0x005A_A5D0, vectors)]
    pub fn heading(&self, p: &Position) -> f64 {
        let mut direction = self.get_offset(p).horizontal();
        if direction.normalize_check_small() {
            return 0.0;
        }
        real::compass_heading(direction.x.wide(), direction.y.wide())
    }

    /// The distance less two radii. Despite the name, a difference in height counts.
    #[retail(Position::cylinder_distance_no_z, 0x005A_98B0, 0x005A_A960, vectors)]
    pub fn cylinder_distance_no_z(r1: F32, p1: &Position, r2: F32, p2: &Position) -> f64 {
        p1.get_offset(p2).squared_xyz().sqrt() - (r1 + r2)
    }
}
