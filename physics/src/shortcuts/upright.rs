//! A mover that stands upright with its spheres on its own axis, as people do.

use glam::Vec4;

use super::{packed, packed_sphere};
use crate::cells::CellRef;
use crate::math::{F32, Frame, Position, Quat, Store, Vec3};
use crate::shapes::Sphere;
use crate::transition::SpherePath;

/// Of either sign. One test of the bits is quicker than two comparisons.
#[inline(always)]
fn are_zero(a: F32, b: F32) -> bool {
    (a.0.to_bits() | b.0.to_bits()) << 1 == 0
}

/// Whether a frame is turned about Z alone, with a finite matrix.
#[inline(always)]
fn is_upright(frame: &Frame) -> bool {
    let (Quat { x, y, .. }, [east, north, up]) = (frame.quat, &frame.axes);
    are_zero(x, y)
        && (up.x.to_bits() | up.y.to_bits()) << 1 == 0
        && up.z.to_bits() == 1.0_f64.to_bits()
        && (east.x + east.y + north.x + north.y).is_finite()
}

/// Whether the mover's spheres are straight above its origin for all of a sweep, which takes no
/// rotation but its ends' and those between.
#[inline(always)]
fn stays_upright(path: &SpherePath, begin: &Frame, end: &Frame) -> bool {
    let is_on_axis = |it: Vec3| are_zero(it.x, it.y) && it.z.0.is_finite();
    // The foot's centre is straight above its lowest point.
    is_on_axis(path.local_low_point)
        && (path.num_sphere < 2 || is_on_axis(path.local_sphere[1].center))
        && is_upright(begin)
        && is_upright(end)
}

/// An origin that the mover's points are straight above.
#[derive(Clone, Copy)]
struct Upright(Vec3);

impl Upright {
    /// Retail adds zeros of either sign to the origin, which matters only to a negative zero.
    #[inline(always)]
    fn at(path: &SpherePath, origin: Vec3) -> Option<Self> {
        let is_plain = |value: F32| value.0.to_bits() != (-0.0_f32).to_bits();
        (path.stays_upright && is_plain(origin.x) && is_plain(origin.y) && is_plain(origin.z))
            .then_some(Self(origin))
    }

    #[inline(always)]
    fn carry(self, local: Vec3) -> Vec3 {
        Vec3 {
            z: (local.z + self.0.z).store(),
            ..self.0
        }
    }

    #[inline(always)]
    fn centers(self, path: &SpherePath) -> [Vec3; 2] {
        path.local_sphere.map(|it| self.carry(it.center))
    }
}

/// New spheres may be off the axis.
#[inline(always)]
pub fn forget_upright(path: &mut SpherePath, _: &[Sphere], _scale: F32) {
    path.stays_upright = false;
}

#[inline(always)]
pub fn note_upright(
    path: &mut SpherePath,
    _: Option<CellRef>,
    begin: Option<&Position>,
    end: &Position,
) {
    path.stays_upright = stays_upright(path, &begin.unwrap_or(end).frame, &end.frame);
}

/// Does all of `cache_global_curr_center`.
#[inline(always)]
pub fn cache_upright_centers(path: &mut SpherePath) -> Option<()> {
    path.global_curr_center = Upright::at(path, path.curr_pos.frame.origin)?.centers(path);
    Some(())
}

/// Does all of `cache_global_sphere`, where that works the spheres out afresh.
#[inline(always)]
pub fn cache_upright_spheres(path: &mut SpherePath, offset: Option<Vec3>) -> Option<()> {
    let upright = Upright::at(path, path.check_pos.frame.origin).filter(|_| offset.is_none())?;
    path.forget_check_pos();
    path.global_sphere = path.local_sphere.map(|it| Sphere {
        center: upright.carry(it.center),
        ..it
    });
    path.global_low_point = upright.carry(path.local_low_point);
    Some(())
}

#[inline(always)]
pub fn upright_check_centers(path: &SpherePath) -> Option<[Vec3; 2]> {
    Some(Upright::at(path, path.check_pos.frame.origin)?.centers(path))
}

/// The spheres about `check_centers`, but for the sign of a zero.
#[inline(always)]
pub(super) fn trial_spheres(path: &mut SpherePath) -> [Vec4; 2] {
    #[cold]
    fn note_centers(path: &mut SpherePath) -> [Vec3; 2] {
        path.check_centers()
    }

    let [foot, head] = path.local_sphere.map(packed_sphere);
    if path.stays_upright {
        let origin = packed(path.check_pos.frame.origin).extend(0.0);
        return [foot + origin, head + origin];
    }
    let [low, high] = note_centers(path).map(packed);
    let [foot, head] = &path.local_sphere;
    [low.extend(foot.radius.0), high.extend(head.radius.0)]
}
