//! Measuring a point against many planes at once, in `float`s.

use glam::{Vec3A, Vec4, Vec4Swizzles};

/// A bound on what rounding does to a distance, for each metre that goes into it.
const ROUNDING: f32 = 2e-6;
/// Nothing overflows under this, in metres.
pub const LARGEST: f32 = 1e6;
/// The longest normal that [`ROUNDING`] allows for.
pub const LONGEST_NORMAL: f32 = 1.01;

/// Two bits for each plane, for a point that is surely under a low limit or over a high one.
pub type Sides = u64;

pub const MOST_PLANES: usize = Sides::BITS as usize / 2;
pub const BELOW_ANY: Sides = 0x0F0F_0F0F_0F0F_0F0F;

pub const fn below(plane: usize) -> Sides {
    1 << (plane / 4 * 8 + plane % 4)
}

pub const fn above(plane: usize) -> Sides {
    below(plane) << 4
}

/// The X, Y, Z and D of four planes.
pub type Four = [Vec4; 4];

pub fn four_of(planes: [Vec4; 4]) -> Four {
    [0, 1, 2, 3].map(|part| Vec4::from(planes.map(|plane| plane[part])))
}

#[inline(always)]
pub fn distances(&[a, b, c, d]: &Four, point: Vec3A) -> Vec4 {
    let [x, y, z] = point.to_array().map(Vec4::splat);
    (a * x + b * y) + (c * z + d)
}

/// The sum of four numbers, whatever their signs.
#[inline(always)]
pub fn total_size(numbers: Vec4) -> f32 {
    let pairs = numbers.abs() + numbers.abs().zwxy();
    pairs.x + pairs.y
}

#[derive(Clone, Debug)]
pub struct Planes {
    /// Most solids and rooms have no more.
    first_eight: [Four; 2],
    others: Box<[Four]>,
    /// The most that a plane brings into a distance, in metres.
    size: f32,
}

impl Planes {
    /// None if they are too many or too odd. `travel` is how far they have been moved, in metres.
    pub fn new(planes: &[Vec4], travel: f32) -> Option<Self> {
        let is_plain = |it: &Vec4| it.truncate().length() < LONGEST_NORMAL && it.w.abs() < LARGEST;
        if planes.len() > MOST_PLANES || !planes.iter().all(is_plain) {
            return None;
        }
        // No comparison holds for a NaN, so a spare lane sets no bit.
        let plane = |index: usize| planes.get(index).copied().unwrap_or(Vec4::NAN);
        let four_from = |first: usize| four_of([0, 1, 2, 3].map(|lane| plane(first + lane)));
        Some(Self {
            first_eight: [0, 4].map(four_from),
            others: (8..planes.len()).step_by(4).map(four_from).collect(),
            size: planes.iter().map(|it| it.w.abs()).fold(0.0, f32::max) + travel,
        })
    }

    /// In every lane, how far out a distance may be that rests on these numbers. None if they are
    /// too large to say.
    #[inline(always)]
    pub fn doubt(&self, numbers: Vec4) -> Option<Vec4> {
        let size = total_size(numbers) + self.size;
        (size < LARGEST).then(|| Vec4::splat(size * ROUNDING))
    }

    /// Those from which a point's signed distance is under `low`, and over `high`.
    #[inline(always)]
    pub fn sides(&self, point: Vec3A, low: Vec4, high: Vec4) -> Sides {
        let measure = |four: &Four| {
            let distance = distances(four, point);
            Sides::from(distance.cmpgt(high).bitmask() << 4 | distance.cmplt(low).bitmask())
        };
        let mut sides = measure(&self.first_eight[1]) << 8 | measure(&self.first_eight[0]);
        for (index, four) in self.others.iter().enumerate() {
            sides |= measure(four) << (16 + 8 * index);
        }
        sides
    }
}
