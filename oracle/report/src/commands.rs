//! The commands that show a cause again, quoted for this system's shell.

use asheron_formats::command_line;
use asheron_physics::probe::functions;
use asheron_results::hunt::Finding;
use asheron_results::{Cause, DiffResult, Subject, Suspect};

/// `explain` and then `shrink`; or `diff`, for a cause that shows in no frame. They start in `folder`.
pub fn of_cause(diff: &DiffResult, cause: &Cause, folder: Option<&str>) -> Vec<String> {
    let example = &cause.example;
    let input = diff.inputs.iter().find(|it| it.name == example.input);
    let checks = input.map_or(&[][..], |input| &input.checks);
    let subject = checks.first().map(|check| &check.subject);
    let mut options = diff.options.clone();
    options.extend(folder.into_iter().flat_map(|it| ["-C".into(), it.into()]));
    let (path, options) = (as_argument(&example.input), &options);
    let is_bundled = path.starts_with("bundled:");
    let Some(scenario) = &example.scenario else {
        return vec![match subject {
            Some(Subject::Vectors { address, .. }) if is_bundled => {
                command("diff", &["--function", &address.to_string()], options)
            }
            _ => command("diff", &[&path], options),
        }];
    };

    let mut frame = example.frame.to_string();
    let mut words = vec![if is_bundled { scenario } else { &*path }];
    match subject {
        // Each record is a scenario of one frame, with its number at the end of its name.
        Some(Subject::Capture { .. }) => frame = scenario.rsplit(' ').take(1).collect(),
        _ if checks.len() > 1 => words.extend(["--scenario", scenario]),
        _ => {}
    }
    words.extend(["--frame", &frame]);
    let options = [accusation(cause.suspects.first()), options.clone()].concat();
    let shrink = command("shrink", &words, &options) + " -o cases";
    vec![command("explain", &words, &options), shrink]
}

/// `explain`, if the build left a trace.
pub fn of_finding(finding: &Finding) -> Option<String> {
    let path = as_argument(&finding.trace.as_ref()?.to_string_lossy());
    let Some(cause) = finding.causes.first() else {
        return Some(command("explain", &[&path], &[]));
    };
    let words = [&path, "--frame", &cause.example.frame.to_string()];
    let options = accusation(cause.suspects.first());
    Some(command("explain", &words, &options))
}

/// The options that spare a command from blaming one frame alone.
fn accusation(suspect: Option<&Suspect>) -> Vec<String> {
    let Some(suspect) = suspect else {
        return Vec::new();
    };
    let is_a_namesake = |name: &str| name.eq_ignore_ascii_case(&suspect.function);
    let namesakes = functions().iter().filter(|it| is_a_namesake(it.name));
    let name = match suspect.retail_address() {
        Some(address) if namesakes.count() != 1 => format!("{}@{address}", suspect.function),
        _ => suspect.function.clone(),
    };
    let patch = (suspect.patch.iter()).flat_map(|patch| ["--patch".to_owned(), patch.spelling()]);
    ["--suspect".into(), name]
        .into_iter()
        .chain(patch)
        .collect()
}

/// A path that cannot be taken for an option.
fn as_argument(path: &str) -> String {
    match path.starts_with('-') && path != "-" {
        true => format!("./{path}"),
        false => path.to_owned(),
    }
}

fn command(verb: &str, words: &[&str], options: &[String]) -> String {
    let words = (words.iter().copied()).chain(options.iter().map(String::as_str));
    command_line(["oracle", verb].into_iter().chain(words))
}
