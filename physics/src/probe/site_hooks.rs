//! What a twin calls at each of its sites. None is inlined, which keeps the twins small.

use super::hook::Body;
use super::number::{self, Lanes, Number};
use super::passes::Passes;
use super::specialise::Kind;
use super::{Alteration, Operands, Return, SiteKind, fuel, session, sites};
use std::sync::atomic::Ordering::Relaxed;

const BODY: u32 = 0;
const RESULT: u32 = 1;

/// The sites of one twin, which numbers them from 0.
#[derive(Clone, Copy)]
pub(crate) struct Sites {
    first: u32,
    /// Most hooks of a switched function have nothing to do, and this says so cheaply.
    wanted: u64,
    /// Jitter wants every operator, and no other site.
    jitters: bool,
}

impl Sites {
    #[inline(never)]
    pub fn of(body: &Body) -> Self {
        session::with(|probe| Self {
            first: body.first_site.load(Relaxed),
            wanted: probe.wanted_sites(body.function_index()),
            jitters: probe.jitters(),
        })
    }

    fn index(self, site: u32) -> usize {
        (self.first + site) as usize
    }

    #[inline(always)]
    fn is_idle(self, site: u32) -> bool {
        self.wanted >> (self.index(site) % 64) & 1 == 0
    }

    #[inline(always)]
    fn visit(self, site: u32, outcome: u8, operands: Option<Operands>) -> Option<Alteration> {
        if self.is_idle(site) {
            return None;
        }
        self.report(site, outcome, operands)
    }

    #[inline(never)]
    fn report(self, site: u32, outcome: u8, operands: Option<Operands>) -> Option<Alteration> {
        session::with(|probe| probe.visit(self.index(site), outcome, operands))
    }

    /// What to return in place of running the body, if anything.
    #[inline(never)]
    pub fn body<T>(self, kind: &Kind<T>) -> Option<T> {
        fuel::spend_fuel();
        match self.visit(BODY, 0, None)? {
            Alteration::Set(answer) => (kind.make)([answer; 3]),
            _ => None,
        }
    }

    pub fn result<T>(self, kind: &Kind<T>, result: T) -> T {
        self.value(RESULT, kind, result)
    }

    #[inline(never)]
    pub fn value<T>(self, site: u32, kind: &Kind<T>, value: T) -> T {
        if self.is_idle(site) {
            return value;
        }
        let Some(lanes) = (kind.lanes)(&value) else {
            return value;
        };
        let altered = self.alter(site, lanes, kind.returned(&value));
        altered.and_then(kind.make).unwrap_or(value)
    }

    /// What to use in place of a variable or field, if anything.
    #[inline(never)]
    pub fn operand<T>(self, site: u32, kind: &Kind<T>, value: &T) -> Option<T> {
        if self.is_idle(site) {
            return None;
        }
        let altered = self.alter(site, (kind.lanes)(value)?, kind.returned(value));
        altered.and_then(kind.make)
    }

    #[inline(never)]
    pub fn number<T: Number>(self, site: u32, value: T) -> T {
        if self.is_idle(site) {
            return value;
        }
        let altered = self.alter(site, value.lanes(), value.returned());
        altered.and_then(T::from_lanes).unwrap_or(value)
    }

    #[inline(never)]
    fn alter(self, site: u32, lanes: Lanes, returned: Return) -> Option<Lanes> {
        if returned != Return::Nothing {
            let outcome = (lanes[0] as u8).min(7);
            return self.visit(site, outcome, None)?.of_value(lanes);
        }
        session::with(|probe| probe.visit_real(self.index(site), lanes))
    }

    #[inline(never)]
    pub fn condition(self, site: u32, holds: bool) -> bool {
        let alteration = self.visit(site, holds.into(), None);
        alteration.map_or(holds, |alteration| alteration.of_decision(holds))
    }

    #[inline(never)]
    pub fn compare(self, site: u32, holds: bool, operands: Option<Operands>) -> bool {
        match (self.visit(site, holds.into(), operands), operands) {
            (None, _) => holds,
            (Some(Alteration::Operator(other)), Some(Operands { left, right, .. })) => {
                number::compare(other, left, right).unwrap_or(holds)
            }
            (Some(Alteration::Offset(offset)), Some(Operands { left, right, .. })) => {
                let SiteKind::Comparison(own) = sites()[self.index(site)].kind else {
                    return holds;
                };
                number::compare(own, left, right + offset).unwrap_or(holds)
            }
            (Some(alteration), _) => alteration.of_decision(holds),
        }
    }

    /// The value of an `&&` or `||`, if its left operand settles it.
    #[inline(never)]
    pub fn logic(self, site: u32, left: bool, is_or: bool) -> Option<bool> {
        let flipped = self.visit(site, 0, None) == Some(Alteration::Flip);
        let settling_value = is_or != flipped;
        (left == settling_value).then_some(left)
    }

    #[inline(never)]
    pub fn arithmetic<T: Number, L: Number, R: Number>(
        self,
        site: u32,
        value: T,
        left: L,
        right: R,
    ) -> T {
        if self.is_idle(site) && !self.jitters {
            return value;
        }
        let is_real = value.returned() == Return::Nothing;
        let visited = session::with(|probe| probe.visit_arithmetic(self.index(site), is_real));
        let Some(alteration) = visited else {
            return value;
        };
        let SiteKind::Arithmetic(own) = sites()[self.index(site)].kind else {
            return value;
        };
        let altered = alteration.of_arithmetic(own, left.lanes(), right.lanes());
        let altered = altered.or_else(|| alteration.of_value(value.lanes()));
        altered.and_then(T::from_lanes).unwrap_or(value)
    }

    #[inline(never)]
    pub fn skips(self, site: u32) -> bool {
        self.visit(site, 0, None) == Some(Alteration::Skip)
    }

    /// `None` to run a statement. Otherwise it is left out, or gives way to a return of this.
    #[inline(never)]
    pub fn statement<T>(self, site: u32, kind: &Kind<T>) -> Option<Option<T>> {
        match self.visit(site, 0, None)? {
            Alteration::Skip => Some(None),
            Alteration::Return(value) => (kind.make)([value; 3]).map(Some),
            _ => None,
        }
    }

    /// Whether a condition is left out. Asking is no visit.
    #[inline(never)]
    pub fn drops(self, site: u32) -> bool {
        self.has(site, Alteration::Skip)
    }

    /// Whether a call that failed is made again.
    #[inline(never)]
    pub fn repeats(self, site: u32) -> bool {
        self.has(site, Alteration::Again)
    }

    fn has(self, site: u32, alteration: Alteration) -> bool {
        !self.is_idle(site) && session::with(|probe| probe.has(self.index(site), alteration))
    }

    /// A visit to a site that has only one alteration.
    #[inline(never)]
    pub fn is_altered(self, site: u32) -> bool {
        matches!(
            self.visit(site, 0, None),
            Some(Alteration::Flip | Alteration::Both)
        )
    }

    #[inline]
    pub fn passes<I: IntoIterator>(self, site: u32, items: I) -> Passes<I::IntoIter> {
        Passes::new(items.into_iter(), self.order(site))
    }

    /// Asking is no visit: a loop's site is visited at each pass after its first.
    #[inline(never)]
    fn order(self, site: u32) -> Option<Alteration> {
        session::with(|probe| probe.order_of(self.index(site)))
    }
}
