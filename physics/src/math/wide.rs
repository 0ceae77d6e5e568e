//! Vector arithmetic that the client inlines: not yet rounded, and summed in a given order.

use std::ops::{Add, Mul, Neg, Sub};

use super::{F32, Store, Vec3};

/// A vector still in the x87 registers.
///
/// The client often spills only some components to a `float` on the way, which the `round_*`
/// methods stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wide {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

macro_rules! partial_rounding {
    ($($name:ident: $($axis:ident)+;)+) => {$(
        #[inline]
        pub fn $name(mut self) -> Self {
            $(self.$axis = self.$axis.store().wide();)+
            self
        }
    )+};
}

impl Wide {
    #[inline]
    pub fn new(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Self {
        Self {
            x: x.into(),
            y: y.into(),
            z: z.into(),
        }
    }

    #[inline]
    pub fn store(self) -> Vec3 {
        Vec3 {
            x: self.x.store(),
            y: self.y.store(),
            z: self.z.store(),
        }
    }

    partial_rounding! {
        round_x: x;
        round_z: z;
        round_xy: x y;
        round_xz: x z;
        round_yz: y z;
    }
}

impl From<Vec3> for Wide {
    #[inline]
    fn from(v: Vec3) -> Self {
        Self::new(v.x, v.y, v.z)
    }
}

/// Products of vectors. A suffix gives the order of the sum, which decides its last bit; the
/// first two terms commute.
pub trait Dot: Into<Wide> + Copy {
    #[inline]
    fn per_axis(self, other: impl Into<Wide>) -> Wide {
        let (a, b) = (self.into(), other.into());
        Wide::new(a.x * b.x, a.y * b.y, a.z * b.z)
    }

    #[inline]
    fn dot_xyz(self, other: impl Into<Wide>) -> f64 {
        let term = self.per_axis(other);
        term.x + term.y + term.z
    }

    #[inline]
    fn dot_zxy(self, other: impl Into<Wide>) -> f64 {
        let term = self.per_axis(other);
        term.z + term.x + term.y
    }

    #[inline]
    fn dot_zyx(self, other: impl Into<Wide>) -> f64 {
        let term = self.per_axis(other);
        term.z + term.y + term.x
    }

    #[inline]
    fn dot_xy(self, other: impl Into<Wide>) -> f64 {
        let term = self.per_axis(other);
        term.x + term.y
    }

    #[inline]
    fn squared_xyz(self) -> f64 {
        self.dot_xyz(self)
    }

    #[inline]
    fn squared_zyx(self) -> f64 {
        self.dot_zyx(self)
    }

    #[inline]
    fn squared_xy(self) -> f64 {
        self.dot_xy(self)
    }

    #[inline]
    fn cross(self, other: impl Into<Wide>) -> Wide {
        let (a, b) = (self.into(), other.into());
        Wide::new(
            a.y * b.z - a.z * b.y,
            a.z * b.x - a.x * b.z,
            a.x * b.y - a.y * b.x,
        )
    }
}

impl Dot for Vec3 {}
impl Dot for Wide {}

macro_rules! vector_operators {
    ($vector:ty) => {
        vector_operators!($vector, Add, add, Vec3);
        vector_operators!($vector, Add, add, Wide);
        vector_operators!($vector, Sub, sub, Vec3);
        vector_operators!($vector, Sub, sub, Wide);
        vector_operators!($vector, times f64);
        vector_operators!($vector, times F32);

        impl Neg for $vector {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                Self { x: -self.x, y: -self.y, z: -self.z }
            }
        }
    };
    ($vector:ty, times $scalar:ty) => {
        impl Mul<$scalar> for $vector {
            type Output = Wide;

            #[inline]
            fn mul(self, factor: $scalar) -> Wide {
                Wide::new(self.x * factor, self.y * factor, self.z * factor)
            }
        }
    };
    ($left:ty, $operator:ident, $method:ident, $right:ty) => {
        impl $operator<$right> for $left {
            type Output = Wide;

            #[inline]
            fn $method(self, b: $right) -> Wide {
                Wide::new(self.x.$method(b.x), self.y.$method(b.y), self.z.$method(b.z))
            }
        }
    };
}

vector_operators!(Vec3);
vector_operators!(Wide);
