//! The probe, and the thread-local that holds it while it runs.

use super::coverage::Coverage;
use super::jitter::Jitter;
use super::number::Lanes;
use super::watches::{Watch, Watches};
use super::{
    Addition, Alteration, Function, Hit, Inspected, Operands, Return, Switch, Visit, fuel,
    functions,
};
use serde_json::{Map, Value};
use std::cell::RefCell;
use std::mem;

thread_local! {
    static ACTIVE: RefCell<Probe> = const { RefCell::new(Probe::new()) };
}

#[inline]
pub(super) fn with<R>(action: impl FnOnce(&mut Probe) -> R) -> R {
    ACTIVE.with_borrow_mut(action)
}

/// A recorded call, as a trace's `calls` hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// How many recorded calls it is inside.
    pub depth: u32,
    /// What was called.
    pub function: &'static Function,
    /// What it returned.
    pub returned: Return,
}

/// What to watch and alter, and what the last run showed. Reusing one saves its buffers.
///
/// ```
/// use asheron_physics::probe::{Probe, functions};
///
/// let mut probe = Probe::new().recording(functions());
/// probe.run(|| { /* step a world */ });
/// for call in probe.calls() {
///     println!("{} {} {:?}", call.depth, call.function.name, call.returned);
/// }
/// ```
pub struct Probe {
    watches: Watches,
    /// The registry, kept to hand for the hooks.
    functions: &'static [Function],
    /// Each with the number of visits that its site has had.
    switches: Vec<(Switch, u32)>,
    /// The latest value at each site that a switch is [like](Alteration::Like).
    likenesses: Vec<(usize, Option<Lanes>)>,
    /// The additions that are due, each with the function that it is in.
    due: Vec<(usize, &'static Addition)>,
    /// The open calls of the functions that switches are [within](Switch::within).
    callers: Vec<usize>,
    jitter: Option<Jitter>,
    coverage: Option<Coverage>,
    calls: Vec<Call>,
    open_calls: Vec<usize>,
    inspected: Vec<Inspected>,
    open_inspections: Vec<usize>,
    fuel_spent: u64,
}

impl Default for Probe {
    fn default() -> Self {
        Self::new()
    }
}

impl Probe {
    /// A probe that watches nothing.
    pub const fn new() -> Self {
        Self {
            watches: Watches::NONE,
            functions: &[],
            switches: Vec::new(),
            likenesses: Vec::new(),
            due: Vec::new(),
            callers: Vec::new(),
            jitter: None,
            coverage: None,
            calls: Vec::new(),
            open_calls: Vec::new(),
            inspected: Vec::new(),
            open_inspections: Vec::new(),
            fuel_spent: 0,
        }
    }

    /// Records the [`calls`](Self::calls) of these functions.
    #[must_use]
    pub fn recording<'a>(self, functions: impl IntoIterator<Item = &'a Function>) -> Self {
        self.watching(functions, Watch::RECORD)
    }

