//! The table of bugs, each an edit to one function of `physics`.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::Result;

/// Written by a model, in the manner of real porting mistakes.
const TABLE: &str = include_str!("bugs.tsv");
/// The layers that scenarios run.
const LAYERS: [&str; 6] = ["math", "shapes", "cells", "transition", "object", "motion"];

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Half {
    /// The odd rows, which whoever works on blame may study
    Tune,
    /// The even rows
    Score,
}

/// An annotated function's body.
#[derive(Clone)]
pub struct Body {
    /// From the workspace's root.
    pub file: PathBuf,
    /// Of what is between its braces.
    pub range: Range<usize>,
    /// On one line, with single spaces and no comments or quirks.
    text: String,
}

pub struct Bug {
    /// Its row, from 1.
    pub number: usize,
    pub kind: &'static str,
    /// Of its function.
    pub address: u32,
    pub change: String,
    pub body: Body,
    /// The body's text with the bug in it.
    pub faulty_text: String,
}

impl Bug {
    pub fn half(&self) -> Half {
        [Half::Score, Half::Tune][self.number % 2]
    }
}

pub fn list(workspace: &Path) -> Result<Vec<Bug>> {
    let bodies = bodies(workspace)?;
    let parse = |(number, line): (usize, &'static str)| -> Result<Bug> {
        let fault = |cause: &str| format!("bugs.tsv:{}: {cause}", number + 1);
        let [address, kind, old, new] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(fault("a row needs four columns").into());
        };
        let address = parse_address(address).ok_or_else(|| fault("a bad address"))?;
        let mut own = bodies.iter().filter(|it| it.0 == address).map(|it| &it.1);
        let body = (own.find(|body| body.text.contains(old)))
            .ok_or_else(|| fault("the function no longer has this source"))?;
        Ok(Bug {
            number,
            kind,
            address,
            change: format!("`{old}` becomes `{new}`"),
            body: body.clone(),
            faulty_text: body.text.replacen(old, new, 1),
        })
    };
    TABLE.lines().enumerate().skip(1).map(parse).collect()
}

fn parse_address(text: &str) -> Option<u32> {
    u32::from_str_radix(&text.strip_prefix("0x")?.replace('_', ""), 16).ok()
}

/// With their addresses. A function's own comes before those of its helpers.
fn bodies(workspace: &Path) -> Result<Vec<(u32, Body)>> {
    let (mut bodies, mut of_helpers) = (Vec::new(), Vec::new());
    for layer in LAYERS {
        for entry in WalkDir::new(workspace.join("physics/src").join(layer)) {
            let path = entry?.into_path();
            if path.is_dir() {
                continue;
            }
            let (file, source) = (path.strip_prefix(workspace)?, fs::read_to_string(&path)?);
            for (start, _) in source.match_indices("#[retail(") {
                match source[start..].starts_with("#[retail(within") {
                    true => of_helpers.extend(body_at(file, &source, start)),
                    false => bodies.extend(body_at(file, &source, start)),
                }
            }
        }
    }
    bodies.extend(of_helpers);
    Ok(bodies)
}

/// This leans on rustfmt: a body ends at the first brace that is indented like its `fn`.
fn body_at(file: &Path, source: &str, start: usize) -> Option<(u32, Body)> {
    let after = |from: usize, text: &str| Some(from + source[from..].find(text)?);
    let annotation = &source[start..after(start, ")]")?];
    let address = parse_address(annotation[annotation.find("0x")?..].split(',').next()?)?;
    let indent = &source[source[..start].rfind('\n')? + 1..start];
    let open = after(after(start, "fn ")?, "{\n")? + 1;
    let range = open..after(open, &format!("\n{indent}}}\n"))?;
    let lines = source[range.clone()].lines().map(str::trim);
    let code = lines.filter(|line| !["//", "quirk!"].iter().any(|s| line.starts_with(s)));
    let text = code.collect::<Vec<_>>().join(" ").replace(" .", ".");
    let file = file.to_owned();
    Some((address, Body { file, range, text }))
}
