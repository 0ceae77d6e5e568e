//! Edits to the source of `physics`, and a copy of it that holds them all behind a number.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::Result;

/// Written by a model, in the manner of real porting slips.
const SLIPS: &str = include_str!("slips.tsv");
/// The exchanges that cargo-mutants makes.
const OPERATORS: [(&str, &str); 13] = [
    (" && ", " || "),
    (" || ", " && "),
    (" == ", " != "),
    (" != ", " == "),
    (" < ", " > "),
    (" > ", " < "),
    (" <= ", " > "),
    (" >= ", " < "),
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " / "),
    (" / ", " * "),
    ("if !", "if "),
];
const OPERATOR_MUTANTS: usize = 50;
/// The layers that scenarios run.
const LAYERS: [&str; 6] = ["math", "shapes", "cells", "transition", "object", "motion"];
const SWITCH: &str = r#"
fn mutant() -> usize {
    static NUMBER: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| {
        std::env::var("MUTANT").map_or(0, |number| number.parse().unwrap())
    });
    *NUMBER
}
"#;

/// An annotated function's body.
#[derive(Clone)]
struct Body {
    file: PathBuf,
    /// Of what is between its braces.
    range: Range<usize>,
    /// On one line, with single spaces and no comments, quirks or shortcuts.
    text: String,
}

pub struct Mutant {
    /// From 1.
    pub number: usize,
    /// As the oracle writes it.
    pub address: String,
    pub change: String,
    pub is_a_slip: bool,
    body: Body,
    mutated: String,
}

pub fn list(workspace: &Path) -> Result<Vec<Mutant>> {
    let bodies = bodies(workspace)?;
    let mut mutants = Vec::new();
    let mut add = |address: &str, at: usize, old: &str, new: &str, is_a_slip: bool| {
        let body: &Body = &bodies[address];
        let (head, tail) = (&body.text[..at], &body.text[at + old.len()..]);
        let (lead, rest) = (head.rsplit(' ').next(), tail.split(' ').next());
        let (lead, rest) = lead.zip(rest).filter(|_| !is_a_slip).unwrap_or_default();
        mutants.push(Mutant {
            number: mutants.len() + 1,
            address: address.replace('_', ""),
            change: format!("`{lead}{old}{rest}` becomes `{lead}{new}{rest}`"),
            is_a_slip,
            body: body.clone(),
            mutated: format!("{head}{new}{tail}"),
        });
    };
    for line in SLIPS.lines().skip(1) {
        let [address, old, new] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("slips.tsv needs three columns in {line:?}").into());
        };
        let at = bodies.get(address).and_then(|body| body.text.find(old));
        let at = at.ok_or_else(|| format!("{address} no longer has `{old}`"))?;
        add(address, at, old, new, true);
    }
    let mut places = Vec::new();
    for (address, body) in &bodies {
        for (old, new) in OPERATORS {
            places.extend(
                body.text
                    .match_indices(old)
                    .map(|(at, _)| (address, at, old, new)),
            );
        }
    }
    fastrand::Rng::with_seed(1).shuffle(&mut places);
    for (address, at, old, new) in places.into_iter().take(OPERATOR_MUTANTS) {
        add(address, at, old, new, false);
    }
    Ok(mutants)
}

/// By address. This leans on rustfmt: a body ends at the first brace that is indented like its `fn`.
fn bodies(workspace: &Path) -> Result<BTreeMap<String, Body>> {
    let mut bodies = BTreeMap::new();
    for layer in LAYERS {
        for entry in fs::read_dir(workspace.join("physics/src").join(layer))? {
            let path = entry?.path();
            let (file, source) = (path.strip_prefix(workspace)?, fs::read_to_string(&path)?);
            for (start, _) in source.match_indices("#[retail(") {
                bodies.extend(body_at(file, &source, start));
            }
        }
    }
    Ok(bodies)
}

fn body_at(file: &Path, source: &str, start: usize) -> Option<(String, Body)> {
    let after = |from: usize, text: &str| Some(from + source[from..].find(text)?);
    if source[start..].starts_with("#[retail(within") {
        return None;
    }
    let address = &source[after(start, "0x")?..][.."0x0000_0000".len()];
    let indent = &source[source[..start].rfind('\n')? + 1..start];
    let open = after(after(start, "fn ")?, "{\n")? + 1;
    let range = open..after(open, &format!("\n{indent}}}\n"))?;
    let lines = source[range.clone()].lines().map(str::trim);
    let code = lines.filter(|line| !["//", "quirk!"].iter().any(|s| line.starts_with(s)));
    let text = code.collect::<Vec<_>>().join(" ").replace(" .", ".");
    let file = file.to_owned();
    Some((address.to_owned(), Body { file, range, text }))
}

/// Writes the sources into `copy`. Each mutant is a line at the top of its function, which ends in
/// a comment with its number.
pub fn write_schema(workspace: &Path, copy: &Path, mutants: &[&Mutant]) -> Result<()> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() != 1 || name != "target" && !name.starts_with('.')
    };
    for entry in walkdir::WalkDir::new(workspace)
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry = entry?;
        let file = entry.path().strip_prefix(workspace)?;
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy.join(file))?;
            continue;
        }
        let mut bytes = fs::read(entry.path())?;
        let mut here: Vec<_> = mutants.iter().filter(|m| m.body.file == file).collect();
        here.sort_by_key(|mutant| std::cmp::Reverse(mutant.body.range.start));
        for Mutant {
            number,
            body,
            mutated,
            ..
        } in here
        {
            let line = format!(
                "\nif crate::mutant() == {number} {{ return {{ {mutated} }}; }} // {number}"
            );
            bytes.splice(body.range.start..body.range.start, line.bytes());
        }
        if file == Path::new("physics/src/lib.rs") {
            bytes.extend(SWITCH.bytes());
        }
        // Leaving a file as it is saves cargo a build.
        if fs::read(copy.join(file)).ok().as_ref() != Some(&bytes) {
            fs::write(copy.join(file), bytes)?;
        }
    }
    Ok(())
}
