//! The flags by which `explain` and `shrink` are told of a cause that `diff` has found.

use asheron_formats::{Error, Result};
use asheron_physics::probe::{Function, function_at};
use asheron_results::{Patch, Suspect, find_functions};

#[derive(clap::Args)]
pub(super) struct Accused {
    /// The function that `oracle diff` put this frame down to, in place of blame on one frame
    #[arg(long, value_name = "NAME|ADDRESS")]
    suspect: Option<String>,
    /// The change to `physics` that it found for that cause, as it prints it
    #[arg(long, value_name = "PATCH")]
    patch: Option<Patch>,
}

impl Accused {
    pub fn suspect(&self) -> Result<Option<Suspect>> {
        let patch = self.patch.as_ref();
        let function = match (self.suspect.as_deref(), patch) {
            (None, None) => return Ok(None),
            (Some(name), _) if Suspect::OUTSIDE.contains(&name) => {
                let mut suspect = Suspect::outside(name, String::new());
                suspect.patch = patch.cloned();
                return Ok(Some(suspect));
            }
            (Some(name), _) => only_function(name)?,
            (None, Some(patch)) => only_function_of(patch)?,
        };
        Ok(Some(match patch {
            Some(patch) => Suspect::patched(function, patch),
            None => Suspect::of(function, String::new()),
        }))
    }
}

fn only_function(name: &str) -> Result<&'static Function> {
    match find_functions(name)?[..] {
        [function] => Ok(function),
        _ => Err(Error::new(format_args!(
            "several functions are called {name:?}: give --suspect an address from `oracle functions`"
        ))),
    }
}

fn only_function_of(patch: &Patch) -> Result<&'static Function> {
    let known = (patch.quirks.iter()).filter_map(|it| function_at(it.description().address));
    let mut changed = known.chain(patch.mutations.iter().map(|it| it.function()));
    let first = changed.next();
    let only = first.filter(|&first| changed.all(|it| it == first));
    only.ok_or_else(|| Error::new("this patch is in no one function: name one with --suspect"))
}
