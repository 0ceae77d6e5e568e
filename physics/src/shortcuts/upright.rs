//! A mover that stands upright with its spheres on its own axis, as people do.

use crate::math::{F32, Frame, Quat, Store, Vec3, Wide};
use crate::shapes::Sphere;
use crate::transition::SpherePath;

/// Whether a frame is turned about Z alone, with a finite matrix.
#[inline(always)]
fn is_upright(frame: &Frame) -> bool {
    let (Quat { x, y, .. }, [east, north, up]) = (frame.quat, &frame.axes);
    x == F32::ZERO
        && y == F32::ZERO
        && *up == Wide::new(0.0, 0.0, 1.0)
        && (east.x + east.y + north.x + north.y).is_finite()
}

/// Whether the mover's spheres are straight above its origin for all of a sweep, which takes no
/// rotation but its ends' and those between.
#[inline(always)]
pub fn stays_upright(path: &SpherePath, begin: &Frame, end: &Frame) -> bool {
    let is_on_axis = |it: Vec3| it.x == F32::ZERO && it.y == F32::ZERO && it.z.0.is_finite();
    // The foot's centre is straight above its lowest point.
    is_on_axis(path.local_low_point)
        && (path.num_sphere < 2 || is_on_axis(path.local_sphere[1].center))
        && is_upright(begin)
        && is_upright(end)
}

/// An origin that the mover's points are straight above.
#[derive(Clone, Copy)]
pub struct Upright(Vec3);

impl Upright {
    /// Retail adds zeros of either sign to the origin, which matters only to a negative zero.
    #[inline(always)]
    pub fn at(path: &SpherePath, origin: Vec3) -> Option<Self> {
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
    pub fn centers(self, path: &SpherePath) -> [Vec3; 2] {
        path.local_sphere.map(|it| self.carry(it.center))
    }

    /// Works out the trial spheres afresh.
    #[inline(always)]
    pub fn place_spheres(self, path: &mut SpherePath) {
        path.global_sphere = path.local_sphere.map(|it| Sphere {
            center: self.carry(it.center),
            ..it
        });
        path.global_low_point = self.carry(path.local_low_point);
    }
}
