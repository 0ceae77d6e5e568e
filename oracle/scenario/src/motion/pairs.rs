//! Walking two sides' outputs beside each other, value by value.

use std::fmt;

use serde::Serialize;

use super::{CallItem, Flag, Truth};
use crate::{Hex, Real};

/// Where a value stands. It is written as `state.sequence.anim_list.0`.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    Top,
    Field(&'a Path<'a>, &'static str),
    Item(&'a Path<'a>, usize),
}

impl Path<'_> {
    pub fn field(&self, name: &'static str) -> Path<'_> {
        Path::Field(self, name)
    }

    /// Whether it is the field that this text names, or lies in that.
    pub fn starts_with(&self, written: &str) -> bool {
        self.rest_of(written) == Some("")
    }

    /// What is left of the text after this path, unless the two part ways.
    fn rest_of<'t>(&self, written: &'t str) -> Option<&'t str> {
        match self {
            Path::Top => Some(written),
            Path::Item(parent, _) => parent.rest_of(written),
            Path::Field(parent, name) => match parent.rest_of(written)? {
                "" => Some(""),
                rest => rest.trim_start_matches('.').strip_prefix(name),
            },
        }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Path::Top => Ok(()),
            Path::Field(Path::Top, name) => f.write_str(name),
            Path::Field(parent, name) => write!(f, "{parent}.{name}"),
            Path::Item(parent, index) => write!(f, "{parent}.{index}"),
        }
    }
}

/// Is shown each value that our side has.
pub trait Pairs {
    /// A float, a vector or a quaternion.
    fn singles(&mut self, path: &Path<'_>, ours: &[f32], theirs: &[f32]);

    fn double(&mut self, path: &Path<'_>, ours: f64, theirs: f64);

    /// Anything that is either the same or not: an id, a count, or two lists of unlike lengths.
    fn discrete<T: Serialize + PartialEq>(&mut self, _path: &Path<'_>, _ours: &T, _theirs: &T) {}

    /// The other side does not report it.
    fn absent(&mut self, _path: &Path<'_>) {}
}

pub trait Zip: Sized {
    fn zip(&self, theirs: Option<&Self>, path: &Path<'_>, pairs: &mut impl Pairs);
}

/// Types whose absence is told as a whole.
macro_rules! zip {
    ($(impl$(<$($generic:ident),*>)? for $type:ty |$ours:ident, $theirs:ident, $path:ident, $pairs:ident| $body:expr;)*) => {$(
        impl$(<$($generic: Zip + Serialize + PartialEq),*>)? Zip for $type {
            fn zip(&self, theirs: Option<&Self>, $path: &Path<'_>, $pairs: &mut impl Pairs) {
                match (self, theirs) {
                    ($ours, Some($theirs)) => $body,
                    _ => $pairs.absent($path),
                }
            }
        }
    )*};
}

macro_rules! items {
    ($ours:ident, $theirs:ident, $path:ident, $pairs:ident: $($index:tt)*) => {{
        $($ours.$index.zip(Some(&$theirs.$index), &Path::Item($path, $index), $pairs);)*
    }};
}

zip! {
    impl for u32 |a, b, path, pairs| pairs.discrete(path, a, b);
    impl for i32 |a, b, path, pairs| pairs.discrete(path, a, b);
    impl for Hex |a, b, path, pairs| pairs.discrete(path, a, b);
    impl for Flag |a, b, path, pairs| pairs.discrete(path, a, b);
    impl for Truth |a, b, path, pairs| pairs.discrete(path, &Flag(a.0 != 0), &Flag(b.0 != 0));
    impl for Real<f64> |a, b, path, pairs| pairs.double(path, a.0, b.0);
    impl for Real<f32> |a, b, path, pairs| pairs.singles(path, &[a.0], &[b.0]);
    impl for [Real<f32>; 3] |a, b, path, pairs| pairs.singles(path, &a.map(|it| it.0), &b.map(|it| it.0));
    impl for [Real<f32>; 4] |a, b, path, pairs| pairs.singles(path, &a.map(|it| it.0), &b.map(|it| it.0));
    impl<A, B> for (A, B) |a, b, path, pairs| items!(a, b, path, pairs: 0 1);
    impl<A, B, C> for (A, B, C) |a, b, path, pairs| items!(a, b, path, pairs: 0 1 2);
    impl<A, B, C, D> for (A, B, C, D) |a, b, path, pairs| items!(a, b, path, pairs: 0 1 2 3);
    impl<T> for Vec<T> |a, b, path, pairs| match a.len() == b.len() && !a.is_empty() {
        true => (a.iter().zip(b).enumerate())
            .for_each(|(index, (a, b))| a.zip(Some(b), &Path::Item(path, index), pairs)),
        false => pairs.discrete(path, a, b),
    };
    impl for CallItem |a, b, path, pairs| match (a, b) {
        (CallItem::Vector(a), CallItem::Vector(b)) => Zip::zip(a, Some(b), path, pairs),
        (CallItem::Real(a), CallItem::Real(b)) => pairs.singles(path, &[*a], &[*b]),
        (CallItem::Real(a), CallItem::Integer(b)) => pairs.singles(path, &[*a], &[*b as f32]),
        // An id may be in either case.
        (CallItem::Text(a), CallItem::Text(b)) if a.eq_ignore_ascii_case(b) => pairs.discrete(path, a, a),
        _ => pairs.discrete(path, a, b),
    };
}

/// A value that may be null.
impl<T: Zip + Serialize + PartialEq> Zip for Option<T> {
    fn zip(&self, theirs: Option<&Self>, path: &Path<'_>, pairs: &mut impl Pairs) {
        match (self, theirs) {
            (Some(ours), Some(Some(theirs))) => ours.zip(Some(theirs), path, pairs),
            (Some(ours), None) => ours.zip(None, path, pairs),
            (_, Some(theirs)) => pairs.discrete(path, self, theirs),
            (None, None) => pairs.absent(path),
        }
    }
}
