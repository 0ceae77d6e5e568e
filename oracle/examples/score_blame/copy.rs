//! A copy of `physics` and `scenario` that holds every bug, and 32-bit arithmetic, behind switches.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::Result;
use crate::bugs::Bug;

const CRATES: [&str; 3] = ["physics", "physics/macros", "oracle/scenario"];
/// The feature `quirks` turns the shortcuts off, which would go round some of the bugs.
const MANIFEST: &str = r#"[package]
name = "faulty"
edition.workspace = true

[[bin]]
name = "faulty"
path = "main.rs"

[dependencies]
asheron-physics = { workspace = true, features = ["quirks"] }
asheron-scenario.workspace = true
serde.workspace = true
serde_json.workspace = true

[profile.release]
opt-level = 2
panic = "abort"

[workspace]
resolver = "3"
"#;
const SWITCHES: &str = include_str!("switches.rs.in");
/// Each file's expressions that round in 32 bits, and what they become. `{}` is the expression.
/// What `physics` computes between two plain `f64`s stays in 64.
const ROUNDINGS: [(&str, &[(&str, &str)]); 3] = [
    (
        "physics/src/math/float.rs",
        &[(
            "f64::from(self).$method(f64::from(right))",
            "narrow(narrow(self).$method(narrow(right)))",
        )],
    ),
    (
        "physics/src/math/wide.rs",
        &[
            ("x.into()", "narrow(x)"),
            ("y.into()", "narrow(y)"),
            ("z.into()", "narrow(z)"),
            ("* factor", "* narrow(factor)"),
            ("term.x + term.y + term.z", "sum_or(term, {})"),
            ("term.z + term.x + term.y", "sum_or(term, {})"),
            ("term.z + term.y + term.x", "sum_or(term, {})"),
            ("term.x + term.y\n", "narrow({})"),
            (
                "a.y * b.z - a.z * b.y",
                "narrow(a.y * b.z) - narrow(a.z * b.y)",
            ),
            (
                "a.z * b.x - a.x * b.z",
                "narrow(a.z * b.x) - narrow(a.x * b.z)",
            ),
            (
                "a.x * b.y - a.y * b.x",
                "narrow(a.x * b.y) - narrow(a.y * b.x)",
            ),
        ],
    ),
    (
        "physics/src/math/vector.rs",
        &[("self.squared_xyz().sqrt()", "narrow({})")],
    ),
];

/// Writes a workspace of its own into `copy`, whose one program is `faulty`.
pub fn write(workspace: &Path, copy: &Path, bugs: &[Bug]) -> Result<()> {
    let read = |file: &Path| fs::read_to_string(workspace.join(file));
    let shared = tables(&read("Cargo.toml".as_ref())?, |it| {
        it.starts_with("[workspace.")
    });
    update(&copy.join("Cargo.toml"), &format!("{MANIFEST}{shared}"))?;
    fs::copy(workspace.join("Cargo.lock"), copy.join("Cargo.lock"))?;
    let program = read("oracle/scenario/examples/plain_build.rs".as_ref())?;
    update(&copy.join("main.rs"), &program)?;

    for folder in CRATES.map(Path::new) {
        let manifest = folder.join("Cargo.toml");
        let is_needed = |table: &str| !table.starts_with("[[") && !table.contains("dev-");
        update(&copy.join(&manifest), &tables(&read(&manifest)?, is_needed))?;
        for entry in WalkDir::new(workspace.join(folder).join("src")) {
            let entry = entry?;
            let file = entry.path().strip_prefix(workspace)?;
            if entry.file_type().is_file() {
                let source = with_bugs(file, read(file)?, bugs);
                update(&copy.join(file), &with_rounding(file, source)?)?;
            }
        }
    }
    let addresses: Vec<_> = bugs.iter().map(|bug| bug.address).collect();
    let count = bugs.len();
    let switches = format!("{SWITCHES}\nconst FUNCTIONS: [u32; {count}] = {addresses:?};\n");
    update(&copy.join("physics/src/switches.rs"), &switches)
}

/// The tables of a manifest whose headers are wanted.
fn tables(manifest: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let mut is_kept = false;
    let lines = manifest.split_inclusive('\n').filter(|line| {
        if line.starts_with('[') {
            is_kept = is_wanted(line);
        }
        is_kept
    });
    lines.collect()
}

/// Each bug is a line at the top of its function, which ends in a comment with its number.
fn with_bugs(file: &Path, mut source: String, bugs: &[Bug]) -> String {
    let mut here: Vec<_> = bugs.iter().filter(|bug| bug.body.file == file).collect();
    here.sort_by_key(|bug| Reverse(bug.body.range.start));
    for bug in here {
        let (number, text) = (bug.number, &bug.faulty_text);
        let line = format!(
            "\nif crate::switches::has_bug({number}) {{ return {{ {text} }}; }} // {number}"
        );
        source.insert_str(bug.body.range.start, &line);
    }
    if file == Path::new("physics/src/lib.rs") {
        source += "mod switches;\n";
    }
    source
}

fn with_rounding(file: &Path, mut source: String) -> Result<String> {
    for (name, roundings) in ROUNDINGS.iter().filter(|it| file == Path::new(it.0)) {
        for (old, new) in *roundings {
            if !source.contains(old) {
                return Err(format!("{name} no longer has `{old}`, to round in 32 bits").into());
            }
            source = source.replace(old, &new.replace("{}", old));
        }
        source += "use crate::switches::*;\n";
    }
    Ok(source)
}

/// Leaving a file as it is saves cargo a build.
fn update(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        fs::create_dir_all(path.parent().ok_or("a file needs a folder")?)?;
        fs::write(path, text)?;
    }
    Ok(())
}
