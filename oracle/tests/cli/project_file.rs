//! `oracle.toml`.

use std::fs;

use serde_json::Value;

use crate::support::*;

const FAULTY: &str = "live = \"oracle serve --no-calls --quirk holtburger-friction\"\n";
const QUICKLY: [&str; 3] = ["diff", "friction-01", "--no-blame"];

fn project(text: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("oracle.toml", text).write("src/deep/x", "");
    sandbox
}

#[test]
fn it_is_found_from_below_and_says_what_it_used() {
    let run = project(FAULTY).oracle_in("src/deep", &QUICKLY);
    let run = run.expect(1, &["1 of 1 check diverged"]);
    let used = "oracle.toml: --live \"oracle serve --no-calls --quirk holtburger-friction\"";
    assert!(
        run.stderr.contains("using ..") && run.stderr.contains(used),
        "{}",
        run.stderr
    );
}

#[test]
fn a_flag_outranks_a_table_and_a_table_the_rest() {
    let sandbox = project(format!(
        "{FAULTY}tolerance = \"position=1e-3\"\n[diff]\nallow = [\"holtburger-friction\"]\n"
    ));
    let with = |more: &[&str]| sandbox.oracle(&[&QUICKLY, more].concat());
    with(&[]).expect(0, &["allowing holtburger-friction", "position=0.001"]);
    with(&["--allow", "ace-max-quantum"]).expect(1, &[]);
    // Each of these conflicts with a key.
    with(&[
        "--exact",
        "--build",
        "oracle run {} --quirk holtburger-friction",
    ])
    .expect(0, &["are exact"]);
    // Another verb's table is not its own.
    sandbox.oracle(&["audit"]).expect(1, &[]);
    with(&["--no-config"]).expect(2, &["friction-01: cannot be read"]);
    sandbox.write(
        "oracle.toml",
        format!("{FAULTY}[diff]\nlive = 'oracle serve'"),
    );
    with(&[]).expect(0, &[]);
}

#[test]
fn its_paths_and_its_command_are_relative_to_it() {
    let sandbox = with_dat();
    let build = format!("my port/oracle{}", std::env::consts::EXE_SUFFIX);
    sandbox.write("src/x", "").write("my port/x", "");
    fs::copy(ORACLE, sandbox.path(&build)).unwrap();
    let live = format!("\"{}\" serve --dat game", build);
    sandbox.write(
        "oracle.toml",
        format!("live = '{live}'\ndat = '.\\game'\nreport = 'out\\page'"),
    );
    sandbox
        .oracle_in("src", &["hunt", "all", "--at", "E0D6", "--cases", "1"])
        .expect(0, &["my port"]);
    sandbox
        .oracle_in("src", &["adapter", "check"])
        .expect(0, &["the whole corpus: oracle diff\n"]);
    sandbox.write("out/page/index.html", "mine");
    sandbox
        .oracle_in("src", &QUICKLY)
        .expect(2, &["index.html: is there already"]);
}

#[test]
fn a_windows_editors_file_gives_the_same() {
    let text = format!(
        "# mine\r\n\r\n{}",
        FAULTY.replace("live", "Live").replace('\n', "\r\n")
    );
    let utf16 = format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [format!("\u{FEFF}{text}").into_bytes(), utf16] {
        let sandbox = Sandbox::new();
        sandbox
            .write("Oracle.TOML", bytes)
            .oracle(&QUICKLY)
            .expect(1, &[]);
    }
    (Sandbox::new()
        .write("oracle.toml.txt", FAULTY)
        .oracle(&QUICKLY))
    .expect(2, &["oracle.toml.txt", "rename it"]);
}

#[test]
fn a_mistake_is_an_error_with_its_line_and_cause() {
    let mistakes = [
        ("allow_skips = true", "the nearest is `allow-skips`"),
        ("tolerence = \"time=1\"", "the nearest is `tolerance`"),
        ("[hunts]", "the nearest is `hunt`"),
        ("hunt = { feel = true }", "no key of [hunt]"),
        ("exact = \"yes\"", "true or false"),
        ("timeout = -1", "above 0"),
        ("dat = [\"a\", \"b\"]", "no array"),
        ("allow = \"ace-nothing\"", "`oracle quirks` lists them"),
        ("build = \"x {}\"", "cannot be used with"),
        ("LIVE = \"x\"", "given twice"),
        ("dat = \"C:\\Games\\AC\"", "a backslash is an escape"),
        ("dat = \"ac\\new\"", "a backslash is an escape"),
        ("dat = “ac”", "curly quotes"),
    ];
    for (line, cause) in mistakes {
        (project(format!("{FAULTY}\n{line}\n")).oracle(&QUICKLY))
            .expect(2, &["oracle.toml:3: ", cause]);
    }
}

#[test]
fn a_broken_one_stops_no_command_that_does_not_use_it() {
    let sandbox = project("nonsense");
    sandbox.oracle(&["quirks"]).expect(0, &[]);
    sandbox
        .oracle(&["diff", "--help"])
        .expect(0, &["--no-config"]);
    sandbox
        .oracle(&["adapter", "cpp", "-o", "new"])
        .expect(0, &["oracle.toml"]);
    assert!(
        sandbox
            .read("new/oracle.toml")
            .contains("live = \"./adapter\"")
    );
}

