//! What a function's annotation tells blame and explain.

/// The parts that a function plays. Each is a flag of `#[retail]` by the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Roles {
    /// It does sums, keeps a list or a cache, or descends a tree, so what it changes is put down to
    /// its caller. All of the `math` layer does.
    pub bookkeeping: bool,
    /// A mutation in it can damage the cells' lists of objects, which no snapshot puts right.
    pub edits_lists: bool,
    /// It tests a polygon, and writes only the point of contact.
    pub contact_test: bool,
    /// It belongs to a cell, an object or a part, and hands collisions on to what that holds.
    pub relay: bool,
    /// It runs only while geometry is built, so a mutation in it needs that built anew.
    pub loading: bool,
    /// It turns commands into root motion, so it has no part in a scenario that gives that itself.
    pub animation: bool,
    /// It puts parts where an animation has them, and they stay there for others to meet.
    pub poses: bool,
}

impl Roles {
    pub(crate) const NONE: Self = Self {
        bookkeeping: false,
        edits_lists: false,
        contact_test: false,
        relay: false,
        loading: false,
        animation: false,
        poses: false,
    };
}
