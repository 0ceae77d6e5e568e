//! What every verb owes to a shell.

use std::process::{Command, Stdio};

use crate::support::*;

fn verbs() -> Vec<String> {
    let help = Sandbox::new().oracle(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    names
        .filter(|name| *name != "help")
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_verb_has_an_example_and_is_completed() {
    let (sandbox, verbs) = (Sandbox::new(), verbs());
    assert!(verbs.iter().any(|verb| verb == "diff"));
    for verb in &verbs {
        let example = format!("oracle {verb}");
        let help = sandbox.oracle(&[verb, "--help"]).stdout;
        let examples = help.split_once("Example").unwrap_or_default().1;
        assert!(examples.contains(&example), "{help}");
    }
    let verbs: Vec<&str> = verbs.iter().map(String::as_str).collect();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.oracle(&["completions", shell]).expect(0, &verbs);
    }
}

#[test]
fn no_color_turns_colour_off() {
    let is_coloured = |no_color: &str| {
        let mut command = Command::new(ORACLE);
        command.args(["diff", "absent.jsonl"]);
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        command.output().unwrap().stderr.contains(&0x1B)
    };
    assert!(is_coloured(""));
    assert!(!is_coloured("1"));
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let trace = workspace().join("corpus/data/scenarios/ledge-01.trace.jsonl.gz");
    let commands: [&[&str]; 6] = [
        &["run", "ledge-01"],
        &["quirks", "--format", "json"],
        &["completions", "bash"],
        &["schema", "scenario"],
        &["vectors", "Frame::grotate"],
        &["diff", trace.to_str().unwrap()],
    ];
    for arguments in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(ORACLE);
        command.args(arguments).stdin(Stdio::null()).stdout(writer);
        let output = command.output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{arguments:?}");
        assert!(output.status.success(), "{arguments:?}");
    }
}
