//! The client computes in 53 bits and rounds to 24 only where it stores a `float`.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::annotation::Fields;

/// Retail's tolerance for nearly everything.
pub const EPSILON: f64 = F32(0.0002).wide();

/// A stored `float`. Arithmetic on it gives `f64`, so a forgotten rounding does not compile.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Fields)]
#[doc(hidden)]
pub struct F32(pub f32);

impl F32 {
    pub const ZERO: Self = Self(0.0);
    pub const ONE: Self = Self(1.0);

    #[inline]
    pub const fn wide(self) -> f64 {
        self.0 as f64
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline]
    pub fn is_nan(self) -> bool {
        self.0.is_nan()
    }
}

/// Rounding to a `float`, where the client stores one.
pub trait Store {
    fn store(self) -> F32;
}

impl Store for f64 {
    #[inline]
    fn store(self) -> F32 {
        F32(self as f32)
    }
}

impl Neg for F32 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl From<F32> for f64 {
    #[inline]
    fn from(value: F32) -> Self {
        value.wide()
    }
}

macro_rules! widening {
    ($operator:ident, $method:ident) => {
        widening!($operator, $method, F32, F32);
        widening!($operator, $method, F32, f64);
        widening!($operator, $method, f64, F32);
    };
    ($operator:ident, $method:ident, $left:ty, $right:ty) => {
        impl $operator<$right> for $left {
            type Output = f64;

            #[inline]
            fn $method(self, right: $right) -> f64 {
                f64::from(self).$method(f64::from(right))
            }
        }
    };
}

widening!(Add, add);
widening!(Sub, sub);
widening!(Mul, mul);
widening!(Div, div);

macro_rules! comparing {
    ($left:ty, $right:ty) => {
        impl PartialEq<$right> for $left {
            #[inline]
            fn eq(&self, right: &$right) -> bool {
                f64::from(*self) == f64::from(*right)
            }
        }

        impl PartialOrd<$right> for $left {
            #[inline]
            fn partial_cmp(&self, right: &$right) -> Option<Ordering> {
                f64::from(*self).partial_cmp(&f64::from(*right))
            }
        }
    };
}

comparing!(F32, f64);
comparing!(f64, F32);
