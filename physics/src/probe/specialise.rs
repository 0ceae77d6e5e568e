//! Treats a value by what its type can do, though the macro cannot see the type.
//!
//! Method lookup passes over an impl whose bounds fail, and tries the receiver again with a
//! reference more or less. So `(&Peek(x)).view()` finds the impl for readable types if it can.

use super::number::{Lanes, Number, Return};
use super::{Operands, ToValue};
use std::marker::PhantomData;

pub(crate) struct Peek<'a, T>(pub &'a T);

pub(crate) struct Pair<'a, L: ?Sized, R: ?Sized>(pub &'a L, pub &'a R);

pub(crate) struct Of<T>(PhantomData<T>);

impl<T> Of<T> {
    pub fn new() -> Self {
        Self(PhantomData)
    }

    pub fn like(_: &T) -> Self {
        Self::new()
    }
}

/// How the values of a type are reported and made up.
pub(crate) struct Kind<T> {
    returned: fn(&T) -> Return,
    pub(super) lanes: fn(&T) -> Option<Lanes>,
    pub(super) make: fn(Lanes) -> Option<T>,
}

impl<T> Kind<T> {
    #[inline]
    pub fn returned(&self, value: &T) -> Return {
        (self.returned)(value)
    }

    fn opaque() -> Self {
        Self {
            returned: |_| Return::Nothing,
            lanes: |_| None,
            make: |_| None,
        }
    }
}

pub(crate) mod traits {
    use super::{Kind, Number, Of, Operands, Pair, Peek, Return, ToValue};

    pub(crate) trait Readable<'a> {
        fn view(&self) -> Option<&'a dyn ToValue>;
    }

    impl<'a, T: ToValue> Readable<'a> for Peek<'a, T> {
        fn view(&self) -> Option<&'a dyn ToValue> {
            Some(self.0)
        }
    }

    pub(crate) trait Unreadable<'a> {
        fn view(&self) -> Option<&'a dyn ToValue> {
            None
        }
    }

    impl<'a, T> Unreadable<'a> for &Peek<'a, T> {}

    pub(crate) trait Numbers {
        fn operands(&self) -> Option<Operands>;
    }

    impl<L: Number, R: Number> Numbers for Pair<'_, L, R> {
        #[inline]
        fn operands(&self) -> Option<Operands> {
            Some(Operands {
                left: self.0.lanes()[0],
                right: self.1.lanes()[0],
                are_real: L::IS_REAL,
            })
        }
    }

    pub(crate) trait NotNumbers {
        fn operands(&self) -> Option<Operands> {
            None
        }
    }

    impl<L: ?Sized, R: ?Sized> NotNumbers for &Pair<'_, L, R> {}

    pub(crate) trait Special<T> {
        fn kind(&self) -> Kind<T>;
    }

    impl Special<()> for &&Of<()> {
        fn kind(&self) -> Kind<()> {
            Kind {
                make: |_| Some(()),
                ..Kind::opaque()
            }
        }
    }

    impl<T> Special<Option<T>> for &&Of<Option<T>> {
        fn kind(&self) -> Kind<Option<T>> {
            Kind {
                returned: |option| Return::Integer(option.is_some().into()),
                lanes: |option| Some(option.is_some().lanes()),
                make: |lanes| (lanes[0] == 0.0).then_some(None),
            }
        }
    }

    pub(crate) trait Numeric<T> {
        fn kind(&self) -> Kind<T>;
    }

    impl<T: Number> Numeric<T> for &Of<T> {
        fn kind(&self) -> Kind<T> {
            Kind {
                returned: T::returned,
                lanes: |number| Some(number.lanes()),
                make: T::from_lanes,
            }
        }
    }

    pub(crate) trait Opaque<T> {
        fn kind(&self) -> Kind<T> {
            Kind::opaque()
        }
    }

    impl<T> Opaque<T> for Of<T> {}
}
