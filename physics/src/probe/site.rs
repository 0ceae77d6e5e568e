//! The places in a function that a probe can observe, and the ways it can alter them.

use super::Addition;
use super::registry::{Function, functions, source_path};
use std::fmt;

/// A decision, operator, statement or constant in a retail function.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// Its place in [`sites`](super::sites). It changes whenever the source does.
    pub index: usize,
    /// What sort of syntax it is.
    pub kind: SiteKind,
    /// The source line on which it starts.
    pub line: u32,
    /// Its source text, on one line and cut if long.
    pub text: &'static str,
    pub(super) function_index: usize,
    pub(super) compiled_file: &'static str,
}

/// What sort of syntax a [`Site`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SiteKind {
    /// A function's whole body. Setting it returns that value and runs nothing.
    Body(Domain),
    /// A function's result, once its body has run.
    Result(Domain),
    /// The condition of a branch or loop, or an operand of `&&` or `||`.
    Condition,
    /// The pattern of an `if let`. It is visited only when it matches.
    Pattern,
    /// A comparison, with its operator.
    Comparison(&'static str),
    /// `&&` or `||`, or a test for several flags at once.
    Logic,
    /// The `else` of a branch that was taken.
    Else,
    /// Arithmetic on numbers or vectors, with its operator.
    Arithmetic(&'static str),
    /// An assignment, or a call whose result is not used.
    Statement,
    /// A literal, a named constant, a negation, or the right side of `+=` and its kin.
    Value(Domain),
    /// A variable, field or call's result, where it is bound, passed, assigned or computed with. It
    /// is visited only if it holds a number, a vector or a flag.
    Operand,
    /// A pass of a `for` loop other than its first. Skipping it ends the loop. Two nested loops also
    /// have one between them, whose text starts with `for`.
    Repeat,
    /// An arm of a `match`, or the `else` of a `let`. It can only give way to a return.
    Arm,
}

/// What values a site has, as far as its source text shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Domain {
    /// None: the function returns nothing.
    Unit,
    /// 0 or 1.
    Flag,
    /// 0 for success, and 1 for an error.
    Outcome,
    /// A `TransitionState`, by retail's number.
    State,
    /// 0 for `None`. A `Some` cannot be made up.
    Optional,
    /// A count or an index.
    Integer,
    /// What is added to, or multiplied into, a variable.
    Step,
    /// One flag of a set of bits.
    Bit,
    /// Anything else; only numbers and vectors can be altered.
    Real,
}

/// A slip that a port could have made at a site. One that does not suit the site does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alteration {
    /// The opposite decision; `&&` for `||` and the reverse.
    Flip,
    /// This value: 0 or 1 for a decision, retail's number for a state.
    Set(f64),
    /// The value times this.
    Scale(f64),
    /// The value, or the right side of a comparison, plus this.
    Offset(f64),
    /// One over the value.
    Reciprocal,
    /// The vector with a Z of 0.
    Level,
    /// The latest [real value](super::Hit::value) at this other site: the wrong variable.
    Like(&'static Site),
    /// Another operator, on the same operands.
    Operator(&'static str),
    /// The left operand alone.
    KeepLeft,
    /// The right operand alone.
    KeepRight,
    /// The same operator, on swapped operands.
    Swap,
    /// The statement is not run. A condition is not worked out, and so has no effects, and is false.
    Skip,
    /// A call that gives false is made once more.
    Again,
    /// The `else` runs too.
    Both,
    /// In place of the statement the function returns this, as [`Set`](Self::Set) reads it.
    Return(f64),
    /// The value without its sign.
    Magnitude,
    /// The number, or the vector's length, held to this limit.
    AtMost(f64),
    /// The same from below.
    AtLeast(f64),
    /// Straight up, in place of the vector: as if all ground were level.
    Up,
    /// The vector with Y and Z exchanged, as where Y is up.
    YUp,
    /// The vector with X and Y exchanged.
    Transposed,
    /// The vector, normalised.
    Unit,
    /// The loop runs from its last item to its first.
    Backwards,
    /// The loop misses its first item.
    WithoutFirst,
    /// The loop misses its last item.
    WithoutLast,
    /// One more statement, which runs at the next call or return that has what it writes to.
    Add(&'static Addition),
}

/// A site to alter, how, and when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switch {
    /// Where.
    pub site: &'static Site,
    /// How.
    pub alteration: Alteration,
    /// Only at this visit of a run, counted from 0; or else at all of them.
    pub visit: Option<u32>,
    /// Only under a call of this function, as where a port has other sums there than elsewhere.
    pub within: Option<&'static Function>,
}

impl Switch {
    /// The function that would hold such a slip.
    pub fn function(&self) -> &'static Function {
        self.within.unwrap_or(self.site.function())
    }
}

