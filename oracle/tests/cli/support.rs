//! Running `oracle`. All of `asheron-testkit` comes with it.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use asheron_testkit::*;
use serde_json::Value;

pub const ORACLE: &str = env!("CARGO_BIN_EXE_oracle");

/// The quoted path of an example, which `cargo test` builds unless it is told to build less.
pub fn example(name: &str) -> String {
    let examples = Path::new(ORACLE).with_file_name("examples");
    let path = examples.join(format!("{name}{EXE_SUFFIX}"));
    assert!(path.exists(), "run `cargo build --examples` first");
    format!("\"{}\"", path.display())
}

/// A `PATH` on which `oracle` is the one under test, and `more` is searched too.
pub fn path_with(more: Option<PathBuf>) -> OsString {
    let ours = more
        .into_iter()
        .chain([Path::new(ORACLE).with_file_name("")]);
    env::join_paths(ours.chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap()
}

/// A folder to run `oracle` in.
pub struct Sandbox(pub Folder);

impl Deref for Sandbox {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Sandbox(Folder::new())
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        self.0.write(name, bytes);
        self
    }

    pub fn oracle(&self, arguments: &[&str]) -> Run {
        self.oracle_reading(Stdio::null(), arguments)
    }

    pub fn oracle_reading(&self, stdin: impl Into<Stdio>, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments).stdin(stdin))
    }

    pub fn oracle_in(&self, folder: &str, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments).current_dir(self.path(folder)))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(ORACLE);
        command
            .args(arguments)
            .current_dir(self.path(""))
            .env("PATH", path_with(None))
            .env("NO_COLOR", "1");
        command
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

/// It holds what [`dat::game_folder`] does.
pub fn with_dat() -> Sandbox {
    Sandbox(dat::game_folder())
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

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
