//! Seeded draws of bugs for builds.

use fastrand::Rng;
use tempfile::TempDir;

use crate::Result;
use crate::bugs::Bug;
use crate::faulty::{Faults, Program};

/// How often a build that panics or spins is drawn again.
const ATTEMPTS: u64 = 20;

/// Deals every bug before it deals any again, as far as their functions allow.
struct Deck<'a> {
    all: &'a [&'a Bug],
    left: Vec<&'a Bug>,
    rng: Rng,
}

impl<'a> Deck<'a> {
    fn new(all: &'a [&'a Bug], seed: u64) -> Self {
        let (left, rng) = (Vec::new(), Rng::with_seed(seed));
        Deck { all, left, rng }
    }

    /// Bugs in `size` different functions.
    fn deal(&mut self, size: usize) -> Result<Vec<&'a Bug>> {
        let mut hand: Vec<&Bug> = Vec::new();
        while hand.len() < size {
            let fits = |bug: &&Bug| hand.iter().all(|held| held.address != bug.address);
            if let Some(place) = self.left.iter().position(fits) {
                hand.push(self.left.remove(place));
            } else if self.all.iter().any(fits) {
                let mut more = self.all.to_vec();
                self.rng.shuffle(&mut more);
                self.left.extend(more);
            } else {
                return Err(format!("only {} functions have a bug to draw", hand.len()).into());
            }
        }
        hand.sort_by_key(|bug| bug.number);
        Ok(hand)
    }
}

/// The build at `place`, from 1, among those with `size` of these bugs, and its core traces. The
/// even places compute in 32 bits.
pub fn build<'a>(
    program: &Program,
    bugs: &'a [&'a Bug],
    size: usize,
    place: usize,
) -> Result<(Faults<'a>, TempDir)> {
    let mut deck = Deck::new(bugs, size as u64);
    for _ in 1..place {
        deck.deal(size)?;
    }
    for attempt in 1..=ATTEMPTS {
        let faults = Faults {
            bugs: deck.deal(size)?,
            in_32_bits: place.is_multiple_of(2),
        };
        if let Some(traces) = program.traces(&faults)? {
            return Ok((faults, traces));
        }
        // A deck of its own leaves the later builds as they are.
        deck = Deck::new(bugs, attempt << 40 | (place as u64) << 20 | size as u64);
    }
    Err(format!("{ATTEMPTS} builds with {size} bugs in a row panic or spin").into())
}
