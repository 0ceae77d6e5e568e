//! Which sites a run reached, and how each came out.

use super::{Site, sites};

/// The two sides of a comparison of numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Operands {
    /// The left side.
    pub left: f64,
    /// The right side.
    pub right: f64,
    /// Whether they are floats.
    pub are_real: bool,
}

impl Operands {
    /// How far the comparison was from a tie.
    pub fn gap(&self) -> f64 {
        (self.left - self.right).abs()
    }
}

/// One visit to a site, as it was before any alteration.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Visit {
    /// Where.
    pub site: &'static Site,
    /// How many visits to this site came before it: what [`Switch::visit`](super::Switch) takes.
    pub number: u32,
    /// 0 or 1 for a decision, retail's number for a state, an integer up to 7, and otherwise 0.
    pub outcome: u8,
    /// The sides of a comparison of numbers.
    pub operands: Option<Operands>,
}

/// All visits of a run to one site.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Where.
    pub site: &'static Site,
    /// How many there were.
    pub visits: u32,
    /// Bit `n` is set if some visit had [outcome](Visit::outcome) `n`.
    pub outcomes: u8,
    /// For a comparison of floats: the number and sides of the visit that was nearest a tie.
    pub nearest_tie: Option<(u32, Operands)>,
    /// For a real number, three times over, or a vector: the latest one.
    pub value: Option<[f64; 3]>,
}

pub(super) struct Coverage {
    /// For each site, its place in `hits` counted from 1, or 0.
    places: Vec<u32>,
    pub hits: Vec<Hit>,
    pub trail: Option<Vec<Visit>>,
}

impl Coverage {
    pub fn new() -> Self {
        Self {
            places: vec![0; sites().len()],
            hits: Vec::new(),
            trail: None,
        }
    }

    pub fn clear(&mut self) {
        for hit in self.hits.drain(..) {
            self.places[hit.site.index] = 0;
        }
        if let Some(trail) = &mut self.trail {
            trail.clear();
        }
    }

    /// Follows a [`note`](Self::note) of the same site.
    pub fn note_value(&mut self, site: usize, value: [f64; 3]) {
        self.hits[self.places[site] as usize - 1].value = Some(value);
    }

    #[inline]
    pub fn note(&mut self, site: usize, outcome: u8, operands: Option<Operands>) {
        if self.places[site] == 0 {
            self.hits.push(Hit {
                site: &sites()[site],
                visits: 0,
                outcomes: 0,
                nearest_tie: None,
                value: None,
            });
            self.places[site] = self.hits.len() as u32;
        }
        let hit = &mut self.hits[self.places[site] as usize - 1];
        let number = hit.visits;
        hit.visits += 1;
        hit.outcomes |= 1 << outcome;
        if let Some(sides) = operands.filter(|sides| sides.are_real && !sides.gap().is_nan())
            && hit.nearest_tie.is_none_or(|(_, n)| sides.gap() < n.gap())
        {
            hit.nearest_tie = Some((number, sides));
        }
        if let Some(trail) = &mut self.trail {
            trail.push(Visit {
                site: hit.site,
                number,
                outcome,
                operands,
            });
        }
    }
}
