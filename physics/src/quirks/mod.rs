//! The known bugs of ports, to switch on at run time. Needs the `quirks` feature.
//!
//! Each is one change to an otherwise faithful build. A set acts on its own thread only, and only
//! for the length of [`Quirks::run`]:
//!
//! ```
//! use asheron_physics::formulas::get_run_rate;
//! use asheron_physics::quirks::{Quirk, Quirks};
//!
//! let ace = Quirks::from(Quirk::AceRunRate);
//! assert_eq!(ace.run(|| get_run_rate(0.0, 801, 1.0)), 4.5);
//! assert!(get_run_rate(0.0, 801, 1.0) < 3.75);
//! ```

pub(crate) mod bodies;
mod catalogue;
pub(crate) mod keys;
pub(crate) mod withheld;

use std::cell::Cell;
use std::fmt;
use std::str::FromStr;

pub use catalogue::{Description, Quirk};
pub use withheld::Piece;

thread_local! {
    static ON: Cell<Quirks> = const { Cell::new(Quirks::NONE) };
}

/// A set of quirks.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Quirks([u64; WORDS]);

const WORDS: usize = Quirk::ALL.len().div_ceil(64);

impl Quirks {
    /// Retail's behaviour.
    pub const NONE: Self = Self([0; WORDS]);

    /// Those that are switched on, on this thread.
    pub fn current() -> Self {
        ON.get()
    }

    /// This set and one more.
    #[must_use]
    pub fn with(mut self, quirk: Quirk) -> Self {
        self.0[quirk.word()] |= quirk.bit();
        self
    }

    /// This set less one.
    #[must_use]
    pub fn without(mut self, quirk: Quirk) -> Self {
        self.0[quirk.word()] &= !quirk.bit();
        self
    }

    /// This set with a quirk that it lacks, or without one that it has.
    #[must_use]
    pub fn toggled(mut self, quirk: Quirk) -> Self {
        self.0[quirk.word()] ^= quirk.bit();
        self
    }

    /// Whether a quirk is in the set.
    #[inline]
    pub fn contains(self, quirk: Quirk) -> bool {
        self.0[quirk.word()] & quirk.bit() != 0
    }

    /// The quirks, in the order of [`Quirk::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Quirk> {
        Quirk::ALL
            .iter()
            .copied()
            .filter(move |&quirk| self.contains(quirk))
    }

    /// Runs `work` with exactly these quirks on. Some act while objects are added, so run a
    /// world's set-up under them too.
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Quirks);

        impl Drop for Restore {
            fn drop(&mut self) {
                ON.set(self.0);
            }
        }

        let _restore = Restore(ON.replace(self));
        work()
    }
}

impl fmt::Debug for Quirks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl From<Quirk> for Quirks {
    fn from(quirk: Quirk) -> Self {
        Self::NONE.with(quirk)
    }
}

impl FromIterator<Quirk> for Quirks {
    fn from_iter<I: IntoIterator<Item = Quirk>>(quirks: I) -> Self {
        quirks.into_iter().fold(Self::NONE, Self::with)
    }
}

impl Quirk {
    #[inline]
    fn word(self) -> usize {
        self as usize / 64
    }

    #[inline]
    fn bit(self) -> u64 {
        1 << (self as usize % 64)
    }

    #[inline]
    pub(crate) fn is_on(self) -> bool {
        ON.get().contains(self)
    }

    /// Its name on the command line, such as `ace-max-quantum`.
    pub fn name(self) -> &'static str {
        self.description().name
    }
}

impl fmt::Display for Quirk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no quirk's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownQuirk(String);

impl fmt::Display for UnknownQuirk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no quirk {:?}", self.0)
    }
}

impl std::error::Error for UnknownQuirk {}

impl FromStr for Quirk {
    type Err = UnknownQuirk;

    fn from_str(name: &str) -> Result<Self, UnknownQuirk> {
        let known = Self::ALL
            .iter()
            .find(|quirk| quirk.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| UnknownQuirk(name.to_owned()))
    }
}

/// Names between commas or spaces. `ace-*` stands for all that begin so, and `-name` takes one
/// out again.
impl FromStr for Quirks {
    type Err = UnknownQuirk;

    fn from_str(list: &str) -> Result<Self, UnknownQuirk> {
        let mut words = list.split([',', ' ']).filter(|word| !word.is_empty());
        words.try_fold(Self::NONE, |set, word| {
            match word.strip_prefix('-').filter(|_| set != Self::NONE) {
                Some(pattern) => Ok(matching(pattern)?.iter().fold(set, Self::without)),
                None => Ok(matching(word)?.iter().fold(set, Self::with)),
            }
        })
    }
}

fn matching(pattern: &str) -> Result<Quirks, UnknownQuirk> {
    let Some(start) = pattern.strip_suffix('*').map(str::to_ascii_lowercase) else {
        return pattern.parse::<Quirk>().map(Quirks::from);
    };
    let all = Quirk::ALL.iter().copied();
    match all.filter(|it| it.name().starts_with(&start)).collect() {
        Quirks::NONE => Err(UnknownQuirk(pattern.to_owned())),
        found => Ok(found),
    }
}
