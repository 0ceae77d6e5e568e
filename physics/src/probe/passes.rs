//! The passes of a `for` loop, in another order or with one left out.

use super::Alteration;

/// A mutated count may be enormous, and no retail loop comes near this.
const MAX_PASSES: usize = 4096;

pub(crate) enum Passes<I: Iterator> {
    Unaltered(I),
    Altered(std::vec::IntoIter<I::Item>),
}

impl<I: Iterator> Passes<I> {
    #[inline]
    pub(super) fn new(items: I, alteration: Option<Alteration>) -> Self {
        match alteration {
            None => Self::Unaltered(items),
            Some(alteration) => Self::altered(items, alteration),
        }
    }

    #[cold]
    fn altered(items: I, alteration: Alteration) -> Self {
        let mut all = Vec::new();
        for item in items.take(MAX_PASSES) {
            all.push(item);
        }
        match alteration {
            Alteration::Backwards => all.reverse(),
            Alteration::WithoutLast => drop(all.pop()),
            _ => {}
        }
        let mut rest = all.into_iter();
        if alteration == Alteration::WithoutFirst {
            rest.next();
        }
        Self::Altered(rest)
    }
}

impl<I: Iterator> Iterator for Passes<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        match self {
            Self::Unaltered(items) => items.next(),
            Self::Altered(items) => items.next(),
        }
    }
}