impl Site {
    /// The retail function that it is in.
    pub fn function(&self) -> &'static Function {
        &functions()[self.function_index]
    }

    /// Its source file.
    pub fn file(&self) -> String {
        source_path(self.compiled_file)
    }

    /// Whether it is a condition, or a comparison.
    pub fn is_a_test(&self) -> bool {
        matches!(self.kind, SiteKind::Condition | SiteKind::Comparison(_))
    }

    /// Whether it is a test, or a pattern that may not match.
    pub fn is_decision(&self) -> bool {
        self.is_a_test() || self.kind == SiteKind::Pattern
    }

    /// The alterations worth trying here, the commonest slips first.
    pub fn alterations(&self) -> Vec<Alteration> {
        use Alteration::{Flip, KeepLeft, KeepRight, Level, Operator, Scale, Set, Skip, Swap};
        let decisions = [Set(0.0), Set(1.0), Flip];
        let operators = |all: &'static [&'static str], own: &'static str| {
            let others = all.iter().filter(move |&&operator| operator != own);
            others.map(|operator| Operator(operator))
        };
        match self.kind {
            SiteKind::Body(domain) => domain.stubs(),
            SiteKind::Result(domain) | SiteKind::Value(domain) => domain.changes(),
            SiteKind::Operand => vec![Set(0.0), Set(1.0), Scale(-1.0), Level],
            SiteKind::Condition => decisions.to_vec(),
            SiteKind::Pattern => vec![Set(0.0)],
            SiteKind::Comparison(own) => {
                let others = operators(&["<", "<=", ">", ">=", "=="], own);
                decisions.into_iter().chain(others).collect()
            }
            SiteKind::Logic => vec![Flip],
            SiteKind::Else => vec![Alteration::Both],
            SiteKind::Arithmetic(own) => {
                let swap = matches!(own, "-" | "/").then_some(Swap);
                let operands = [KeepLeft, KeepRight].into_iter().chain(swap);
                let others = operators(&["+", "-", "*", "/"], own);
                let remainder = (own == "/").then_some(Operator("%"));
                operands.chain(others).chain(remainder).collect()
            }
            SiteKind::Statement => vec![Skip],
            SiteKind::Repeat => {
                use Alteration::{Backwards, WithoutFirst, WithoutLast};
                vec![Skip, Backwards, WithoutFirst, WithoutLast]
            }
            SiteKind::Arm => Vec::new(),
        }
    }

    /// A switch that alters every visit.
    pub fn always(&'static self, alteration: Alteration) -> Switch {
        Switch {
            site: self,
            alteration,
            visit: None,
            within: None,
        }
    }
}

impl Domain {
    fn stubs(self) -> Vec<Alteration> {
        let values: &[f64] = match self {
            Self::Unit | Self::Optional | Self::Bit => &[0.0],
            Self::Flag | Self::Outcome | Self::Integer => &[0.0, 1.0],
            Self::State => &[1.0, 2.0, 3.0, 4.0],
            Self::Step | Self::Real => &[0.0, 1.0, -1.0],
        };
        values.iter().copied().map(Alteration::Set).collect()
    }

    fn changes(self) -> Vec<Alteration> {
        use Alteration::{Flip, Offset, Reciprocal, Scale, Set};
        match self {
            Self::Unit => Vec::new(),
            Self::Flag | Self::Outcome => vec![Flip, Set(0.0), Set(1.0)],
            Self::State | Self::Optional | Self::Bit => self.stubs(),
            Self::Integer => vec![Offset(-1.0), Offset(1.0)],
            Self::Step => vec![Scale(-1.0), Reciprocal],
            Self::Real => vec![Scale(-1.0), Set(0.0), Set(1.0), Scale(2.0), Scale(0.5)],
        }
    }
}

impl fmt::Display for Alteration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flip => write!(f, "reversed"),
            Self::Set(value) => write!(f, "taken as {value}"),
            Self::Scale(factor) => write!(f, "multiplied by {factor}"),
            Self::Offset(offset) => write!(f, "off by {offset}"),
            Self::Reciprocal => write!(f, "inverted"),
            Self::Level => write!(f, "without its Z"),
            Self::Like(other) => write!(f, "replaced by `{}`", other.text),
            Self::Operator(operator) => write!(f, "worked with `{operator}`"),
            Self::KeepLeft => write!(f, "without its right operand"),
            Self::KeepRight => write!(f, "without its left operand"),
            Self::Swap => write!(f, "with its operands swapped"),
            Self::Skip => write!(f, "left out"),
            Self::Return(value) => write!(f, "replaced by a return of {value}"),
            Self::Again => write!(f, "tried once more if it failed"),
            Self::Both => write!(f, "followed by its `else` even so"),
            Self::Magnitude => write!(f, "without its sign"),
            Self::AtMost(limit) => write!(f, "held to at most {limit}"),
            Self::AtLeast(limit) => write!(f, "held to at least {limit}"),
            Self::Up => write!(f, "straight up"),
            Self::YUp => write!(f, "with Y and Z exchanged"),
            Self::Transposed => write!(f, "with X and Y exchanged"),
            Self::Unit => write!(f, "normalised"),
            Self::Backwards => write!(f, "gone through backwards"),
            Self::WithoutFirst => write!(f, "without its first item"),
            Self::WithoutLast => write!(f, "without its last item"),
            Self::Add(addition) => write!(f, "with a statement that {}", addition.words),
        }
    }
}
