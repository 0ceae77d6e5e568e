//! How `physics` is modified.

use std::fmt;

use asheron_physics::probe::Switch;
use asheron_physics::quirks::Quirks;

use crate::object_key::ObjectKey;

/// All that makes a replay differ from retail. The default is retail.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub quirks: Quirks,
    /// They act in frames, and each frame counts its visits anew.
    pub mutations: Vec<Switch>,
    /// Movers pass through these. One that a case does not have is passed over.
    pub removed: Vec<Removal>,
}

/// An object that is left out, or one of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Removal {
    pub object: ObjectKey,
    pub part: Option<usize>,
}

impl Patch {
    pub const RETAIL: Patch = Patch {
        quirks: Quirks::NONE,
        mutations: Vec::new(),
        removed: Vec::new(),
    };

    pub fn without(objects: impl IntoIterator<Item = ObjectKey>) -> Self {
        let whole = |object| Removal { object, part: None };
        Patch {
            removed: objects.into_iter().map(whole).collect(),
            ..Patch::RETAIL
        }
    }

    /// Its known bugs and mutations in the function at this address, and then the rest.
    pub fn split_at(&self, address: u32) -> (Patch, Patch) {
        let part = |is_own: bool| {
            let is_wanted = |place: u32| (place == address) == is_own;
            let (quirks, mutations) = (self.quirks.iter(), self.mutations.iter().copied());
            Patch {
                quirks: quirks
                    .filter(|it| is_wanted(it.description().address))
                    .collect(),
                mutations: mutations
                    .filter(|it| is_wanted(it.function().address))
                    .collect(),
                removed: if is_own {
                    Vec::new()
                } else {
                    self.removed.clone()
                },
            }
        };
        (part(true), part(false))
    }

    /// This and `more` at once.
    #[must_use]
    pub fn and(&self, more: &Patch) -> Self {
        Patch {
            quirks: more.quirks.iter().fold(self.quirks, Quirks::with),
            mutations: [&self.mutations[..], &more.mutations].concat(),
            removed: [&self.removed[..], &more.removed].concat(),
        }
    }
}

impl From<Quirks> for Patch {
    fn from(quirks: Quirks) -> Self {
        Patch {
            quirks,
            ..Patch::RETAIL
        }
    }
}

impl From<Switch> for Patch {
    fn from(mutation: Switch) -> Self {
        Patch {
            mutations: vec![mutation],
            ..Patch::RETAIL
        }
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quirks = self.quirks.iter().map(|quirk| format!("`{quirk}`"));
        let mutation = |it: &Switch| format!("a change in {}", it.function().name);
        let removal = |it: &Removal| format!("the loss of {it}");
        let rest = (self.mutations.iter().map(mutation)).chain(self.removed.iter().map(removal));
        f.write_str(&quirks.chain(rest).collect::<Vec<_>>().join(" and "))
    }
}

impl fmt::Display for Removal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(part) = self.part {
            write!(f, "part {part} of ")?;
        }
        f.write_str(&self.object.describe())
    }
}
