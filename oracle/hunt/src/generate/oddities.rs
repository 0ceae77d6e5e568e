//! What few objects are like: with two kinds of shape, with one flag alone, or far from their origin.

use asheron_physics::State;
use asheron_scenario::{CylSphere, Setup, Sphere};
use glam::Vec3;

use super::plan::{Oddity, Parameter};

/// Now and then, a state with any one flag turned over, or with that flag and no other.
pub(super) fn with_odd_flag(state: State, [how, which]: [Parameter; 2]) -> State {
    let flags: Vec<_> = State::all().iter().collect();
    let flag = which.pick(&flags);
    match how.index(24) {
        22 => state ^ flag,
        23 => flag,
        _ => state,
    }
}

impl Oddity {
    /// Gives a setup more kinds of shape, of which retail tests only one. Returns the flag that
    /// says which.
    pub fn mix_shapes(&self, setup: &mut Setup, shape: State) -> State {
        let radius = self.size.between(0.3, 1.0);
        let post = CylSphere {
            low_pt: [0.0; 3],
            height: 2.5,
            radius,
        };
        let ball = Sphere {
            center: [0.0, 0.0, 0.6],
            radius,
        };
        let (posts, balls, shape) = match self.shapes.index(40) {
            35 | 36 => (true, false, shape),
            37 => (false, true, shape),
            38 => (true, true, shape),
            39 => (self.size.one_in(2), true, shape ^ State::HAS_PHYSICS_BSP),
            _ => return shape,
        };
        setup.cylspheres.extend(posts.then_some(post));
        setup.spheres.extend(balls.then_some(ball));
        shape
    }

    /// How much longer a solid is, to the right or else the left. Its origin stays at its middle,
    /// which may be two land cells from the mover.
    pub fn stretch(&self) -> f32 {
        match self.span.index(32) {
            28 | 29 => self.size.between(10.0, 130.0),
            30 => -self.size.between(10.0, 130.0),
            _ => 0.0,
        }
    }

    /// From its shapes to its origin, in its own axes.
    pub fn offset(&self) -> Vec3 {
        match self.span.index(32) {
            26 => Vec3::Y * self.size.between(-5.0, 5.0),
            27 => Vec3::X * self.size.between(-3.0, 3.0),
            31 => {
                Vec3::new(1.0, self.shapes.between(-1.0, 1.0), 0.0) * self.size.between(-50.0, 50.0)
            }
            _ => Vec3::ZERO,
        }
    }

    /// A part's own scale.
    pub fn part_scale(&self) -> [f32; 3] {
        match self.part.index(32) {
            30 => [self.size.between(0.7, 1.4); 3],
            31 => [1.0, 1.2, self.size.between(0.7, 1.4)],
            _ => [1.0; 3],
        }
    }

    /// Whether its first part is only drawn.
    pub fn has_a_hollow_part(&self) -> bool {
        self.part.index(32) == 29
    }
}

/// Moves every shape of a setup.
pub(super) fn shift(setup: &mut Setup, by: Vec3) {
    let parts = setup.parts.iter_mut().map(|it| &mut it.frame.origin);
    let posts = setup.cylspheres.iter_mut().map(|it| &mut it.low_pt);
    let balls = setup.spheres.iter_mut().chain([&mut setup.sorting_sphere]);
    for point in parts.chain(posts).chain(balls.map(|it| &mut it.center)) {
        *point = (Vec3::from(*point) + by).into();
    }
}