#[test]
fn a_hunt_never_passes_for_want_of_the_projects_build() {
    (project("build = 'oracle run {}'").oracle(&["hunt", "all"]))
        .expect(2, &["oracle.toml:1: ", "give it `live`"]);
    (project(format!("[diff]\n{FAULTY}")).oracle(&["hunt", "all"]))
        .expect(2, &["oracle.toml:2: ", "give it `live`"]);
    (project(FAULTY).oracle(&["hunt", "all", "--first"])).expect(1, &["holtburger-friction"]);
}

#[test]
fn explain_follows_the_table_of_diff() {
    let sandbox = project(format!("[diff]\n{FAULTY}format = 'junit'"));
    sandbox.oracle(&["explain", "friction-01"]).expect(1, &[]);
}

#[test]
fn a_builds_own_trace_is_judged_and_not_played_again() {
    let sandbox = project("live = 'oracle serve'");
    let run = ["run", "friction-01", "--quirk", "holtburger-friction"];
    let (faulty, sound) = (sandbox.oracle(&run), sandbox.oracle(&run[..2]));
    sandbox.write("out/friction-01.trace.jsonl", faulty.stdout);
    (sandbox.oracle(&["diff", "out", "--no-blame"])).expect(1, &["1 of 1 check diverged"]);
    (sandbox.oracle(&["explain", "out/friction-01.trace.jsonl"])).expect(1, &[]);
    (sandbox.oracle(&["diff", "out", "--no-blame", "--live", "oracle serve"])).expect(0, &[]);

    sandbox.write("out/friction-01.trace.jsonl", sound.stdout);
    (sandbox.write("oracle.toml", FAULTY)).diff(&["out", "--no-blame"], 1);
}

#[test]
fn accepted_differences_in_a_subfolder_do_not_hide_it() {
    let sandbox = project(FAULTY);
    (sandbox.write("src/oracle-accepted.toml", ""))
        .oracle_in("src/deep", &["diff"])
        .expect(2, &["oracle-accepted.toml: belongs beside"]);
    (sandbox.oracle(&["accept", "1", "--reason", "x", "--no-config"])).expect(2, &["--no-config"]);
}

#[test]
fn its_baseline_can_be_written_again() {
    let sandbox = project(format!("{FAULTY}baseline = 'last.json'"));
    let result = sandbox.write("last.json", "").diff(&QUICKLY[1..], 1);
    sandbox.oracle(&QUICKLY).expect(2, &["is empty"]);
    sandbox.write("last.json", result.to_string());
    sandbox.oracle(&QUICKLY).expect(0, &["No worse"]);
}

#[test]
fn a_printed_command_starts_where_the_run_did() {
    let sandbox = Sandbox::new();
    sandbox.write("port/oracle.toml", FAULTY);
    let result = sandbox.diff(&["friction-01", "--no-blame", "-C", "port"], 1);
    assert_eq!(result["options"], serde_json::json!(["-C", "port"]));
    // A report adds the whole path.
    (sandbox.oracle(&[&QUICKLY[..], &["-C", "absent", "-C", "port"]].concat())).expect(1, &[]);
}

#[test]
fn a_printed_command_leaves_out_what_the_file_gives() {
    let sandbox = project(FAULTY);
    let options =
        |more: &[&str]| sandbox.diff(&[&QUICKLY[1..], more].concat(), 1)["options"].clone();
    assert_eq!(options(&["--blind"]), serde_json::json!(["--blind"]));
    assert_eq!(
        options(&["--config", "oracle.toml"]),
        serde_json::json!(["--config", "oracle.toml"])
    );
}

#[test]
fn its_schema_takes_the_right_keys_and_no_other() {
    let schema = Sandbox::new().oracle(&["schema", "config"]).expect(0, &[]);
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    (compiler.add_resource("config.json", serde_json::from_str(&schema.stdout).unwrap())).unwrap();
    let schema = compiler.compile("config.json", &mut schemas).unwrap();
    let fits = |text: &str| {
        schemas
            .validate(&toml::from_str::<Value>(text).unwrap(), schema)
            .is_ok()
    };
    assert!(fits(
        "live = 'x'\nallow-skips = true\nallow = ['a']\nworld = 'w'\n[hunt]\ntime = 60\n[report]\npartial = true"
    ));
    assert!(!fits("allow_skips = true") && !fits("exact = 'yes'") && !fits("[hunt]\nfeel = true"));
}

#[cfg(unix)]
#[test]
fn a_strangers_file_in_a_folder_that_is_open_to_all_is_not_run() {
    use std::os::unix::fs::{PermissionsExt, chown};
    let sandbox = project(FAULTY);
    fs::set_permissions(sandbox.path(""), PermissionsExt::from_mode(0o1777)).unwrap();
    sandbox.oracle(&QUICKLY).expect(1, &[]);
    // Only root can give a file away.
    if chown(sandbox.path("oracle.toml"), Some(54321), None).is_ok() {
        sandbox
            .oracle_in("src", &QUICKLY)
            .expect(2, &["another user's"]);
    }
}
