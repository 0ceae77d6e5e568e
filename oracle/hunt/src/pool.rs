//! The plans that got further than those before them, and new plans bred from them.

use fastrand::Rng;

use crate::generate::Plan;
use crate::steer::{Outcome, Steering};

pub type Bytes = Vec<u8>;

/// Making and sending a world costs as much as playing a case. So after the first cases, which find
/// the common bugs, each world is used for several.
const FIRST_SHARED: u64 = 2048;
const CASES_IN_A_WORLD: u64 = 6;

#[derive(Default)]
pub struct Pool {
    plans: Vec<Bytes>,
    pub steering: Steering,
}

impl Pool {
    /// Learns from the study of a case. Keeps its plan if that got further than the others, and
    /// says so.
    pub fn offer(&mut self, plan: Option<&[u8]>, outcome: &Outcome) -> bool {
        let is_new = (self.steering).learn(outcome, plan.map(|_| self.plans.len()));
        let Some(mut plan) = plan.filter(|_| is_new).map(<[u8]>::to_vec) else {
            return false;
        };
        plan.resize(Plan::BYTES, 0);
        self.plans.push(plan);
        true
    }

    /// The plan of a case, which depends only on the seed, the case's number and the pool.
    pub fn breed(&self, seed: u64, case: u64) -> Bytes {
        let first = Pool::first_in_its_world(case);
        let mut plan = self.breed_anew(seed, first);
        if first != case {
            rng_of(seed, case).fill(&mut plan[Plan::MOVEMENT]);
        }
        plan
    }

    /// The same with a world of its own. Half are fresh, since a wedge runs no code that a wall
    /// does not.
    pub fn breed_anew(&self, seed: u64, case: u64) -> Bytes {
        let mut rng = rng_of(seed, case);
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

    pub fn first_in_its_world(case: u64) -> u64 {
        case - case.saturating_sub(FIRST_SHARED) % CASES_IN_A_WORLD
    }

    /// Half lead to a site that has not mattered. Of the rest, later plans reached rarer branches,
    /// and are picked more.
    fn pick(&self, rng: &mut Rng) -> &Bytes {
        let length = self.plans.len();
        let later = rng.usize(..length).max(rng.usize(..length));
        let lead = rng.bool().then(|| self.steering.lead(rng));
        &self.plans[lead.flatten().unwrap_or(later)]
    }
}

fn rng_of(seed: u64, case: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!case).u64(..))
}
