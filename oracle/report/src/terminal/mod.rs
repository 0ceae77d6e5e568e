//! Each kind of result as text for a terminal.

mod causes;
mod diff;
mod divergence;
mod explanation;
mod hunt;
mod report;
mod sites;

pub use causes::describe_suspect;
pub use diff::{write_diff, write_early_verdict};
pub use explanation::write_explanation;
pub use hunt::write_hunt;
pub use report::write_report;
