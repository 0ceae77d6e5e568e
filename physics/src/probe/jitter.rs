//! Random errors in arithmetic, of the size that 32-bit floats make.

use super::Alteration;
use fastrand::Rng;

pub(super) struct Jitter {
    seed: u64,
    rng: Rng,
}

impl Jitter {
    pub fn new(seed: u64) -> Self {
        let rng = Rng::with_seed(seed);
        Self { seed, rng }
    }

    pub fn restart(&mut self) {
        self.rng.seed(self.seed);
    }

    /// Some seeds spare most results, since a port may tip one tie of many and leave the rest.
    pub fn next_error(&mut self) -> Option<Alteration> {
        let one_in = 1 << (2 * (self.seed % 4));
        (self.rng.u32(..one_in) == 0).then(|| {
            let steps = 2.0 * self.rng.f64() - 1.0;
            Alteration::Scale(1.0 + steps * f64::from(f32::EPSILON))
        })
    }
}
