//! Putting a frame's explanation together.

use asheron_engine::compare::{Judged, Options, Playback};
use asheron_formats::Result;
use asheron_results::explanation::{Explanation, LONE_FRAME};
use asheron_results::{Patch, Suspect};

use super::fold::Folder;
use super::probed::ProbedFrame;
use super::{hits, parting};

/// Given a `suspect`, it blames nothing itself. With `unfolded`, every call is listed.
pub fn explain(
    playback: &Playback,
    judged: Judged,
    suspect: Option<&Suspect>,
    options: &Options,
    unfolded: bool,
) -> Result<Explanation> {
    let case = &playback.case;
    let probed = ProbedFrame::new(playback, judged.frame, unfolded, options, &Patch::RETAIL)?;
    let (hits, hit_of_call) = hits::find(&probed.calls, case);
    let parting = match &judged.divergence {
        Some(divergence) => {
            parting::find(playback, divergence, suspect, &probed, options, unfolded)?
        }
        None => None,
    };
    let folder = Folder {
        calls: &probed.calls,
        hits: &hit_of_call,
        parting: parting.as_ref().and_then(|parting| parting.call),
        unfolded,
    };

    let mut notes: Vec<String> = judged.skip_reason.iter().cloned().collect();
    if judged.divergence.is_some() && parting.is_none() {
        notes.push(format!("This frame is unexplained. {LONE_FRAME}"));
    }
    if probed.is_partial {
        notes.push("The frame makes so many calls that the commonest have no arguments or changes here. `oracle shrink` gives a smaller case.".to_owned());
    }
    let verdicts = judged.verdict.by_verdict();
    let verdict = verdicts.into_iter().find(|&(_, count)| count > 0);
    Ok(Explanation {
        scenario: case.scenario.name.clone(),
        frame: judged.frame,
        length: case.scenario.frames.len(),
        other_side: verdict.map(|_| playback.source),
        verdict: verdict.map(|(name, _)| name),
        state_before: probed.state_before,
        input: case.scenario.frames[judged.frame].clone(),
        state_after: probed.state_after,
        divergence: judged.divergence,
        leans: judged.leans,
        parting,
        hits,
        call_count: probed.calls.len(),
        calls: folder.siblings(0..probed.calls.len()),
        notes,
    })
}
