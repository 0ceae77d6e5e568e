//! The commands that the README and the docs show, each page in a folder of its own.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use asheron_physics::quirks::{Quirk, Quirks};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::support::*;

/// These are the tests themselves, take minutes to build, need GitHub, or never end.
const NOT_RUN: [&str; 7] = [
    "cargo test",
    "cargo run --release",
    "cargo install",
    "cargo fuzz",
    "make ",
    "gh pr",
    "--watch",
];

/// What a test has no time or no data for, and what stands in for it.
const STAND_INS: [(&str, &str); 7] = [
    ("--frame 9", "--frame 30"),
    ("oracle diff  ", "oracle diff fall-01 "),
    ("oracle diff --", "oracle diff kerb-01 --"),
    ("--time 8h", "--cases 8"),
    ("'0xA9B40019 [84 7.1 94] 1 0 0 0'", "0x93EB0100 --cases 2"),
    ("A9B4", "E0D6"),
    ("0x02000001", "0x02000101"),
];

/// Each block starts in the porter's folder.
const GO_HOME: &str = r#"cd "$PORTER""#;

const MYPORT: &str = r#"#!/bin/sh
bugs=holtburger-no-step-up,acdream-no-fsf
case $1 in
    serve) exec oracle serve --no-calls --quirk $bugs --dat "$PORTER/ac" ;;
    trace) exec oracle run "$2" --quirk $bugs ;;
esac
exit 2
"#;

fn pages() -> Vec<PathBuf> {
    let docs = WalkDir::new(workspace().join("docs")).into_iter();
    let docs = docs.map(|entry| entry.unwrap().into_path());
    let docs = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    docs.chain(["README.md", "CHANGELOG.md"].map(|name| workspace().join(name)))
        .collect()
}

fn commands(page: &str) -> Vec<String> {
    let blocks = page.split("```sh\n").skip(1);
    let lines = blocks.flat_map(|block| {
        let lines = block.lines().take_while(|line| !line.contains("```"));
        lines.chain([GO_HOME])
    });
    let is_run_here = |line: &&str| !NOT_RUN.iter().any(|it| line.contains(it));
    let stand_in = |line: &str| {
        (STAND_INS.iter()).fold(line.to_owned(), |line, (shown, run)| {
            line.replace(shown, run)
        })
    };
    lines.filter(is_run_here).map(stand_in).collect()
}

/// A porter's folder, with every file that the manual supposes.
fn porters_folder() -> Sandbox {
    let folder = with_dat();
    fs::rename(folder.path("game"), folder.path("ac")).unwrap();
    let bug = Quirks::from(Quirk::HoltburgerNoStepUp);
    let (kerb, stairs) = (core_case("kerb-01"), case("dat-objects"));
    let trace = states_trace(kerb, &play(kerb, bug));
    let capture = |quirks| captures::text(&captures::records(&stairs, quirks)[..40]);
    let crowd = captures::records(&case("crowd-jump-04"), Quirk::AcdreamNoFsf.into());
    folder
        .write("out/kerb-01.trace.jsonl", &trace)
        .write("traces/kerb-01.trace.jsonl", &trace)
        .write("kerb.scenario.json", scenario("kerb-01").to_string())
        .write("resolve.jsonl", capture(bug) + &captures::text(&crowd))
        .write("before.jsonl", capture(bug))
        .write("after.jsonl", capture(Quirks::NONE))
        .write("console.log", captures::console(kerb))
        .write("fuzz/artifacts/fsf_wedge/crash-da39", [])
        .write("door.world.json", r#"{"objects": []}"#)
        .write("bin/myport", MYPORT);
    fs::set_permissions(folder.path("bin/myport"), PermissionsExt::from_mode(0o755)).unwrap();
    folder
}

/// Status 1 of `oracle` is a finding. Any other failure ends the script.
fn script(commands: &[String]) -> String {
    let step = |command: &String| {
        let worst = u8::from(command.contains("oracle "));
        format!("{command}\n[ $? -le {worst} ] || exit 1\n")
    };
    commands.iter().map(step).collect()
}

fn run_page(page: &Path) -> usize {
    let commands = commands(&fs::read_to_string(page).unwrap());
    if commands.is_empty() {
        return 0;
    }
    let folder = porters_folder();
    // The guide works in a project. The other pages name their build.
    if page.starts_with(workspace().join("docs/guide")) {
        folder.write("oracle.toml", r#"live = "myport serve""#);
    }
    let output = Command::new("sh")
        .args(["-xc", &script(&commands)])
        .current_dir(folder.path(""))
        .env("PATH", path_with(Some(folder.path("bin"))))
        .env("PORTER", folder.path(""))
        .env("CARGO_NET_OFFLINE", "true")
        .env_remove("CARGO_TARGET_DIR")
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}:\n{said}", page.display());
    commands.iter().filter(|it| *it != GO_HOME).count()
}

#[test]
#[ignore = "slow: it runs every page, and builds an adapter"]
fn every_command_of_the_manual_gets_an_answer() {
    let count: usize = pages().par_iter().map(|page| run_page(page)).sum();
    assert!(count >= 30, "only {count} commands were found");
}

#[test]
fn every_link_of_the_manual_leads_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        let kept = |it: &char| it.is_alphanumeric() || " -_".contains(*it);
        words
            .chars()
            .filter(kept)
            .collect::<String>()
            .replace(' ', "-")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|it| it.split_once(')'));
        for (link, _) in links.filter(|(link, _)| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{}: {link}",
                page.display()
            );
        }
    }
}
