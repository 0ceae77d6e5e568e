//! A hunt's report for the terminal, or for the morning.

use std::io;
use std::io::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use asheron_results::hunt::{Finding, Report, Standing};
use indicatif::{HumanCount, HumanDuration};

const BOLD: Style = Style::new().bold();
const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();

pub fn write_summary(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    writeln!(out, "{BOLD}Tested {}{BOLD:#}", report.tested)?;
    write_effort(out, report)?;
    write_findings(out, &report.findings)
}

pub fn write_findings(out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
    let is_new = |finding: &&Finding| finding.standing == Standing::New;
    let (mut new, aside): (Vec<_>, Vec<_>) = findings.iter().partition(is_new);
    // A night against a 32-bit port finds scores of ties, which would bury a real bug.
    new.sort_by_key(|finding| finding.may_be_rounding());
    for finding in new.iter().chain(&aside) {
        write_finding(out, finding)?;
    }
    match new.len() {
        0 => write!(out, "\n{GREEN}✓ nothing new was found{GREEN:#}"),
        1 => write!(out, "\n{RED}✗ 1 new finding{RED:#}"),
        several => write!(out, "\n{RED}✗ {several} new findings{RED:#}"),
    }?;
    match new.iter().filter(|it| it.may_be_rounding()).count() {
        0 => {}
        doubted => write!(out, ", of which {doubted} may be only rounding")?,
    }
    match aside.len() {
        0 => writeln!(out),
        others => writeln!(out, " ({others} set aside)"),
    }
}

fn write_effort(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let time = |seconds| HumanDuration(Duration::try_from_secs_f64(seconds).unwrap_or_default());
    let mut efforts = vec![("this run", report.run)];
    if report.total.seconds > report.run.seconds {
        efforts.push(("all runs", report.total));
    }
    for (label, effort) in efforts {
        writeln!(
            out,
            "  {label}: {} new cases and {} saved ones, {} frames, in {} ({} frames a second)",
            HumanCount(effort.cases),
            HumanCount(effort.replayed),
            HumanCount(effort.frames),
            time(effort.seconds),
            HumanCount((effort.frames as f64 / effort.seconds) as u64),
        )?;
    }
    let branches = HumanCount(report.branches as u64);
    writeln!(
        out,
        "  seed {}; {branches} branches of `physics` reached",
        report.seed
    )?;
    if let Some(reason) = &report.unchecked {
        writeln!(out, "  not every wedge was sought: {reason}")?;
    }
    if let Some(reason) = &report.skip_reason {
        let skipped = HumanCount(report.skipped);
        writeln!(
            out,
            "  {skipped} cases were skipped, the first because: {reason}"
        )?;
    }
    if report.interrupted {
        writeln!(out, "  interrupted; the same command goes on from here")?;
    }
    Ok(())
}

fn write_finding(out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let (mark, style, standing) = match finding.standing {
        Standing::New => ('✗', RED, "new"),
        Standing::Baseline => ('·', BOLD, "in the baseline"),
        Standing::Allowed => ('·', BOLD, "allowed"),
        Standing::Known => ('·', BOLD, "known: retail does the same"),
        Standing::Fixed => ('✓', GREEN, "fixed"),
    };
    let Finding {
        kind, frame, what, ..
    } = finding;
    writeln!(out, "\n{style}{mark} {kind}{style:#}  {standing}")?;
    writeln!(out, "  From frame {frame}, {what}.")?;
    if let Some(suspect) = finding.suspects.first() {
        let words = ["function", "address", "quirk"].map(|field| suspect[field].as_str());
        let words: Vec<_> = words.into_iter().flatten().collect();
        writeln!(out, "  Suspect   {}", words.join("  "))?;
    }
    if finding.may_be_rounding() {
        writeln!(out, "  Doubt     It may be only your build's rounding.")?;
    }
    writeln!(
        out,
        "  Scenario  {}  (objects: {}, frames: {}, cases like it: {})",
        finding.scenario.display(),
        finding.objects,
        finding.frames,
        HumanCount(finding.hits)
    )?;
    match finding
        .trace
        .as_ref()
        .filter(|_| finding.standing == Standing::New)
    {
        Some(trace) => writeln!(out, "  More      oracle explain {}", trace.display()),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use asheron_results::Suspect;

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
        let mut text = Vec::new();
        write_findings(&mut text, &[finding(1, true), finding(9, false)]).unwrap();
        let text = String::from_utf8(text).unwrap();
        assert!(text.find("frames: 9").unwrap() < text.find("frames: 1").unwrap());
        assert!(text.ends_with(", of which 1 may be only rounding\n"));
    }
}
