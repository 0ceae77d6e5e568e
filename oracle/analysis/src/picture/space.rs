//! The coordinates that a picture is drawn in.

use asheron_formats::Case;
use asheron_formats::LANDBLOCK_METRES;
use asheron_physics::glam::{Affine3A, Quat, Vec3};
use asheron_results::picture::Point;
use asheron_scenario::{Hex, Pose, Sphere};

/// What retail sweeps for a mover that has no spheres.
const DUMMY_SPHERE: Sphere = Sphere {
    center: [0.0, 0.0, 0.1],
    radius: 0.1,
};

/// The coordinates of one landblock.
#[derive(Clone, Copy)]
pub(super) struct Space(Hex);

impl Space {
    pub fn of(cell: Hex) -> Self {
        Space(cell)
    }

    /// The corner of the landblock that has `cell`.
    pub fn offset(self, cell: Hex) -> Vec3 {
        let corner = |Hex(id): Hex| Vec3::new((id >> 24) as f32, (id >> 16 & 0xFF) as f32, 0.0);
        match cell {
            Hex(0) => Vec3::ZERO,
            _ => (corner(cell) - corner(self.0)) * LANDBLOCK_METRES,
        }
    }

    pub fn place(self, cell: Hex, Pose { origin, quat }: Pose) -> Affine3A {
        Affine3A::from_rotation_translation(rotation(quat), self.offset(cell) + Vec3::from(origin))
    }
}

pub(super) fn rotation([w, x, y, z]: [f32; 4]) -> Quat {
    Quat::from_xyzw(x, y, z, w).normalize()
}

/// To the millimetre, which keeps a result small.
pub(super) fn point(vector: Vec3) -> Point {
    vector.to_array().map(rounded)
}

pub(super) fn rounded(metres: f32) -> f32 {
    let rounded = (metres * 1000.0).round() / 1000.0;
    // Adding zero takes the sign off one that was rounded from below.
    if rounded.is_finite() {
        rounded + 0.0
    } else {
        0.0
    }
}

/// Retail sweeps the first two.
pub(super) fn mover_spheres(case: &Case) -> Vec<Sphere> {
    let mover = &case.scenario.mover;
    let setup = (case.world.file.setups.iter()).find(|setup| setup.id == mover.setup);
    let scaled = |sphere: &Sphere| Sphere {
        center: point(Vec3::from(sphere.center) * mover.scale),
        radius: rounded(sphere.radius * mover.scale),
    };
    match setup.filter(|setup| !setup.spheres.is_empty()) {
        Some(setup) => setup.spheres.iter().take(2).map(scaled).collect(),
        None => vec![DUMMY_SPHERE],
    }
}