    /// Keeps the arguments and results of these functions, as [`inspected`](Self::inspected).
    #[must_use]
    pub fn inspecting<'a>(self, functions: impl IntoIterator<Item = &'a Function>) -> Self {
        self.watching(functions, Watch::INSPECT)
    }

    /// Notes the [`coverage`](Self::coverage) of these functions, and of any that is switched.
    #[must_use]
    pub fn covering<'a>(mut self, functions: impl IntoIterator<Item = &'a Function>) -> Self {
        self.coverage.get_or_insert_with(Coverage::new);
        self.watching(functions, Watch::SITES)
    }

    /// Keeps every visit to a covered site, as the [`trail`](Self::trail).
    #[must_use]
    pub fn with_trail(mut self) -> Self {
        self.coverage.get_or_insert_with(Coverage::new).trail = Some(Vec::new());
        self
    }

    /// Alters a site, beside any that are altered already. Use [`try_run`](Self::try_run).
    #[must_use]
    pub fn switching(mut self, switch: Switch) -> Self {
        self.switches.push((switch, 0));
        if let Alteration::Like(other) = switch.alteration {
            self.likenesses.push((other.index, None));
            self = self.watching([other.function()], Watch::SITES);
        }
        if let Alteration::Add(_) = switch.alteration {
            let writers = functions().iter().filter(|function| function.writes_state);
            self = self.watching(writers, Watch::ADDITIONS);
        }
        self.watching(switch.within, Watch::WITHIN)
            .watching([switch.site.function()], Watch::SITES)
    }

    /// Moves the results of real arithmetic by up to a step of a 32-bit float, as another port's
    /// rounding might. Each seed does so in its own way. Use [`try_run`](Self::try_run).
    #[must_use]
    pub fn jittering(mut self, seed: u64) -> Self {
        self.jitter = Some(Jitter::new(seed));
        self.watching(functions(), Watch::SITES)
    }

    /// Replaces a function by one that changes nothing and gives `answer`, as
    /// [`Alteration::Set`] reads it. Its calls are [`inspected`](Self::inspected).
    #[must_use]
    pub fn standing_in(self, function: &Function, answer: f64) -> Self {
        let Some(body) = function.sites().first() else {
            return self;
        };
        self.switching(body.always(Alteration::Set(answer)))
            .inspecting([function])
    }

    fn watching<'a>(mut self, which: impl IntoIterator<Item = &'a Function>, how: Watch) -> Self {
        self.functions = functions();
        for function in which {
            self.watches.add(function.index, how);
        }
        self
    }

    /// Runs `work` under this probe, which first forgets its last run. A probe that is already
    /// running on this thread sees nothing of it.
    pub fn run<R>(&mut self, work: impl FnOnce() -> R) -> R {
        self.forget();
        let _installed = Installed::new(self);
        work()
    }

    /// Like [`run`](Self::run), but gives `None`, and prints nothing, if `work` panics, recurses
    /// without end or needs more than `fuel` passes of loops and calls of twins. Whatever it
    /// was changing is then left half changed.
    pub fn try_run<R>(&mut self, fuel: u64, work: impl FnOnce() -> R) -> Option<R> {
        let outcome = self.run(|| fuel::guard(fuel, work));
        self.fuel_spent = outcome.as_ref().map_or(fuel, |&(_, spent)| spent);
        outcome.map(|(result, _)| result)
    }

    /// The recorded calls, in order of entry.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// The inspected calls, in order of entry.
    pub fn inspected(&self) -> &[Inspected] {
        &self.inspected
    }

    /// The sites that were reached, in order of first visit.
    pub fn coverage(&self) -> &[Hit] {
        self.coverage.as_ref().map_or(&[], |covered| &covered.hits)
    }

    /// Every visit to a covered site, in order.
    pub fn trail(&self) -> &[Visit] {
        let trail = self.coverage.as_ref().and_then(|c| c.trail.as_deref());
        trail.unwrap_or_default()
    }

    /// The fuel that the last [`try_run`](Self::try_run) spent; all of it, if that failed.
    pub fn fuel_spent(&self) -> u64 {
        self.fuel_spent
    }

    fn forget(&mut self) {
        self.calls.clear();
        self.due.clear();
        self.callers.clear();
        self.open_calls.clear();
        self.inspected.clear();
        self.open_inspections.clear();
        for (_, visits) in &mut self.switches {
            *visits = 0;
        }
        for (_, value) in &mut self.likenesses {
            *value = None;
        }
        if let Some(jitter) = &mut self.jitter {
            jitter.restart();
        }
        if let Some(coverage) = &mut self.coverage {
            coverage.clear();
        }
    }
}

/// What the hooks report.
impl Probe {
    /// Opens a call, or a part of one, and says what is wanted of it.
    #[inline]
    pub(super) fn enter(&mut self, function: usize, is_part: bool) -> Watch {
        let mut watch = self.watches.of(function);
        if is_part {
            watch &= Watch::SITES | Watch::ADDITIONS;
        }
        if watch.contains(Watch::WITHIN) {
            self.callers.push(function);
        }
        if watch.contains(Watch::RECORD) {
            self.open_call(function);
        }
        if watch.contains(Watch::INSPECT) {
            self.open_inspection(function);
        }
        watch
    }

    #[inline]
    fn open_call(&mut self, function: usize) {
        let depth = self.open_calls.len() as u32;
        self.open_calls.push(self.calls.len());
        self.calls.push(Call {
            depth,
            function: &self.functions[function],
            returned: Return::Nothing,
        });
    }

    pub(super) fn leave_caller(&mut self) {
        self.callers.pop();
    }

    pub(super) fn close_call(&mut self, returned: Return) {
        if let Some(call) = self.open_calls.pop() {
            self.calls[call].returned = returned;
        }
    }

    #[cold]
    fn open_inspection(&mut self, function: usize) {
        let (depth, start) = (self.open_inspections.len(), self.trail().len());
        self.open_inspections.push(self.inspected.len());
        self.inspected.push(Inspected {
            function: &self.functions[function],
            depth,
            before: Map::new(),
            after: Map::new(),
            result: None,
            trail: start..start,
        });
    }

