//! Measuring a point against many planes at once, in `float`s.

use glam::{Vec3A, Vec4};

/// A bound on what rounding does to a distance, for each metre that goes into it.
const ROUNDING: f32 = 1e-6;
/// Nothing overflows under this, in metres.
const LARGEST: f32 = 1e6;
/// The longest normal that [`ROUNDING`] allows for.
pub const LONGEST_NORMAL: f32 = 1.01;

/// A bit for each plane.
pub type Mask = u32;

/// The X, Y, Z and D of four planes.
type Four = [Vec4; 4];

#[derive(Clone, Debug)]
pub struct Planes {
    /// Most solids and rooms have no more.
    first_eight: [Four; 2],
    others: Box<[Four]>,
    /// The most that a plane brings into a distance, in metres.
    size: f32,
}

/// The planes that a point is surely beyond a limit of. Near a limit it is in neither.
#[derive(Clone, Copy)]
pub struct Sides {
    pub above: Mask,
    pub below: Mask,
}

impl Planes {
    /// None if they are too many or too odd. `travel` is how far they have been moved, in metres.
    pub fn new(planes: &[Vec4], travel: f32) -> Option<Self> {
        let is_plain = |it: &Vec4| it.truncate().length() < LONGEST_NORMAL && it.w.abs() < LARGEST;
        if planes.len() > Mask::BITS as usize || !planes.iter().all(is_plain) {
            return None;
        }
        // No comparison holds for a NaN, so a spare lane sets no bit.
        let plane = |index: usize| planes.get(index).copied().unwrap_or(Vec4::NAN);
        let four_from = |first: usize| {
            [0, 1, 2, 3].map(|part| Vec4::from([0, 1, 2, 3].map(|lane| plane(first + lane)[part])))
        };
        Some(Self {
            first_eight: [0, 4].map(four_from),
            others: (8..planes.len()).step_by(4).map(four_from).collect(),
            size: planes.iter().map(|it| it.w.abs()).fold(0.0, f32::max) + travel,
        })
    }

    /// Those from which a point's signed distance is surely under `low`, and surely over `high`,
    /// which is no larger in size.
    #[inline(always)]
    pub fn sides(&self, point: Vec3A, low: f32, high: f32) -> Sides {
        let mut sides = Sides { above: 0, below: 0 };
        let size = point.abs().element_sum() + (low.abs() + self.size);
        if !(size < LARGEST) {
            return sides;
        }
        let doubt = size * ROUNDING;
        let (low, high) = (Vec4::splat(low - doubt), Vec4::splat(high + doubt));
        let [x, y, z] = point.to_array().map(Vec4::splat);
        let mut measure = |&[a, b, c, d]: &Four| {
            let distance = (a * x + b * y) + (c * z + d);
            sides.above = sides.above << 4 | distance.cmpgt(high).bitmask();
            sides.below = sides.below << 4 | distance.cmplt(low).bitmask();
        };
        self.others.iter().rev().for_each(&mut measure);
        measure(&self.first_eight[1]);
        measure(&self.first_eight[0]);
        sides
    }
}
