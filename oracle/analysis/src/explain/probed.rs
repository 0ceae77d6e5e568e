//! Playing the frame under probes.

use std::cmp::Reverse;

use asheron_engine::compare::{Options, Playback};
use asheron_engine::replay::{Halt, Replay};
use asheron_formats::{Error, Result};
use asheron_physics::probe::{self, Function, Inspected, Probe, Return, Visit, functions};
use asheron_results::{Call, Patch};
use asheron_scenario::State;
use serde_json::Value;

/// An inspected call holds the whole transition twice, which is some 50 KB.
const MAX_INSPECTED: usize = 4000;
/// A frame that needs more is past reading, or has been made to spin by a mutation.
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

pub(super) struct ProbedFrame {
    pub state_before: State,
    pub state_after: State,
    pub calls: Vec<Entry>,
    /// Every decision and operation of the functions that are not bookkeeping, and of a switched one.
    pub trail: Vec<Visit>,
    /// Whether some functions were called too often to be inspected.
    pub is_partial: bool,
}

impl ProbedFrame {
    pub fn new(
        playback: &Playback,
        frame: usize,
        unfolded: bool,
        options: &Options,
        more: &Patch,
    ) -> Result<Self> {
        let (case, before) = (&playback.case, playback.before(frame, options)?);
        let mut replay = Replay::new(case, &options.patch().and(more))?;
        replay.set_fuel(FUEL);
        replay.restore(&before);
        let state_before = replay.state();
        let play = |replay: &mut Replay, probe: Probe| {
            replay.watch(Some(probe));
            replay.restore(&before);
            (replay.play(&case.scenario.frames[frame])).map_err(|halt| match halt {
                Halt::Refused(_) => case.refusal(frame, halt),
                Halt::OutOfFuel => Error::new(
                    "the frame makes too many calls to explain; try `oracle shrink` first",
                ),
            })
        };

        play(&mut replay, Probe::new().recording(functions()))?;
        let is_wanted = |function: &&Function| unfolded || !function.roles.bookkeeping;
        let wanted: Vec<_> = functions().iter().filter(is_wanted).collect();
        let affordable = rarest(&wanted, &replay.calls());
        let watching = Probe::new().recording(functions());
        let covering = watching.covering(wanted.iter().copied()).with_trail();
        play(&mut replay, covering.inspecting(affordable.iter().copied()))?;
        let probe = replay.probe().expect("it is watched");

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
        Ok(ProbedFrame {
            state_before,
            state_after: replay.state(),
            calls: probe.calls().iter().map(entry).collect(),
            trail: probe.trail().to_vec(),
            is_partial: affordable.len() < wanted.len(),
        })
    }
}

/// `wanted`, less those that are called most, until the calls of the rest are few enough.
fn rarest(wanted: &[&'static Function], calls: &[Call]) -> Vec<&'static Function> {
    let mut counts = vec![0; functions().len()];
    for call in calls {
        counts[call.function.index] += 1;
    }
    let mut total: usize = wanted.iter().map(|function| counts[function.index]).sum();
    let mut kept = wanted.to_vec();
    kept.sort_by_key(|function| Reverse(counts[function.index]));
    while total > MAX_INSPECTED {
        total -= counts[kept.remove(0).index];
    }
    kept
}
