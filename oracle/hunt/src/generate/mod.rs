//! From bytes to cases: a made-up world, or the user's own with new movement.

mod company;
mod generator;
mod input;
mod keys;
mod mover;
mod oddities;
mod plan;
mod prism;
mod props;
mod site;
mod starts;

pub use generator::Generator;
pub use plan::Plan;
pub use starts::starts;
