//! The oracle replaces only what it wrote, and leaves nothing behind.

use std::fs;

use crate::support::*;

#[test]
fn a_file_of_the_users_is_refused_before_the_work_starts() {
    for (words, file) in [
        ("diff absent.jsonl --report r", "r/index.html"),
        ("diff absent.jsonl --report r", "r/report.md"),
        ("report absent.json -o r", "r/report.json"),
        ("explain absent.jsonl --html mine.html", "mine.html"),
        ("world export --world absent -o mine.json", "mine.json"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, "{}");
        let run = sandbox.oracle(&Vec::from_iter(words.split(' ')));
        assert!(
            !run.expect(2, &["is there already"])
                .stderr
                .contains("absent")
        );
        assert_eq!(sandbox.read(file), "{}");
    }
}

#[test]
fn its_own_files_are_replaced_unless_they_are_inputs() {
    let sandbox = with_trace(&build_trace("kerb-01"));
    let stored = workspace().join("oracle/tests/released/0.1.0/stored/hills.world.json");
    sandbox.write("w/old.json", fs::read(stored).unwrap());
    sandbox.write("s.scenario.json", scenario("kerb-01").to_string());
    let run = |words: &str| sandbox.oracle(&Vec::from_iter(words.split(' ')));
    for _ in 0..2 {
        run("diff t.trace.jsonl --report r").expect(0, &[]);
        run("explain t.trace.jsonl --html").expect(0, &[]);
        run("world export --world s.scenario.json -o w/old.json").expect(0, &[]);
    }
    run("explain t.trace.jsonl --html r/index.html").expect(2, &["is there already"]);
    run("world export --world w -o r/../w/old.json").expect(2, &["is an input"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("w/old.json", sandbox.path("link.json")).unwrap();
        run("world export --world link.json -o w/old.json").expect(2, &["is an input"]);
    }

    let result = sandbox.diff(&["t.trace.jsonl"], 0).to_string();
    sandbox.write("r/report.json", &result);
    run("report r/report.json -o r").expect(2, &["report.json"]);
    assert_eq!(sandbox.read("r/report.json"), result);
}

#[cfg(unix)]
mod interrupted {
    use std::process::Command;

    use super::*;
    use crate::passes::withholding;

    #[test]
    fn no_temporary_folder_is_left() {
        let temporary = Sandbox::new();
        // It outlives the interrupt, so that the oracle is the one to clear up. Its many files make
        // that slow enough for the build's end to be noticed.
        let litter = r#"cd "$TMPDIR"/oracle-* && seq 3000 | xargs touch"#;
        let build = &format!("sh -c '{litter} && kill -INT $PPID; sleep 60' {{}}");
        let mut oracle = Command::new(ORACLE);
        oracle
            .args(["diff", "kerb-01", "--build", build])
            .env("TMPDIR", temporary.path(""));
        let ended = oracle.output().unwrap();
        let said = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
        assert_eq!((ended.status.code(), said.as_str()), (Some(130), ""));
        assert_eq!(fs::read_dir(temporary.path("")).unwrap().count(), 0);
    }

    #[test]
    fn a_build_that_the_interrupt_ends_has_not_crashed() {
        let (sandbox, build) = (
            Sandbox::new(),
            withholding("interrupt=1500", "serve --no-calls"),
        );
        let run = sandbox.oracle(&["hunt", "divergence", "-j1", "--live", &build]);
        run.expect(0, &["interrupted", "nothing new"]);
        assert!(!sandbox.path("findings/crash.scenario.json").exists());
    }
}
