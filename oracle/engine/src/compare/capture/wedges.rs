//! The wedge detectors, over consecutive moving records.

use asheron_formats::openac::Call;
use asheron_physics::glam::Vec3;
use asheron_results::{Check, Kind, Symptom};
use asheron_scenario::State;

use super::skips::MOST_REMARKS;
use crate::captured::states;
use crate::detect::{Move, hangs, stalls};

/// A wedge is a run of records that go no further than this, in metres.
const STILL: f32 = 0.001;
/// A longer run is reported in pieces, so that memory stays bounded.
const LONGEST_RUN: usize = 4096;
const MOST_SYMPTOMS: usize = 100;
const STALLS: &str = "pushes and gets nowhere; only its world can tell a wedge from a wall";
const HANGS: &str = "hangs on a steep slope, as retail's sometimes does";

struct Still {
    index: usize,
    before: State,
    after: State,
    wanted: Vec3,
    /// Whether retail does the same, if it was replayed.
    agrees: Option<bool>,
}

#[derive(Default)]
pub(super) struct Wedges {
    run: Vec<Still>,
    symptoms: Vec<Symptom>,
    doubts: Vec<String>,
}

impl Wedges {
    pub fn add(&mut self, call: &Call, follows: bool, agrees: Option<bool>) {
        let from = call.input.current_pos;
        let is_still = call.result.position.distance(from) < STILL;
        if !follows || !is_still || self.run.len() == LONGEST_RUN {
            self.end_run();
        }
        if let Some((mut before, mut after)) = states(call, |_| Vec3::ZERO).filter(|_| is_still) {
            // Without cells, the origins are taken to be in one frame, as they are.
            (before.position.objcell_id, after.position.objcell_id) = (None, None);
            after.acceleration = call.body_before.map(|body| body.acceleration.into());
            self.run.push(Still {
                index: call.index,
                before,
                after,
                wanted: call.input.target_pos - from,
                agrees,
            });
        }
    }

    fn end_run(&mut self) {
        let run = std::mem::take(&mut self.run);
        let moves: Vec<_> = (run.iter())
            .map(|still| Move::new(&still.before, &still.after, Some(still.wanted)))
            .collect();
        let mut doubt = |records: &[Still], what: &str| {
            if records.iter().any(|still| still.agrees.is_none())
                && self.doubts.len() < MOST_REMARKS
            {
                let (first, count) = (records[0].index, records.len());
                self.doubts.push(format!(
                    "for {count} moving records from record {first} on, the mover {what}"
                ));
            }
        };
        for stall in stalls(&moves) {
            doubt(&run[stall], STALLS);
        }
        for mut symptom in hangs(&moves) {
            let records = &run[symptom.frame..][..symptom.frames];
            if symptom.kind == Kind::SteepSlope {
                doubt(records, HANGS);
                let verdicts: Option<Vec<bool>> =
                    records.iter().map(|still| still.agrees).collect();
                let Some(verdicts) = verdicts else { continue };
                symptom.retail_shares = Some(!verdicts.contains(&false));
            }
            symptom.frame = records[0].index;
            if self.symptoms.len() < MOST_SYMPTOMS {
                self.symptoms.push(symptom);
            }
        }
    }

    pub fn add_to(mut self, check: &mut Check) {
        self.end_run();
        check.symptoms = self.symptoms;
        check.notes.extend(self.doubts);
    }
}
