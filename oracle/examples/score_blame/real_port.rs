//! Blame on the bugs of a real port in 32-bit floats, with the catalogue of quirks hidden from it.

use std::path::Path;

use asheron_analysis::diff;
use asheron_engine::compare::Options;
use asheron_formats::{Library, find_inputs};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{DiffResult, Suspect};

use crate::{Result, print_score, rank_in_words};

/// Scores on the traces in `folder`: each of their quirks as the only unknown bug, then all at once.
pub fn score(folder: &Path) -> Result<()> {
    let library = Library::default();
    let blame = |allowed: Quirks, blind: bool| -> Result<DiffResult> {
        let mut options = Options::default();
        (options.allowed, options.blind) = (allowed, blind);
        let sources = find_inputs(&[folder.to_owned()], false);
        let outcome = diff(sources, &library, &options, |_| ());
        match outcome.errors.first() {
            Some(error) => Err(error.to_string().into()),
            None => Ok(outcome),
        }
    };
    let suspects = blame(Quirks::NONE, false)?.suspects;
    let quirk_of = |suspect: &Suspect| suspect.quirk.as_ref()?.parse::<Quirk>().ok();
    let bugs: Quirks = suspects.iter().filter_map(quirk_of).collect();

    let mut places = Vec::new();
    for bug in bugs.iter() {
        let suspects = blame(bugs.without(bug), true)?.suspects;
        let place = place_of(bug, &suspects);
        let first = suspects.first().map(|suspect| &suspect.function);
        println!("{bug:28} {}, first {first:?}", rank_in_words(place));
        places.push(place);
    }
    print_score("one at a time", &places);

    let causes = blame(Quirks::NONE, true)?.causes;
    let best_place = |bug| {
        let places = causes.iter().filter_map(|c| place_of(bug, &c.suspects));
        places.min()
    };
    let places: Vec<_> = bugs.iter().map(best_place).collect();
    print_score(&format!("all at once, in {} causes", causes.len()), &places);
    Ok(())
}

fn place_of(bug: Quirk, suspects: &[Suspect]) -> Option<usize> {
    let address = bug.description().address;
    (suspects.iter()).position(|suspect| suspect.address.0 == address)
}
