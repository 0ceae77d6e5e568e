//! How much of `physics` a hunt has put to the test.

use asheron_results::SiteCounts;
use asheron_results::hunt::HUNT_FILE;
use asheron_results::values::{count, join, thousands};

use crate::text::Text;

const MOST_NAMED: usize = 4;

pub(super) fn write_sites(out: &mut Text, sites: &SiteCounts) {
    let [checked, all] = [sites.checked, sites.all].map(thousands);
    out.line(format!(
        "  checked {checked} of {all} sites (tests, values and statements) of retail's code: a mistake at any of those would have shown"
    ));
    let functions = &sites.unchecked_functions;
    let more = match functions.len() {
        0 => return,
        1..=MOST_NAMED => String::new(),
        _ => format!(", and the rest in {HUNT_FILE}"),
    };
    let (number, names) = (functions.len(), join(functions.iter().take(MOST_NAMED)));
    let number = count(number, "function");
    out.line(format!("  no site was checked in {number}: {names}{more}"));
}
