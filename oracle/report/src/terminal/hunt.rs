//! A result of `hunt`, for the morning.

use std::time::Duration;

use asheron_results::hunt::{Effort, Finding, HuntResult, Status};
use asheron_results::values::{count, prefixed, thousands};
use asheron_results::{Confidence, Kind};
use indicatif::HumanDuration;

use super::sites::write_sites;
use crate::commands;
use crate::text::{Text, bold, green, red};
use crate::words::provisos;

pub fn write_hunt(out: &mut Text, hunt: &HuntResult) {
    out.line(bold(format!("Tested {}", hunt.tested)));
    out.line(format!("  this run: {}", effort(hunt.run)));
    if hunt.total.seconds > hunt.run.seconds {
        out.line(format!("  all runs: {}", effort(hunt.total)));
    }
    let branches = format!("{} branches of `physics`", thousands(hunt.branches));
    out.line(format!("  seed {}; {branches} reached", hunt.seed));
    hunt.sites.iter().for_each(|it| write_sites(out, it));
    if let Some(reason) = &hunt.unchecked {
        out.line(format!(
            "  some kinds of wedge could not be looked for: {reason}"
        ));
    }
    if let Some(reason) = &hunt.skip_reason {
        let skipped = format!("{} cases were skipped", thousands(hunt.skipped));
        out.line(format!("  {skipped}, the first because: {reason}"));
    }
    if hunt.rounding > 0 {
        let cases = count(hunt.rounding, "case");
        out.line(format!(
            "  {cases} differed only by rounding, which is no finding"
        ));
    }
    if hunt.interrupted {
        out.line("  interrupted; the same command goes on from here");
    }
    hunt.scope
        .fields()
        .iter()
        .for_each(|it| out.line(format!("  {it}")));
    write_findings(out, hunt);
}

fn effort(effort: Effort) -> String {
    let [cases, saved, frames] = [effort.cases, effort.replayed, effort.frames].map(thousands);
    let time = HumanDuration(Duration::try_from_secs_f64(effort.seconds).unwrap_or_default());
    let rate = thousands((effort.frames as f64 / effort.seconds) as usize);
    format!(
        "{cases} new cases and {saved} saved ones, {frames} frames, in {time} ({rate} frames a second)"
    )
}

fn write_findings(out: &mut Text, hunt: &HuntResult) {
    let (new, aside): (Vec<_>, Vec<_>) = hunt.findings.iter().partition(|it| it.is_new());
    for finding in new.iter().chain(&aside) {
        write_finding(out, finding);
    }
    let mut verdict = match new.len() {
        0 => "nothing new was found".to_owned(),
        number => count(number, "new finding"),
    };
    if !aside.is_empty() {
        verdict += &format!(" ({} set aside)", aside.len());
    }
    if hunt.interrupted {
        verdict += " before the hunt was interrupted";
    }
    verdict += &provisos(
        hunt.skipped,
        hunt.allow_skips,
        hunt.has_known_skips,
        &hunt.scope.narrowed,
    );
    out.blank();
    out.outcome(hunt.outcome, verdict);
}

fn write_finding(out: &mut Text, finding: &Finding) {
    let kind = finding.kind;
    out.blank();
    out.line(match finding.status {
        Status::New => red(format!("✗ {kind}")) + "  new",
        Status::Baseline => bold(format!("· {kind}")) + "  in the baseline",
        Status::Allowed => bold(format!("· {kind}")) + "  allowed",
        Status::Known => bold(format!("· {kind}")) + "  retail's own: the client does the same",
        Status::Fixed => green(format!("✓ {kind}")) + "  fixed",
    });
    out.line(format!("  {}", finding.story()));
    let cause = finding.cause();
    if let Some(headline) = &cause.headline {
        out.row(&[&"  Cause", headline]);
    }
    if let Some(it) = finding.suspects.first() {
        let (address, quirk) = (
            prefixed("  ", it.retail_address()),
            prefixed("  ", finding.quirk()),
        );
        let confidence = match cause.confidence {
            Confidence::Sure => "sure",
            Confidence::Likely => "likely",
            Confidence::Guess => "a guess",
        };
        let suspect = format!("{}{address}{quirk}  ({confidence})", it.function);
        out.row(&[&"  Suspect", &suspect]);
    } else if finding.is_new() && finding.kind == Kind::Divergence {
        out.row(&[&"  Suspect", &"none: it is unexplained"]);
    }
    let size = format!("objects: {}, frames: {}", finding.objects, finding.frames);
    let (path, hits) = (finding.scenario.display(), thousands(finding.hits));
    let scenario = format!("{path}  ({size}, cases like it: {hits})");
    out.row(&[&"  Scenario", &scenario]);
    if let Some(reason) = &finding.not_fixed_because {
        out.row(&[&"  Not fixed", reason]);
    }
    if !finding.is_new() {
        return;
    }
    if let Some(earlier) = &finding.earlier_loads {
        let path = earlier.requests.display();
        let advice = format!(
            "Look for state that a `load` does not reset. {path} has the requests that show it."
        );
        out.row(&[&"  Next", &advice]);
    } else if let Some(frames) = finding.once_in {
        let frames = thousands(frames);
        let advice = format!(
            "Look for a race, a clock or a random number. It came once in {frames} frames."
        );
        out.row(&[&"  Next", &advice]);
    }
    if let Some(explain) = commands::of_finding(finding) {
        out.row(&[&"  More", &explain]);
    }
    if !cause.advice.is_empty() {
        out.row(&[&"  Next", &cause.advice]);
    }
}
