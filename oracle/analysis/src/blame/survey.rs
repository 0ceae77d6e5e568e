//! The spectrum: which sites each frame reaches, and which way they go there.

use asheron_physics::probe::{
    Alteration, Hit, Probe, Site, SiteKind, Switch, Visit, functions, sites,
};

use super::study::{At, Study};
use super::trial::Reach;
use crate::parallel::par_map;

/// A frame that needs more fuel than this is too slow to experiment on.
const MAX_FUEL: u64 = 2_000_000;
/// The bits of [`Hit::outcomes`] that are even, such as false and COLLIDED, and those that are odd.
const WAYS: [u8; 2] = [0b0101_0101, 0b1010_1010];

/// A site and one of the two ways through it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Way(usize);

impl Way {
    pub fn both(site: &Site) -> [Way; 2] {
        [Way(2 * site.index), Way(2 * site.index + 1)]
    }

    pub fn taken(hit: &Hit) -> impl Iterator<Item = Way> {
        let ways = Way::both(hit.site).into_iter().zip(WAYS);
        let outcomes = hit.outcomes;
        ways.filter(move |(_, bits)| outcomes & bits != 0)
            .map(|(way, _)| way)
    }

    /// The ways that a switch would change.
    pub fn changed_by(switch: &Switch) -> Vec<Way> {
        let [when_false, when_true] = Way::both(switch.site);
        match switch.alteration {
            Alteration::Set(0.0) if is_decision(switch.site) => vec![when_true],
            Alteration::Set(1.0) if is_decision(switch.site) => vec![when_false],
            _ => vec![when_false, when_true],
        }
    }
}

/// The hooks that quirks hang on are no part of retail.
pub(super) fn is_retail(site: &Site) -> bool {
    !site.text.trim_start_matches('!').starts_with("quirk!")
}

pub(super) fn is_decision(site: &Site) -> bool {
    matches!(
        site.kind,
        SiteKind::Condition | SiteKind::Comparison(_) | SiteKind::Pattern
    )
}

/// The ways that one run took.
#[derive(Clone, Default)]
pub(super) struct Footprint {
    bits: Vec<u64>,
    pub fuel: u64,
}

impl Footprint {
    fn of(probe: &Probe) -> Self {
        let mut bits = vec![0; (2 * sites().len()).div_ceil(64)];
        for Way(way) in probe.coverage().iter().flat_map(Way::taken) {
            bits[way / 64] |= 1 << (way % 64);
        }
        let fuel = probe.fuel_spent();
        Footprint { bits, fuel }
    }

    pub fn has(&self, Way(way): Way) -> bool {
        self.bits
            .get(way / 64)
            .is_some_and(|word| word >> (way % 64) & 1 != 0)
    }

    pub fn has_any(&self, ways: &[Way]) -> bool {
        ways.iter().any(|&way| self.has(way))
    }

    /// Whether it was played to its end.
    pub fn is_usable(&self) -> bool {
        !self.bits.is_empty()
    }

    fn add_to(&self, counts: &mut [u32]) {
        for (place, mut word) in self.bits.iter().copied().enumerate() {
            while word != 0 {
                counts[place * 64 + word.trailing_zeros() as usize] += 1;
                word &= word - 1;
            }
        }
    }
}

/// One run in detail.
pub(super) struct FrameDetail {
    pub at: At,
    pub reach: Reach,
    pub hits: Vec<Hit>,
    /// By site, and then in order of time.
    visits: Vec<Visit>,
    pub footprint: Footprint,
}

impl FrameDetail {
    pub fn new(study: &Study<'_>, at: At, reach: Reach) -> Option<Self> {
        let mut probe = Probe::new().covering(functions());
        if reach == Reach::Frame {
            probe = probe.with_trail();
        }
        study.trial(at, reach, &mut probe, MAX_FUEL)?;
        let mut visits = probe.trail().to_vec();
        visits.sort_by_key(|visit| visit.site.index);
        Some(FrameDetail {
            at,
            reach,
            hits: probe.coverage().to_vec(),
            visits,
            footprint: Footprint::of(&probe),
        })
    }

