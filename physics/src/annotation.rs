//! What ties this crate's functions and fields to the retail client's.

pub(crate) use asheron_physics_macros::{Fields, retail, retail_omitted};
