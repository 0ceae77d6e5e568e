//! Why records were not checked.

use std::collections::BTreeSet;
use std::fmt;

use asheron_results::Check;
use asheron_scenario::Hex;
use indicatif::HumanCount;
use itertools::Itertools;

/// Beyond this many, remarks of one kind are left out.
pub(super) const MOST_REMARKS: usize = 8;

#[derive(Clone, Copy)]
pub enum Skip {
    MissingCell(Hex),
    Because(&'static str),
}

/// The records that were skipped for one reason.
#[derive(Default)]
struct Group {
    /// `None` for missing cells.
    reason: Option<&'static str>,
    first: usize,
    count: usize,
    cells: BTreeSet<Hex>,
    has_more_cells: bool,
}

#[derive(Default)]
pub struct Skips(Vec<Group>);

impl Skips {
    pub fn add(&mut self, skip: Skip, record: usize) {
        let (reason, cell) = match skip {
            Skip::MissingCell(cell) => (None, Some(cell)),
            Skip::Because(reason) => (Some(reason), None),
        };
        let known = self.0.iter().position(|group| group.reason == reason);
        let index = known.unwrap_or_else(|| {
            self.0.push(Group {
                reason,
                first: record,
                ..Group::default()
            });
            self.0.len() - 1
        });
        let group = &mut self.0[index];
        group.count += 1;
        match cell.filter(|cell| !group.cells.contains(cell)) {
            Some(_) if group.cells.len() == 2 * MOST_REMARKS => group.has_more_cells = true,
            cell => group.cells.extend(cell),
        }
    }

    pub fn add_to(self, check: &mut Check) {
        check.skip(self.0.iter().map(|group| group.count).sum(), self);
    }
}

impl fmt::Display for Skips {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().format("; ").fmt(f)
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, count) = (self.first, HumanCount(self.count as u64));
        match self.count {
            1 => write!(f, "in record {first}, ")?,
            _ => write!(f, "in {count} records from {first} on, ")?,
        }
        if let Some(reason) = self.reason {
            return f.write_str(reason);
        }
        let cells = self.cells.iter().join(", ");
        let more = if self.has_more_cells { " and more" } else { "" };
        write!(
            f,
            "geometry is missing: give --dat, or --world with {cells}{more}"
        )
    }
}
