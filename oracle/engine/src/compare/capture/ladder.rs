//! The rules of `frames_stationary_fall`, which act between two records and need no geometry.
//!
//! When a falling mover's step is blocked, retail counts it, and keeps the count in
//! `transient_state`. At 2 the velocity goes, and at 3 the mover is stood on a level plane.

use asheron_formats::Provenance;
use asheron_formats::openac::Call;
use asheron_physics::Transient;
use asheron_physics::probe::function_at;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{Divergence, Suspect};
use asheron_scenario::{Hex, State};

use crate::captured::MoverShape;
use crate::compare::options::Options;

const FALL: Transient = Transient::STATIONARY_FALL;
const STOP: Transient = Transient::STATIONARY_STOP;
const STUCK: Transient = Transient::STATIONARY_STUCK;
const RUNGS: Transient = FALL.union(STOP).union(STUCK);
/// An upward speed that no rounding explains, in m/s.
const RISING: f32 = 0.01;

const UNCOUNTED: &str = "the next record has no count of it, so the mover can hang in the air";
const ONE_BIT_A_RUNG: &str =
    "the count is kept as one bit, where retail has 0x10, 0x30 and then none";
const MISCOUNTED: &str = "the count does not rise by one";
const KEPT_SPEED: &str = "the count reaches 2 and the mover keeps its upward speed";

type Ruling = Result<(), Box<Divergence>>;

#[derive(Default)]
pub(super) struct Ladder {
    has_seen_a_rung: bool,
    /// The pairs that a rule applied to, then those that broke each rule.
    blocked: usize,
    uncounted: usize,
    one_bit_a_rung: usize,
    miscounted: usize,
    kept_speed: usize,
}

impl Ladder {
    pub fn see(&mut self, call: &Call) {
        let mut bodies = call.body_before.iter().chain(&call.body_after);
        self.has_seen_a_rung |= bodies.any(|body| body.flags().intersects(RUNGS));
    }

    /// What came of `call`, as the next moving record shows. `None` if no rule applies.
    pub fn judge(&mut self, call: &Call, next: &Call, options: &Options) -> Option<Ruling> {
        let (before, after) = call.body_before.zip(next.body_before)?;
        // Without a hit the transition failed before its first step, and the ladder never ran.
        let is_blocked = call.got_nowhere() && call.hit().is_some();
        let is_falling =
            MoverShape::of(call).ok()?.falls && !before.flags().contains(Transient::ON_WALKABLE);
        let allows = |quirk| options.allowed.contains(quirk);
        if !is_blocked || !is_falling || allows(Quirk::AcdreamNoFsf) || !is_wanted(options) {
            return None;
        }
        self.blocked += 1;

        let (old, new) = (before.flags() & RUNGS, after.flags() & RUNGS);
        let (retail, one_bit) = match old {
            _ if old.intersects(STOP | STUCK) => (Transient::empty(), STUCK),
            FALL => (FALL | STOP, STOP),
            _ => (FALL, FALL),
        };
        let retail = match allows(Quirk::PlanFsfBits) {
            true => one_bit,
            false => retail,
        };
        let mut velocity = after.velocity;
        // A speed that has grown was given anew.
        if old == FALL && (RISING..=before.velocity.z).contains(&velocity.z) {
            velocity.z = 0.0;
            self.kept_speed += 1;
        } else if new == retail {
            return Some(Ok(()));
        } else if new == one_bit {
            self.one_bit_a_rung += 1;
        } else if new.is_empty() {
            self.uncounted += 1;
        } else {
            self.miscounted += 1;
        }

        let state = |flags: Transient, velocity: [f32; 3]| {
            let mut state = State::default();
            (state.transient_state, state.velocity) = (Some(Hex(flags.bits())), Some(velocity));
            state
        };
        let expected = state((after.flags() - RUNGS) | retail, velocity.into());
        let actual = state(after.flags(), after.velocity.into());
        let rules = options.rules(Provenance::Build);
        let mut breach = (rules.compare_states(&expected.into(), &actual.into()))
            .divergence(call.index, Some(call.line));
        let mut start = state(before.flags(), before.velocity.into());
        start.position.objcell_id = Some(Hex(call.input.cell_id));
        start.position.origin = Some(call.input.current_pos.into());
        breach.state_before = Some(start);
        Some(Err(Box::new(breach)))
    }

    pub fn suspects(&self, blind: bool) -> Vec<Suspect> {
        let (counting, keeping) = (Quirk::AcdreamNoFsf, Quirk::PlanFsfBits);
        let mut rules = [
            (self.uncounted, counting, !self.has_seen_a_rung, UNCOUNTED),
            (self.one_bit_a_rung, keeping, true, ONE_BIT_A_RUNG),
            (self.miscounted, counting, false, MISCOUNTED),
            (self.kept_speed, keeping, false, KEPT_SPEED),
        ];
        rules.sort_by_key(|&(count, ..)| std::cmp::Reverse(count));
        let suspect = |(count, site, is_known, what): (usize, Quirk, bool, &str)| {
            let function = function_at(site.description().address).filter(|_| count > 0)?;
            let is_known = is_known && !blind;
            let known = match is_known {
                true => format!("Known bug `{site}`: in"),
                false => "In".to_owned(),
            };
            let evidence = format!(
                "{known} {count} of the {} records where a falling mover is blocked, {what}.",
                self.blocked
            );
            let mut suspect = Suspect::of(function, evidence);
            suspect.quirk = is_known.then(|| site.to_string());
            suspect.patch = is_known.then(|| Quirks::from(site).into());
            Some(suspect)
        };
        rules.into_iter().filter_map(suspect).collect()
    }
}

fn is_wanted(Options { functions, .. }: &Options) -> bool {
    let sites = [Quirk::AcdreamNoFsf, Quirk::PlanFsfBits].map(|it| it.description().address);
    functions.is_empty() || functions.iter().any(|it| sites.contains(&it.address))
}
