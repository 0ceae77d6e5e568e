//! Playing the frame under probes.

use std::cmp::Reverse;

use asheron_engine::compare::Judged;
use asheron_formats::{Case, Error, Result};
use asheron_physics::probe;
use asheron_physics::probe::{Function, Inspected, Probe, Return, Switch, Visit, functions};
use asheron_scenario::State;
use serde_json::Value;

use super::fold::is_bookkeeping;

/// An inspected call holds the whole transition twice, which is some 50 KB.
const MAX_INSPECTED: usize = 4000;
/// A frame that needs more is past reading, or has been made to spin by a switch.
const FUEL: u64 = 2_000_000;

/// One call, in order of entry.
pub(super) struct Entry {
    pub function: &'static Function,
    pub depth: usize,
    pub result: Option<Value>,
    pub inspected: Option<Inspected>,
}

impl Entry {
    /// An argument on entry, or a part of one, by its JSON pointer.
    pub fn argument(&self, name: &str, pointer: &str) -> Option<&Value> {
        self.inspected.as_ref()?.before.get(name)?.pointer(pointer)
    }

    /// Whether it returned a `TransitionState` other than OK.
    pub fn is_obstructed(&self) -> bool {
        let state = self.result.as_ref().and_then(Value::as_str);
        matches!(state, Some("COLLIDED" | "ADJUSTED" | "SLID"))
    }
}

pub(super) struct Capture {
    pub state_before: State,
    pub state_after: State,
    pub calls: Vec<Entry>,
    /// Every decision and operation of the functions that are not bookkeeping, and of a switched one.
    pub trail: Vec<Visit>,
    /// Whether some functions were called too often to be inspected.
    pub is_partial: bool,
}

impl Capture {
    pub fn new(
        case: &Case,
        judged: &Judged,
        unfolded: bool,
        switch: Option<Switch>,
    ) -> Result<Self> {
        let mut stage = case.stage()?;
        stage.restore(&judged.before);
        let state_before = stage.state();
        let mut play = |probe: Probe| {
            let mut probe = switch.into_iter().fold(probe, Probe::switching);
            stage.restore(&judged.before);
            let played = probe.try_run(FUEL, || stage.play(&case.scenario.frames[judged.frame]));
            let played = played.ok_or_else(|| {
                Error::new("the frame makes too many calls to explain; try `oracle shrink` first")
            })?;
            played.map_err(|refusal| case.refusal(judged.frame, refusal))?;
            Ok::<_, Error>(probe)
        };

        let counted = play(Probe::new().recording(functions()))?;
        let is_wanted = |function: &&Function| unfolded || !is_bookkeeping(function);
        let wanted: Vec<_> = functions().iter().filter(is_wanted).collect();
        let affordable = rarest(&wanted, counted.calls());
        let watching = Probe::new().recording(functions());
        let covering = watching.covering(wanted.iter().copied()).with_trail();
        let probe = play(covering.inspecting(affordable.iter().copied()))?;

        let mut inspected = probe.inspected().iter().peekable();
        let entry = |call: &probe::Call| {
            let inspected = inspected.next_if(|next| next.function == call.function);
            let result = match call.returned {
                Return::Nothing => inspected.and_then(|call| call.result.clone()),
                returned => Some(returned.into()),
            };
            Entry {
                function: call.function,
                depth: call.depth as usize,
                result,
                inspected: inspected.cloned(),
            }
        };
        Ok(Capture {
            state_before,
            state_after: stage.state(),
            calls: probe.calls().iter().map(entry).collect(),
            trail: probe.trail().to_vec(),
            is_partial: affordable.len() < wanted.len(),
        })
    }
}

/// `wanted`, less those that are called most, until the calls of the rest are few enough.
fn rarest(wanted: &[&'static Function], calls: &[probe::Call]) -> Vec<&'static Function> {
    let mut counts = vec![0; functions().len()];
    for call in calls {
        counts[call.function.index] += 1;
    }
    let mut total: usize = wanted.iter().map(|function| counts[function.index]).sum();
    let mut kept = wanted.to_vec();
    kept.sort_by_key(|function| Reverse(counts[function.index]));
    kept.retain(|function| {
        let is_affordable = total <= MAX_INSPECTED;
        if !is_affordable {
            total -= counts[function.index];
        }
        is_affordable
    });
    kept
}
