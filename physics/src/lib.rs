//! The physics of the Asheron's Call retail client, build 11.4186.

#[allow(unused_imports)]
mod annotation;
#[cfg(feature = "probe")]
pub mod probe;
