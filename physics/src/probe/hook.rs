//! All that the code written by `#[retail]` and `#[derive(Fields)]` refers to.

use super::watches::{self, Watch};
use super::{Probe, Roles, SiteKind, inspection, session};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub(crate) use super::addition::Written;
pub(crate) use super::fields::{
    FieldError, Fields, Irregular, ToValue, assign_list, assign_object, choose, object,
};
pub(crate) use super::fuel::spend_fuel;
pub(crate) use super::number::{Number, Return};
pub(crate) use super::scalars::Hex;
pub(crate) use super::site_hooks::Sites;
pub(crate) use super::specialise::{Of, Pair, Peek, traits as specialise};
pub(crate) use super::vector::{Adapted, Adapter, VectorCall};
pub(crate) use serde_json::Value;

/// An argument's name, and its value if probes can read its type.
pub(crate) type View<'a> = (&'static str, Option<&'a dyn ToValue>);

/// What an annotation says.
pub(crate) struct Declaration {
    pub name: &'static str,
    pub address: u32,
    pub address_2015: Option<u32>,
    pub summary: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub lost_comparison: bool,
    pub roles: Roles,
    pub omitted: Option<&'static str>,
    pub adapter: Option<Adapter>,
}

/// A Rust function that holds all or part of the retail function at `address`.
pub(crate) struct Body {
    pub address: u32,
    pub is_part: bool,
    /// Whether it has an argument that is [`Written`].
    pub writes_state: bool,
    pub file: &'static str,
    /// Kind, line and text.
    pub sites: &'static [(SiteKind, u32, &'static str)],
    /// These two are set once, when the registry is built. Until then no probe can exist.
    pub function_index: AtomicU32,
    pub first_site: AtomicU32,
}

impl Body {
    pub const fn new(
        address: u32,
        is_part: bool,
        writes_state: bool,
        file: &'static str,
        sites: &'static [(SiteKind, u32, &'static str)],
    ) -> Self {
        Self {
            address,
            is_part,
            writes_state,
            file,
            sites,
            function_index: AtomicU32::new(0),
            first_site: AtomicU32::new(0),
        }
    }

    #[inline]
    pub(super) fn function_index(&self) -> usize {
        self.function_index.load(Relaxed) as usize
    }
}

pub(crate) struct BodyEntry(pub &'static Body);

inventory::collect!(Declaration);
inventory::collect!(BodyEntry);

#[inline]
pub(crate) fn may_be_watched(body: &Body) -> bool {
    watches::may_be_watched(body.function_index())
}

/// A watched call in progress.
#[derive(Clone, Copy)]
pub(crate) struct Entered(Watch);

#[inline(never)]
pub(crate) fn enter(body: &Body) -> Entered {
    let function = body.function_index();
    Entered(session::with(|probe| probe.enter(function, body.is_part)))
}

impl Entered {
    pub fn is_inspected(self) -> bool {
        self.0.contains(Watch::INSPECT)
    }

    pub fn has_sites(self) -> bool {
        self.0.contains(Watch::SITES)
    }

    pub fn may_add(self) -> bool {
        self.0.contains(Watch::ADDITIONS)
    }

    /// Runs the additions that are due and that these arguments take. Those of a function that is
    /// `ending` cannot wait any longer.
    #[inline(never)]
    pub fn add(self, arguments: &mut [&mut dyn Written], ending: Option<&Body>) {
        let mut due = session::with(Probe::take_due);
        if due.is_empty() {
            return;
        }
        due.retain(|&(function, addition)| {
            !arguments.iter_mut().any(|it| it.take(addition))
                && ending.is_none_or(|body| body.function_index() != function)
        });
        session::with(|probe| probe.put_off(due));
    }

    #[inline(never)]
    pub fn before(self, arguments: &[View]) {
        let arguments = inspection::read(arguments);
        session::with(|probe| probe.note_arguments(arguments));
    }

    #[inline(never)]
    pub fn after(self, outputs: &[View], result: Option<&dyn ToValue>) {
        let (outputs, result) = (inspection::read(outputs), result.map(ToValue::to_value));
        session::with(|probe| probe.close_inspection(outputs, result));
    }

    #[inline(never)]
    pub fn leave(self, returned: Return) {
        if self.0.contains(Watch::WITHIN) {
            session::with(Probe::leave_caller);
        }
        if self.0.contains(Watch::RECORD) {
            session::with(|probe| probe.close_call(returned));
        }
    }
}
