//! One frame as retail runs it. [`Explanation`] is the data, and [`write_text`] one view of it.

mod capture;
mod changes;
pub(crate) mod exhibit;
mod fold;
mod hits;
mod parting;
mod text;

use asheron_scenario::{Frame, Hex, State};
use serde::Serialize;
use serde_json::{Map, Value};

use self::capture::Capture;
pub use self::changes::Change;
pub use self::hits::{Hit, Owner, Shape};
pub use self::parting::Parting;
pub use self::text::write_text;
use crate::Result;
use crate::compare::{Divergence, Judged, Options, Playback};
use crate::read::Provenance;

/// Written as JSON, it is `explain/1`.
#[derive(Serialize)]
#[serde(tag = "format", rename = "explain/1")]
#[non_exhaustive]
pub struct Explanation {
    pub scenario: String,
    /// From 0.
    pub frame: usize,
    /// How many frames the scenario has.
    pub length: usize,
    /// Who the other side is, if there is one.
    pub other_side: Option<Provenance>,
    /// `exact`, `close`, `rounding`, `diverged` or `skipped`, if there is another side.
    pub verdict: Option<&'static str>,
    pub state_before: State,
    pub input: Frame,
    /// What `physics` makes of the frame.
    pub state_after: State,
    pub divergence: Option<Divergence>,
    pub parting: Option<Parting>,
    /// In the order in which they were first touched.
    pub hits: Vec<Hit>,
    /// How many calls the frame makes, folded ones included.
    pub call_count: usize,
    pub calls: Vec<Step>,
    pub notes: Vec<String>,
}

/// A call, with those inside it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    pub function: &'static str,
    pub address: Hex,
    /// The file and line of our transcription.
    pub source: String,
    /// The small ones. A transition or an object shows only by its `changes`.
    pub arguments: Map<String, Value>,
    #[serde(rename = "return")]
    pub result: Option<Value>,
    /// What it changed, and no call that is listed inside it did.
    pub changes: Vec<Change>,
    /// What it touched, by place in the explanation's `hits`.
    pub hits: Vec<usize>,
    /// Whether this is the call in which the other side parts from retail.
    pub parts_here: bool,
    /// Whether it ends a run of calls that then comes again.
    pub repeat: Option<Repeat>,
    pub calls: Vec<Step>,
}

/// Calls that were left out, since they have the functions and results of those just before them.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Repeat {
    /// How many calls the run has.
    pub span: usize,
    /// How many more times it comes.
    pub times: usize,
}

/// With `unfolded`, every call is listed.
pub(crate) fn explain(
    playback: &Playback,
    judged: Judged,
    options: &Options,
    unfolded: bool,
) -> Result<Explanation> {
    let case = &playback.case;
    let capture = Capture::new(case, &judged, unfolded, None)?;
    let (hits, hit_of_call) = hits::find(&capture.calls, case);
    let parting = match judged.divergence {
        Some(_) => parting::find(playback, &judged, &capture, options, unfolded)?,
        None => None,
    };
    let parts_in = parting.as_ref().and_then(|parting| parting.call);

    let mut notes: Vec<String> = judged.skip_reason.iter().cloned().collect();
    if capture.is_partial {
        notes.push("The frame makes so many calls that the commonest have no arguments or changes here. `oracle shrink` gives a smaller case.".to_owned());
    }
    let counts = judged.verdict;
    let verdicts = [
        ("exact", counts.exact),
        ("close", counts.close),
        ("rounding", counts.rounding),
        ("diverged", counts.diverged),
        ("skipped", counts.skipped),
    ];
    let verdict = verdicts.into_iter().find(|&(_, count)| count > 0);
    Ok(Explanation {
        scenario: case.scenario.name.clone(),
        frame: judged.frame,
        length: case.scenario.frames.len(),
        other_side: verdict.map(|_| playback.source),
        verdict: verdict.map(|(name, _)| name),
        state_before: capture.state_before,
        input: case.scenario.frames[judged.frame],
        state_after: capture.state_after,
        divergence: judged.divergence,
        parting,
        hits,
        call_count: capture.calls.len(),
        calls: fold::tree(&capture.calls, &hit_of_call, parts_in, unfolded),
        notes,
    })
}
