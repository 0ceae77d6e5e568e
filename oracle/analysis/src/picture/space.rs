//! The coordinates that a picture is drawn in.

use asheron_engine::space::{across, rotation};
use asheron_formats::Case;
use asheron_physics::glam::{Affine3A, Vec3};
use asheron_results::picture::Point;
use asheron_scenario::{Hex, Object, Pose, Sphere};

/// What retail sweeps for a mover that has no spheres.
const DUMMY_SPHERE: Sphere = Sphere {
    center: [0.0, 0.0, 0.1],
    radius: 0.1,
};

/// The coordinates of one landblock.
#[derive(Clone, Copy)]
pub(super) struct Space(pub Hex);

impl Space {
    /// The corner of the landblock that has `cell`.
    pub fn offset(self, cell: Hex) -> Vec3 {
        match cell {
            Hex(0) => Vec3::ZERO,
            _ => across(self.0, cell),
        }
    }

    pub fn place(self, cell: Hex, Pose { origin, quat }: Pose) -> Affine3A {
        let origin = self.offset(cell) + Vec3::from(origin);
        Affine3A::from_rotation_translation(rotation(quat).normalize(), origin)
    }
}

/// To the millimetre, which keeps a result small.
pub(super) fn point(vector: Vec3) -> Point {
    vector.to_array().map(rounded)
}

pub(super) fn rounded(metres: f32) -> f32 {
    let rounded = (metres * 1000.0).round() / 1000.0;
    // Adding zero takes the sign off one that was rounded from below.
    match rounded.is_finite() {
        true => rounded + 0.0,
        false => 0.0,
    }
}

/// Retail sweeps the first two.
pub(super) fn swept_spheres(case: &Case, mover: &Object) -> Vec<Sphere> {
    let setup = case.world.file.setup(mover.setup);
    let scaled = |sphere: &Sphere| Sphere {
        center: point(Vec3::from(sphere.center) * mover.scale),
        radius: rounded(sphere.radius * mover.scale),
    };
    match setup.filter(|setup| !setup.spheres.is_empty()) {
        Some(setup) => setup.spheres.iter().take(2).map(scaled).collect(),
        None => vec![DUMMY_SPHERE],
    }
}
