//! A result of `hunt`, for the morning.

use std::time::Duration;

use asheron_results::hunt::{Effort, Finding, HuntResult, Status};
use asheron_results::values::{count, thousands};
use indicatif::HumanDuration;

use crate::text::{Text, bold, green, red};

pub fn write_hunt(out: &mut Text, hunt: &HuntResult) {
    out.line(bold(format!("Tested {}", hunt.tested)));
    out.line(format!("  this run: {}", effort(hunt.run)));
    if hunt.total.seconds > hunt.run.seconds {
        out.line(format!("  all runs: {}", effort(hunt.total)));
    }
    let branches = format!("{} branches of `physics`", thousands(hunt.branches));
    out.line(format!("  seed {}; {branches} reached", hunt.seed));
    if let Some(reason) = &hunt.unchecked {
        out.line(format!("  not every wedge was sought: {reason}"));
    }
    if let Some(reason) = &hunt.skip_reason {
        let skipped = format!("{} cases were skipped", thousands(hunt.skipped));
        out.line(format!("  {skipped}, the first because: {reason}"));
    }
    if hunt.interrupted {
        out.line("  interrupted; the same command goes on from here");
    }
    write_findings(out, &hunt.findings);
}

fn effort(effort: Effort) -> String {
    let [cases, saved, frames] = [effort.cases, effort.replayed, effort.frames].map(thousands);
    let time = HumanDuration(Duration::try_from_secs_f64(effort.seconds).unwrap_or_default());
    let rate = thousands((effort.frames as f64 / effort.seconds) as usize);
    format!(
        "{cases} new cases and {saved} saved ones, {frames} frames, in {time} ({rate} frames a second)"
    )
}

fn write_findings(out: &mut Text, findings: &[Finding]) {
    let (mut new, aside): (Vec<_>, Vec<_>) = findings.iter().partition(|it| it.is_new());
    // A night against a 32-bit port finds scores of ties, which would bury a real bug.
    new.sort_by_key(|finding| finding.may_be_rounding());
    for finding in new.iter().chain(&aside) {
        write_finding(out, finding);
    }
    let mut verdict = match new.len() {
        0 => green("✓ nothing new was found"),
        number => red(format!("✗ {}", count(number, "new finding"))),
    };
    if let doubted @ 1.. = new.iter().filter(|it| it.may_be_rounding()).count() {
        verdict += &format!(", of which {doubted} may be only rounding");
    }
    if !aside.is_empty() {
        verdict += &format!(" ({} set aside)", aside.len());
    }
    out.line(format!("\n{verdict}"));
}

fn write_finding(out: &mut Text, finding: &Finding) {
    let kind = finding.kind;
    out.blank();
    out.line(match finding.status {
        Status::New => red(format!("✗ {kind}")) + "  new",
        Status::Baseline => bold(format!("· {kind}")) + "  in the baseline",
        Status::Allowed => bold(format!("· {kind}")) + "  allowed",
        Status::Known => bold(format!("· {kind}")) + "  known: retail does the same",
        Status::Fixed => green(format!("✓ {kind}")) + "  fixed",
    });
    out.line(format!("  {}", finding.story()));
    if let Some(it) = finding.suspects.first() {
        let quirk = it.quirk.as_deref().unwrap_or_default();
        let suspect = format!("{}  {}  {quirk}", it.function, it.address);
        out.row(&[&"  Suspect", &suspect]);
    }
    if finding.may_be_rounding() {
        out.row(&[&"  Doubt", &"It may be only your build's rounding."]);
    }
    let size = format!("objects: {}, frames: {}", finding.objects, finding.frames);
    let (path, hits) = (finding.scenario.display(), thousands(finding.hits));
    let scenario = format!("{path}  ({size}, cases like it: {hits})");
    out.row(&[&"  Scenario", &scenario]);
    if let Some(trace) = finding.trace.as_ref().filter(|_| finding.is_new()) {
        out.row(&[&"  More", &format!("oracle explain {}", trace.display())]);
    }
}

#[cfg(test)]
mod tests {
    use asheron_results::Suspect;
    use serde_json::json;

    use super::*;

    fn finding(frames: usize, may_be_rounding: bool) -> Finding {
        let mut suspect = Suspect::of(asheron_physics::probe::sites()[0].function(), String::new());
        suspect.may_be_rounding = may_be_rounding;
        let saved = json!({
            "kind": "divergence", "standing": "new", "retail_shares": false, "scenario": "s",
            "expected": "e", "frame": 0, "what": "", "lost_objects": [], "suspects": [suspect],
            "moves": true, "objects": 1, "frames": frames, "hits": 1, "first_case": 0,
        });
        serde_json::from_value(saved).unwrap()
    }

    #[test]
    fn a_smaller_case_is_kept_unless_it_may_be_rounding() {
        assert!(finding(1, false).bulk() < finding(9, false).bulk());
        assert!(finding(9, false).bulk() < finding(1, true).bulk());
    }

    #[test]
    fn findings_that_may_be_rounding_are_listed_last_and_counted() {
        let findings = [finding(1, true), finding(9, false)];
        let text = Text::of(|out| write_findings(out, &findings)).plain();
        assert!(text.find("frames: 9").unwrap() < text.find("frames: 1").unwrap());
        assert!(text.ends_with(", of which 1 may be only rounding\n"));
    }
}
