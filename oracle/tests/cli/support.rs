use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use asheron_formats::{Case, Library};
use asheron_physics::quirks::Quirks;
use asheron_scenario::{Stage, State};
use flate2::read::MultiGzDecoder;
use serde_json::Value;
use tempfile::TempDir;

pub const ORACLE: &str = env!("CARGO_BIN_EXE_oracle");

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Data that may not be copied into the project, if it is beside it.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = workspace().join("../shared").join(path);
    if !path.exists() {
        eprintln!("skipped: {} is absent", path.display());
    }
    path.exists().then_some(path)
}

/// A sandbox with the further reference scenarios in `more`, if they are beside the project.
pub fn with_further_scenarios() -> Option<Sandbox> {
    let archive = shared("reference/more.tar.xz")?;
    let sandbox = Sandbox::new();
    let mut tar = Command::new("tar");
    tar.arg("xf").arg(archive).current_dir(sandbox.path(""));
    assert!(tar.status().unwrap().success());
    Some(sandbox)
}

/// The text of a bundled file.
pub fn bundled(path: &str) -> String {
    let bytes = asheron_corpus::file(Path::new(path)).unwrap();
    let mut text = String::new();
    let mut reader: Box<dyn Read> = if path.ends_with(".gz") {
        Box::new(MultiGzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    };
    reader.read_to_string(&mut text).unwrap();
    text
}

pub fn parse_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn join_lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// A reference trace: its header, then frame N at N + 1.
pub fn reference_trace(name: &str) -> Vec<Value> {
    parse_lines(&bundled(&format!("scenarios/{name}.trace.jsonl.gz")))
}

/// The same as a port would write it: states, and no calls.
pub fn build_trace(name: &str) -> Vec<Value> {
    let mut trace = reference_trace(name);
    trace[0]["source"] = "build".into();
    for line in &mut trace {
        line.as_object_mut().unwrap().remove("calls");
    }
    trace
}

/// A bundled scenario with its world inside it.
pub fn scenario(name: &str) -> Value {
    let parse =
        |path: &str| serde_json::from_str::<Value>(&bundled(&format!("scenarios/{path}"))).unwrap();
    let mut scenario = parse(&format!("{name}.scenario.json"));
    scenario["world"] = parse(scenario["world"].as_str().unwrap());
    scenario
}

pub fn core_cases() -> &'static [Case] {
    static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
        let library = Library::default();
        let load = |name| library.load(&library.bundled(name).unwrap()).unwrap();
        asheron_corpus::core_scenarios().map(load).collect()
    });
    &CASES
}

pub fn core_case(name: &str) -> &'static Case {
    let mut cases = core_cases().iter();
    cases.find(|case| case.scenario.name == name).unwrap()
}

/// The state after each frame.
pub fn play(case: &Case, quirks: Quirks) -> Vec<State> {
    quirks.run(|| {
        let mut stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario).unwrap();
        let step = |frame| {
            stage.play(frame).unwrap();
            stage.state()
        };
        case.scenario.frames.iter().map(step).collect()
    })
}

/// As a port would write them.
pub fn states_trace(case: &Case, states: &[State]) -> String {
    let header =
        serde_json::json!({"format": "trace/1", "scenario": case.file_name(), "source": "build"});
    let record = |(frame, state)| {
        let state = serde_json::to_string(state).unwrap();
        format!("{{\"frame\":{frame},\"state\":{state}}}\n")
    };
    let records: String = states.iter().enumerate().map(record).collect();
    format!("{header}\n{records}")
}

pub fn change_float(value: &mut Value, change: impl Fn(f32) -> f32) {
    *value = change(value.as_f64().unwrap() as f32).into();
}

/// An empty folder to work in, with a space in its path.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Sandbox(TempDir::with_prefix("oracle test ").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn oracle(&self, arguments: &[&str]) -> Run {
        self.oracle_reading(Stdio::null(), arguments)
    }

    pub fn oracle_reading(&self, stdin: impl Into<Stdio>, arguments: &[&str]) -> Run {
        let mut command = Command::new(ORACLE);
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("NO_COLOR", "1");
        let output = command.stdin(stdin).output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The `result/1` of a `diff` that must end with `status`.
    #[track_caller]
    pub fn diff(&self, arguments: &[&str], status: i32) -> Value {
        let run = self.oracle(&[&["diff", "--format", "json"], arguments].concat());
        if run.status != status {
            self.oracle(&[&["diff"], arguments].concat())
                .expect(status, &[]);
        }
        assert_eq!(run.status, status);
        serde_json::from_str(&run.stdout).unwrap()
    }
}

/// Writes `trace` to `t.trace.jsonl` in a new sandbox.
pub fn with_trace(trace: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("t.trace.jsonl", join_lines(trace));
    sandbox
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// With status 2 the phrases must be on standard error, and otherwise on standard output.
    #[track_caller]
    pub fn expect(self, status: i32, phrases: &[&str]) -> Self {
        let both = format!("{}\n{}", self.stderr, self.stdout);
        assert_eq!(self.status, status, "{both}");
        let text = if status == 2 {
            &self.stderr
        } else {
            &self.stdout
        };
        for phrase in phrases {
            assert!(text.contains(phrase), "{phrase:?} is not in:\n{both}");
        }
        self
    }
}