    pub fn retail_hits(&self) -> impl Iterator<Item = &Hit> {
        self.hits.iter().filter(|hit| is_retail(hit.site))
    }

    pub fn visits_to(&self, site: &Site) -> &[Visit] {
        let start = self.visits.partition_point(|it| it.site.index < site.index);
        let later = &self.visits[start..];
        &later[..later.partition_point(|it| it.site.index == site.index)]
    }

    /// Enough for a switched run that is not spinning.
    pub fn fuel(&self) -> u64 {
        allowance(self.footprint.fuel)
    }
}

pub(super) fn allowance(fuel: u64) -> u64 {
    3 * fuel + 3000
}

/// Every frame's footprint.
pub(super) struct Survey {
    footprints: Vec<Vec<Footprint>>,
    /// The frames that agree, shuffled.
    pub passing: Vec<At>,
    /// How many of them take each way.
    in_passing: Vec<u32>,
}

impl Survey {
    pub fn new(study: &Study<'_>) -> Self {
        let of_trace = |trace: usize| {
            let mut probe = Probe::new().covering(functions());
            let of_frame = |frame| {
                let trial = study.trial(At { trace, frame }, Reach::Frame, &mut probe, MAX_FUEL);
                trial.map_or_else(Footprint::default, |_| Footprint::of(&probe))
            };
            (0..study.results[trace].len()).map(of_frame).collect()
        };
        let mut survey = Survey {
            footprints: par_map(0..study.traces.len(), of_trace),
            passing: study.passing().collect(),
            in_passing: Vec::new(),
        };
        fastrand::Rng::with_seed(0).shuffle(&mut survey.passing);
        survey.in_passing = survey.count(&survey.passing);
        survey
    }

    pub fn footprint(&self, at: At) -> &Footprint {
        &self.footprints[at.trace][at.frame]
    }

    fn count(&self, frames: &[At]) -> Vec<u32> {
        let mut counts = vec![0; 2 * sites().len()];
        for &at in frames {
            self.footprint(at).add_to(&mut counts);
        }
        counts
    }

    pub fn spectrum(&self, diverged: &[At]) -> Spectrum<'_> {
        Spectrum {
            diverged: diverged.len(),
            passing: self.passing.len(),
            in_diverged: self.count(diverged),
            in_passing: &self.in_passing,
        }
    }
}

/// How often each way is taken in some diverged frames, and in those that agree.
pub(super) struct Spectrum<'a> {
    pub diverged: usize,
    passing: usize,
    in_diverged: Vec<u32>,
    in_passing: &'a [u32],
}

impl Spectrum<'_> {
    pub fn counts(&self, Way(way): Way) -> (u32, u32) {
        (self.in_diverged[way], self.in_passing[way])
    }

    /// From 0 to 1. It is like Ochiai's measure, but harder on a way that some diverged frames
    /// never take, since a mutation has to run to do harm and need not do harm when it runs.
    pub fn suspicion(&self, way: Way) -> f64 {
        let (diverged, agreeing) = self.counts(way);
        let recall = f64::from(diverged) / self.diverged as f64;
        let precision = f64::from(diverged) / f64::from(diverged + agreeing).max(1.0);
        // A way that every frame takes says nothing, however many of them diverge.
        let chance = self.diverged as f64 / (self.diverged + self.passing) as f64;
        let lift = (precision - chance).max(0.0) / (1.0 - chance).max(f64::MIN_POSITIVE);
        recall.powi(2) * lift.sqrt()
    }

    pub fn suspicion_of(&self, hit: &Hit) -> f64 {
        Way::taken(hit)
            .map(|way| self.suspicion(way))
            .fold(0.0, f64::max)
    }
}