    pub(super) fn note_arguments(&mut self, arguments: Map<String, Value>) {
        if let Some(call) = self.inspected.last_mut() {
            call.before = arguments;
        }
    }

    pub(super) fn close_inspection(&mut self, after: Map<String, Value>, result: Option<Value>) {
        let end = self.trail().len();
        if let Some(call) = self.open_inspections.pop() {
            let call = &mut self.inspected[call];
            (call.after, call.result, call.trail.end) = (after, result, end);
        }
    }

    #[inline]
    pub(super) fn visit(
        &mut self,
        site: usize,
        outcome: u8,
        operands: Option<Operands>,
    ) -> Option<Alteration> {
        if let Some(coverage) = &mut self.coverage {
            coverage.note(site, outcome, operands);
        }
        let mut alteration = None;
        for (switch, visits) in &mut self.switches {
            if switch.site.index == site && is_due(switch, &self.callers) {
                if switch.visit.is_none_or(|only| only == *visits) {
                    match switch.alteration {
                        Alteration::Add(it) => self.due.push((switch.site.function_index, it)),
                        other => alteration = Some(other),
                    }
                }
                *visits += 1;
            }
        }
        alteration
    }

    /// A bit for each of a function's sites that may need a hook, by its number modulo 64.
    pub(super) fn wanted_sites(&self, function: usize) -> u64 {
        if self.coverage.is_some() {
            return u64::MAX;
        }
        let own = self.switches.iter().map(|(switch, _)| switch.site);
        let own = own.filter(|site| site.function_index == function);
        let likenesses = self.likenesses.iter().map(|it| it.0);
        (own.map(|site| site.index).chain(likenesses)).fold(0, |bits, site| bits | 1 << (site % 64))
    }

    pub(super) fn jitters(&self) -> bool {
        self.jitter.is_some()
    }

    /// How a loop's passes are altered, if they are.
    pub(super) fn order_of(&self, site: usize) -> Option<Alteration> {
        let switches = self.switches.iter().map(|(switch, _)| switch);
        let mut here = switches.filter(|it| it.site.index == site && is_due(it, &self.callers));
        let altered = here.find(|it| it.alteration != Alteration::Skip);
        altered.map(|switch| switch.alteration)
    }

    pub(super) fn has(&self, site: usize, alteration: Alteration) -> bool {
        let mut switches = self.switches.iter().map(|(switch, _)| switch);
        switches.any(|it| {
            it.site.index == site && it.alteration == alteration && is_due(it, &self.callers)
        })
    }

    pub(super) fn take_due(&mut self) -> Vec<(usize, &'static Addition)> {
        mem::take(&mut self.due)
    }

    pub(super) fn put_off(&mut self, due: Vec<(usize, &'static Addition)>) {
        self.due = due;
    }

    /// A visit to an operator, whose result is real or else an integer.
    pub(super) fn visit_arithmetic(&mut self, site: usize, is_real: bool) -> Option<Alteration> {
        let switched = self.visit(site, 0, None);
        switched.or_else(|| self.jitter.as_mut().filter(|_| is_real)?.next_error())
    }

    /// A visit to a site that holds a real number or a vector. Gives the value to use instead.
    pub(super) fn visit_real(&mut self, site: usize, value: Lanes) -> Option<Lanes> {
        let alteration = self.visit(site, 0, None);
        if let Some(coverage) = &mut self.coverage {
            coverage.note_value(site, value);
        }
        for (_, latest) in self.likenesses.iter_mut().filter(|like| like.0 == site) {
            *latest = Some(value);
        }
        match alteration? {
            Alteration::Like(other) => self.likenesses.iter().find(|l| l.0 == other.index)?.1,
            alteration => alteration.of_value(value),
        }
    }
}

fn is_due(switch: &Switch, callers: &[usize]) -> bool {
    switch.within.is_none_or(|it| callers.contains(&it.index))
}

/// Swaps a probe with this thread's, and swaps them back when dropped.
struct Installed<'a> {
    probe: &'a mut Probe,
}

impl<'a> Installed<'a> {
    fn new(probe: &'a mut Probe) -> Self {
        let mut installed = Self { probe };
        installed.swap();
        installed
    }

    fn swap(&mut self) {
        self.probe.watches.install();
        with(|active| mem::swap(active, self.probe));
    }
}

impl Drop for Installed<'_> {
    fn drop(&mut self) {
        self.swap();
    }
}
