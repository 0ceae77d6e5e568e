//! A function that a divergence is put down to.

use asheron_physics::probe::{Function, Site, Switch, function_at};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_scenario::Hex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calls::location;
use crate::mutation_words::as_if;
use crate::object_key::ObjectKey;
use crate::patch::Patch;
use crate::patch_text::read_if_resolved;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Suspect {
    /// A retail function, or else "the input" or "the adapter".
    pub function: String,
    /// 0 for what is no retail function.
    pub address: Hex,
    /// The file and line of our transcription: of the mistake, where one was found.
    pub source: Option<String>,
    pub quirk: Option<String>,
    pub missing_objects: Vec<ObjectKey>,
    pub evidence: String,
    /// Only in stored results: such a frame's verdict is now `rounding`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_rounding: bool,
    /// The change to `physics` that comes nearest to what the other side does.
    #[serde(default, deserialize_with = "read_if_resolved")]
    pub patch: Option<Patch>,
    /// Whether its patch gives the other side's state in its cause's example.
    #[serde(default)]
    pub reproduces: bool,
}

impl Suspect {
    /// What can be at fault and is no retail function.
    pub const OUTSIDE: [&str; 2] = ["the input", "the adapter"];

    pub fn new(function: &str, address: Hex, evidence: String) -> Self {
        let source = function_at(address.0).map(location);
        let function = function.to_owned();
        Suspect {
            function,
            address,
            source,
            quirk: None,
            missing_objects: Vec::new(),
            evidence,
            may_be_rounding: false,
            patch: None,
            reproduces: false,
        }
    }

    /// One of [`OUTSIDE`](Self::OUTSIDE).
    pub fn outside(name: &str, evidence: String) -> Self {
        Suspect::new(name, Hex(0), evidence)
    }

    /// A function, as far as a patch describes its bug.
    pub fn patched(function: &Function, patch: &Patch) -> Self {
        let (own, _) = patch.split_at(function.address);
        let mut known: Vec<_> = own.quirks.iter().filter_map(Suspect::of_quirk).collect();
        let mistake = |it: &Switch| format!("The patch acts as if {}.", as_if(it));
        let sentences =
            (known.iter().map(|it| it.evidence.clone())).chain(own.mutations.iter().map(mistake));
        let mut suspect = Suspect::of(function, Vec::from_iter(sentences).join(" "));
        if let Some(mutation) = own.mutations.last() {
            suspect = suspect.at(mutation.site);
        } else if let [only] = &mut known[..] {
            suspect.quirk = only.quirk.take();
        }
        suspect.missing_objects = patch.removed.iter().map(|it| it.object).collect();
        suspect.missing_objects.dedup();
        suspect.patch = Some(patch.clone());
        suspect
    }

    /// Its address, if it is a retail function.
    pub fn retail_address(&self) -> Option<Hex> {
        Some(self.address).filter(|&address| address != Hex(0))
    }

    pub fn of(function: &Function, evidence: String) -> Self {
        Suspect::new(function.name, Hex(function.address), evidence)
    }

    /// The same, with the line of a site in place of its function's.
    #[must_use]
    pub fn at(mut self, site: &Site) -> Self {
        self.source = Some(format!("{}:{}", site.file(), site.line));
        self
    }

    /// Whether it is the same known bug, or else the same function.
    pub fn is_named_like(&self, other: &Suspect) -> bool {
        (self.address, &self.function, &self.quirk)
            == (other.address, &other.function, &other.quirk)
    }

    /// Its patch, if that can be played in place of the other side.
    pub fn stand_in(&self) -> Option<&Patch> {
        self.patch.as_ref().filter(|_| self.reproduces)
    }

    /// The first release wrote no patch, and named a quirk or objects only where they reproduced.
    /// A later one's patch may name a site that is gone.
    pub(crate) fn migrate(&mut self) {
        if self.patch.is_some() {
            return;
        }
        let is_lost = std::mem::take(&mut self.reproduces);
        self.patch = match self.quirk.as_ref().and_then(|it| it.parse::<Quirk>().ok()) {
            Some(quirk) => Some(Quirks::from(quirk).into()),
            None if self.missing_objects.is_empty() => None,
            None => Some(Patch::without(self.missing_objects.iter().copied())),
        };
        // Part of a lost patch need not do what the whole did.
        self.reproduces = self.patch.is_some() && !is_lost;
    }

    pub fn of_quirk(quirk: Quirk) -> Option<Self> {
        let described = quirk.description();
        let evidence = format!(
            "Known bug `{quirk}`. Your build: {} Retail: {}",
            described.change, described.retail
        );
        let mut suspect = Suspect::of(function_at(described.address)?, evidence);
        suspect.quirk = Some(quirk.name().to_owned());
        suspect.patch = Some(Quirks::from(quirk).into());
        Some(suspect)
    }
}
