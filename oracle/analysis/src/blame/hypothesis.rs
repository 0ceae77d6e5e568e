//! A change to `physics` that the other side may have, and what is known of it.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::probe::{Function, Switch, function_at};
use asheron_physics::quirks::Quirk;
use asheron_results::{Patch, Removal};

use super::features::{Feature, Input};

/// Where missing objects are filed.
pub(super) const ADD_SHADOWS_TO_CELLS: u32 = 0x0051_4AE0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    Mutation(Switch),
    /// A decision that goes the other way at only some visits, as another formula would make it.
    Sometimes(Switch),
    /// Switched on, or off if it is allowed.
    Quirk(Quirk),
    Lacking(&'static Feature),
    /// The build was asked for something else than the scenario says, in one trace or in all. The
    /// switch scales it.
    Input(&'static Input, Switch, Option<usize>),
    /// What it acts as if it lacked, by trace, and the function that would have entered that.
    Missing(BTreeMap<usize, Vec<Removal>>, u32),
}

/// How much has to be played again for a change to show. Each costs more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Frame,
    /// The building of the world too.
    SetUp,
    /// That, and the frames before, for state that a trace does not carry.
    History,
}

/// A sample in which a change matters.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    pub sample: usize,
    /// Of a failing sample: how like the other side's error the change is.
    pub likeness: f32,
}

pub(super) struct Hypothesis {
    pub change: Change,
    pub reach: Reach,
    /// Most meet only a few of the samples, and there are tens of thousands of both.
    pub tried: BTreeSet<usize>,
    pub effects: Vec<Effect>,
    /// How many of those were in passing samples.
    pub broken: usize,
    /// Applying it broke more than its samples had shown.
    pub is_refuted: bool,
}

impl Hypothesis {
    pub fn new(change: Change, reach: Reach) -> Self {
        Hypothesis {
            change,
            reach,
            tried: BTreeSet::new(),
            effects: Vec::new(),
            broken: 0,
            is_refuted: false,
        }
    }

    pub fn likeness_in(&self, sample: usize) -> Option<f32> {
        let effect = self.effects.iter().find(|it| it.sample == sample);
        effect.map(|it| it.likeness)
    }
}

impl Change {
    pub fn switch(&self) -> Option<Switch> {
        match *self {
            Change::Mutation(it) | Change::Sometimes(it) | Change::Input(_, it, _) => Some(it),
            _ => None,
        }
    }

    pub fn function(&self) -> &'static Function {
        let address = match self {
            Change::Mutation(it) | Change::Sometimes(it) | Change::Input(_, it, _) => {
                return it.function();
            }
            Change::Quirk(quirk) => quirk.description().address,
            Change::Lacking(feature) => feature.address,
            Change::Missing(_, address) => *address,
        };
        function_at(address).expect("the tables name retail functions")
    }

    /// What a porter would be sent to. Hypotheses that share it are no rivals.
    pub fn place(&self) -> Option<usize> {
        (!matches!(self, Change::Input(..))).then(|| self.function().index)
    }

    /// Whether it is of some traces only.
    pub fn is_local(&self) -> bool {
        matches!(self, Change::Missing(..) | Change::Input(_, _, Some(_)))
    }

    pub fn concerns(&self, trace: usize) -> bool {
        match self {
            Change::Missing(pieces, _) => pieces.contains_key(&trace),
            Change::Input(_, _, Some(only)) => *only == trace,
            _ => true,
        }
    }

    /// A trace's patch, with this change too.
    pub fn onto(&self, mut patch: Patch, trace: usize) -> Patch {
        match self {
            _ if !self.concerns(trace) => {}
            Change::Mutation(it) | Change::Sometimes(it) | Change::Input(_, it, _) => {
                patch.mutations.push(*it);
            }
            Change::Quirk(quirk) => patch.quirks = patch.quirks.toggled(*quirk),
            Change::Lacking(feature) => patch = patch.and(&feature.patch()),
            Change::Missing(pieces, _) => patch
                .removed
                .extend(pieces.get(&trace).into_iter().flatten()),
        }
        patch
    }
}
