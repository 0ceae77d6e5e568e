//! The plans that reached a branch first, and new plans bred from them.

use fastrand::Rng;

use crate::generate::Plan;

pub type Bytes = Vec<u8>;

#[derive(Default)]
pub struct Pool {
    plans: Vec<Bytes>,
    reached: Vec<bool>,
}

impl Pool {
    pub fn branches(&self) -> usize {
        self.reached.iter().filter(|&&reached| reached).count()
    }

    /// Keeps the plan if it reaches a new branch, and says so.
    pub fn offer(&mut self, plan: &[u8], branches: &[u32]) -> bool {
        let mut is_new = false;
        for &branch in branches {
            let branch = branch as usize;
            if self.reached.len() <= branch {
                self.reached.resize(branch + 1, false);
            }
            is_new |= !std::mem::replace(&mut self.reached[branch], true);
        }
        if is_new {
            let mut plan = plan.to_vec();
            plan.resize(Plan::BYTES, 0);
            self.plans.push(plan);
        }
        is_new
    }

    /// The plan of a case, which depends only on the seed, the case's number and the pool. Half
    /// are fresh, since a wedge runs no code that a wall does not.
    pub fn breed(&self, seed: u64, case: u64) -> Bytes {
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!case).u64(..));
        if self.plans.is_empty() || rng.bool() {
            return (0..Plan::BYTES).map(|_| rng.u8(..)).collect();
        }
        let mut plan = self.pick(&mut rng).clone();
        for _ in 0..rng.usize(1..=16) {
            let at = rng.usize(..Plan::BYTES);
            match rng.u8(..8) {
                0..4 => plan[at] = rng.u8(..),
                4..7 => plan[at] = plan[at].saturating_add_signed(rng.i8(-8..=8)),
                _ => {
                    let piece = at..Plan::BYTES.min(at + rng.usize(4..32));
                    plan[piece.clone()].copy_from_slice(&self.pick(&mut rng)[piece]);
                }
            }
        }
        plan
    }

    /// Later plans reached rarer branches, and are picked more.
    fn pick(&self, rng: &mut Rng) -> &Bytes {
        let length = self.plans.len();
        &self.plans[rng.usize(..length).max(rng.usize(..length))]
    }
}
