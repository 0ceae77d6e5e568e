//! Blame on the bugs of a real port, with the catalogue of quirks hidden from it.

use std::collections::BTreeSet;
use std::path::Path;

use asheron_engine::compare::Options;
use asheron_physics::quirks::{Quirk, Quirks};

use crate::score::{Blamed, print_table};
use crate::{Result, judge};

/// Scores on the traces in `folder`, whose bugs are the quirks that blame finds with the catalogue.
pub fn score(folder: &Path, verbose: bool) -> Result<()> {
    let paths = [folder.to_owned()];
    let known = judge(&paths, &Options::default());
    if let Some(error) = known.errors.first() {
        return Err(error.to_string().into());
    }
    let quirks = (known.suspects.iter()).filter_map(|it| it.quirk.as_ref()?.parse::<Quirk>().ok());
    let bugs: Quirks = quirks.collect();
    let faulty: BTreeSet<_> = bugs.iter().map(|bug| bug.description().address).collect();
    let (count, functions) = (bugs.iter().count(), faulty.len());
    println!("With the catalogue: {count} bugs in {functions} functions");

    let options = Options {
        blind: true,
        ..Options::default()
    };
    let blind = Blamed::new(&paths, options, faulty)?;
    if verbose {
        for bug in bugs.iter() {
            let description = bug.description();
            println!("  {}: {bug}", blind.fate(description.address));
            println!("      {}", description.change);
        }
        blind.print_causes();
    }
    print_table(&[("without the catalogue".to_owned(), blind.score())]);
    Ok(())
}
