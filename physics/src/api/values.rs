//! Frames, positions and planes as callers see them.

use glam::{Quat, Vec3};

use crate::CellId;
use crate::math::{self, F32};

/// An origin and a rotation. The rotation is used as given, not normalised.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// In metres.
    pub origin: Vec3,
    /// The identity faces +Y.
    pub rotation: Quat,
}

/// A frame in a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    /// The cell that the object is in.
    pub cell: CellId,
    /// In metres from the south-west corner of the cell's landblock, indoors too.
    pub origin: Vec3,
    /// The identity faces +Y.
    pub rotation: Quat,
}

/// The points `p` where `normal · p + d` is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plane {
    /// Of unit length.
    pub normal: Vec3,
    /// The signed distance of the origin from the plane.
    pub d: f32,
}

impl Frame {
    /// A frame that is not turned.
    pub fn at(origin: Vec3) -> Self {
        Self {
            origin,
            rotation: Quat::IDENTITY,
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.origin.is_finite() && self.rotation.is_finite()
    }
}

impl Position {
    /// A position that faces north.
    pub fn new(cell: CellId, origin: Vec3) -> Self {
        Self {
            cell,
            origin,
            rotation: Quat::IDENTITY,
        }
    }

    /// A position that faces north, in the land cell under a point. The point is measured from the
    /// corner of `landblock`, and may lie in another. `None` off the map.
    pub fn outdoors(landblock: CellId, origin: Vec3) -> Option<Self> {
        let (mut cell, mut point) = (CellId(landblock.0 | 0xFFFF), origin.into());
        (origin.is_finite() && math::landdefs::adjust_to_outside(&mut cell, &mut point))
            .then(|| Self::new(cell, point.into()))
    }

    /// The same spot, turned to a heading in degrees.
    #[must_use]
    pub fn facing(self, degrees: f32) -> Self {
        let mut position = math::Position::from(self);
        position.frame.set_heading(F32(degrees));
        position.into()
    }

    /// From this origin to another's, across landblocks.
    pub fn offset_to(&self, other: &Position) -> Vec3 {
        math::Position::from(*self)
            .get_offset(&(*other).into())
            .into()
    }

    /// From this origin to a point in another position's frame, across landblocks.
    pub fn offset_to_point(&self, other: &Position, local_point: Vec3) -> Vec3 {
        math::Position::from(*self)
            .get_offset_to_point(&(*other).into(), local_point.into())
            .into()
    }

    /// Another position's origin, measured from the corner of this one's landblock.
    pub fn origin_of(&self, other: &Position) -> Vec3 {
        math::Position::from(*self)
            .localtoglobal_origin(&(*other).into())
            .into()
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame {
            origin: self.origin,
            rotation: self.rotation,
        }
    }
}

impl Plane {
    pub(crate) fn is_finite(&self) -> bool {
        self.normal.is_finite() && self.d.is_finite()
    }
}

impl From<Vec3> for math::Vec3 {
    #[inline]
    fn from(v: Vec3) -> Self {
        Self::new(F32(v.x), F32(v.y), F32(v.z))
    }
}

impl From<math::Vec3> for Vec3 {
    #[inline]
    fn from(v: math::Vec3) -> Self {
        Self::new(v.x.0, v.y.0, v.z.0)
    }
}

impl From<Frame> for math::Frame {
    fn from(frame: Frame) -> Self {
        let [x, y, z, w] = frame.rotation.to_array().map(F32);
        Self::new(frame.origin.into(), math::Quat { w, x, y, z })
    }
}

impl From<Position> for math::Position {
    fn from(position: Position) -> Self {
        Self {
            objcell_id: position.cell,
            frame: position.frame().into(),
        }
    }
}

impl From<math::Position> for Position {
    #[inline]
    fn from(position: math::Position) -> Self {
        let math::Quat { w, x, y, z } = position.frame.quat;
        Self {
            cell: position.objcell_id,
            origin: position.frame.origin.into(),
            rotation: Quat::from_xyzw(x.0, y.0, z.0, w.0),
        }
    }
}

impl From<Plane> for math::Plane {
    fn from(plane: Plane) -> Self {
        Self {
            normal: plane.normal.into(),
            d: F32(plane.d),
        }
    }
}

impl From<math::Plane> for Plane {
    #[inline]
    fn from(plane: math::Plane) -> Self {
        Self {
            normal: plane.normal.into(),
            d: plane.d.0,
        }
    }
}

impl crate::RootMotion {
    /// The length of the tick, in seconds.
    pub fn quantum(&self) -> f32 {
        self.quantum.0
    }

    /// Moves and turns for the length of the tick, in metres and radians a second.
    #[inline]
    pub fn apply(&mut self, velocity: Vec3, omega: Vec3) {
        let sequence = crate::motion::Sequence {
            velocity: velocity.into(),
            omega: omega.into(),
        };
        sequence.apply_physics(&mut self.offset, self.quantum.wide(), self.quantum.wide());
    }

    /// Moves on by one of an animation's own position frames.
    pub fn append(&mut self, frame: Frame) {
        let so_far = self.offset;
        self.offset.combine_animated(&so_far, &frame.into());
    }

    /// Replaces all the motion of the tick so far.
    pub fn set(&mut self, frame: Frame) {
        self.offset = frame.into();
    }
}
