//! A function that a divergence is put down to.

use asheron_physics::probe::{Function, Site, Switch, function_at};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_scenario::Hex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calls::location;
use crate::object_key::ObjectKey;
use crate::patch::Patch;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Suspect {
    pub function: String,
    pub address: Hex,
    /// The file and line of our transcription: of the slip, where one was found.
    pub source: Option<String>,
    pub quirk: Option<String>,
    pub missing_objects: Vec<ObjectKey>,
    pub evidence: String,
    /// Only in stored results: such a frame's verdict is now `rounding`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_rounding: bool,
    /// The change to `physics` that gives the other side's state in its cause's example.
    #[serde(skip)]
    pub mutation: Option<Switch>,
}

impl Suspect {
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
            mutation: None,
        }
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

    /// What makes `physics` do as the other side does, if that is known.
    pub fn patch(&self) -> Option<Patch> {
        let quirk = self.quirk.as_ref().and_then(|it| it.parse::<Quirk>().ok());
        match (quirk, self.mutation) {
            (Some(quirk), _) => Some(Quirks::from(quirk).into()),
            (_, Some(mutation)) => Some(mutation.into()),
            _ if self.missing_objects.is_empty() => None,
            _ => Some(Patch::without(self.missing_objects.iter().copied())),
        }
    }

    pub fn of_quirk(quirk: Quirk) -> Option<Self> {
        let described = quirk.description();
        let evidence = format!(
            "Known bug `{quirk}`. Your build: {} Retail: {}",
            described.change, described.retail
        );
        let mut suspect = Suspect::of(function_at(described.address)?, evidence);
        suspect.quirk = Some(quirk.name().to_owned());
        Some(suspect)
    }
}
