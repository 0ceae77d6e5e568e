//! One view of all the types that a site can hold, so that alterations are written once.

use super::Alteration;
use serde_json::Value;

/// What a trace's `calls` hold of a function's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Return {
    /// It has none, or one that traces do not record.
    Nothing,
    /// A yes or no, a set of bits or an error code.
    Integer(i64),
    /// A `TransitionState`, such as `"SLID"`.
    Name(&'static str),
}

impl From<Return> for Value {
    fn from(returned: Return) -> Self {
        match returned {
            Return::Nothing => Self::Null,
            Return::Integer(integer) => integer.into(),
            Return::Name(name) => name.into(),
        }
    }
}

/// A vector's components, or a scalar three times over.
pub(crate) type Lanes = [f64; 3];

#[diagnostic::on_unimplemented(
    note = "a type that a retail function does arithmetic on needs `Number`: see `probe/types.rs`"
)]
pub(crate) trait Number: Sized {
    /// Whether it is one real number, so that a comparison of it can be a near tie.
    const IS_REAL: bool = false;

    fn lanes(&self) -> Lanes;

    fn from_lanes(lanes: Lanes) -> Option<Self>;

    fn returned(&self) -> Return {
        Return::Nothing
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Number for $integer {
            fn lanes(&self) -> Lanes {
                [*self as f64; 3]
            }

            fn from_lanes(lanes: Lanes) -> Option<Self> {
                Some(lanes[0] as i64 as Self)
            }

            fn returned(&self) -> Return {
                Return::Integer(*self as i64)
            }
        }
    )*};
}

integers!(i8, u8, i16, u16, i32, u32, i64, u64, isize, usize);

macro_rules! reals {
    ($($real:ty),*) => {$(
        impl Number for $real {
            const IS_REAL: bool = true;

            fn lanes(&self) -> Lanes {
                [f64::from(*self); 3]
            }

            fn from_lanes(lanes: Lanes) -> Option<Self> {
                Some(lanes[0] as Self)
            }
        }
    )*};
}

reals!(f32, f64);

impl Number for bool {
    fn lanes(&self) -> Lanes {
        [f64::from(*self); 3]
    }

    fn from_lanes(lanes: Lanes) -> Option<Self> {
        Some(lanes[0] != 0.0)
    }

    fn returned(&self) -> Return {
        Return::Integer(i64::from(*self))
    }
}

impl<T: Number> Number for &T {
    const IS_REAL: bool = T::IS_REAL;

    fn lanes(&self) -> Lanes {
        T::lanes(self)
    }

    fn from_lanes(_: Lanes) -> Option<Self> {
        None
    }
}

impl Alteration {
    pub(super) fn of_value(self, value: Lanes) -> Option<Lanes> {
        Some(match self {
            Self::Flip => value.map(|lane| f64::from(lane == 0.0)),
            Self::Set(constant) => [constant; 3],
            Self::Scale(factor) => value.map(|lane| lane * factor),
            Self::Offset(offset) => value.map(|lane| lane + offset),
            Self::Reciprocal => value.map(f64::recip),
            Self::Level => [value[0], value[1], 0.0],
            Self::Up => [0.0, 0.0, 1.0],
            Self::YUp => [value[0], value[2], value[1]],
            Self::Transposed => [value[1], value[0], value[2]],
            Self::Magnitude => value.map(f64::abs),
            Self::AtMost(limit) => resized(value, |size| size.min(limit)),
            Self::AtLeast(limit) => resized(value, |size| size.max(limit)),
            Self::Unit => resized(value, |size| if size == 0.0 { 0.0 } else { size.signum() }),
            _ => return None,
        })
    }

    pub(super) fn of_arithmetic(self, own: &str, left: Lanes, right: Lanes) -> Option<Lanes> {
        match self {
            Self::KeepLeft => Some(left),
            Self::KeepRight => Some(right),
            Self::Swap => calculate(own, right, left),
            Self::Operator(other) => calculate(other, left, right),
            _ => None,
        }
    }

    pub(super) fn of_decision(self, decision: bool) -> bool {
        let altered = self.of_value(decision.lanes());
        altered.and_then(bool::from_lanes).unwrap_or(decision)
    }
}

/// A scalar has its sign, and a vector only its length.
fn resized(value @ [x, y, z]: Lanes, new: impl Fn(f64) -> f64) -> Lanes {
    if x == y && y == z {
        return [new(x); 3];
    }
    let length = (x * x + y * y + z * z).sqrt();
    value.map(|lane| lane * new(length) / length)
}

fn calculate(operator: &str, left: Lanes, right: Lanes) -> Option<Lanes> {
    let operation: fn(f64, f64) -> f64 = match operator {
        "+" => |a, b| a + b,
        "-" => |a, b| a - b,
        "*" => |a, b| a * b,
        "/" => |a, b| a / b,
        "%" => |a, b| a % b,
        _ => return None,
    };
    Some(std::array::from_fn(|i| operation(left[i], right[i])))
}

pub(super) fn compare(operator: &str, left: f64, right: f64) -> Option<bool> {
    Some(match operator {
        "<" => left < right,
        "<=" => left <= right,
        ">" => left > right,
        ">=" => left >= right,
        "==" => left == right,
        "!=" => left != right,
        _ => return None,
    })
}
