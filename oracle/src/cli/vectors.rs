use asheron_analysis::vector_generation::fresh_vectors;
use asheron_formats::{Error, Result};
use asheron_physics::probe::Function;
use asheron_results::find_functions;
use asheron_scenario::Hex;
use serde_json::json;

use super::output::{Status, print_data, print_note};

/// Print new vectors for one function, from `physics`, for a port's own unit tests
#[derive(clap::Args)]
#[command(after_help = "Example:
  oracle vectors Frame::grotate --count 500")]
pub struct Args {
    /// The function; an overload needs its address
    #[arg(value_name = "NAME|ADDRESS")]
    function: String,
    /// How many calls to print
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// Another seed gives other calls
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let function = self.function()?;
        let lines = fresh_vectors(function, self.count as usize, self.seed)?;
        let header = json!({
            "format": "vectors/1",
            "function": function.name,
            "address": Hex(function.address),
            "source": "physics",
            "client": "11.4186",
        });
        let body: String = lines.iter().map(|line| format!("{line}\n")).collect();
        print_data(&format!("{header}\n{body}"))?;
        if lines.len() < self.count as usize {
            let (found, name) = (lines.len(), function.name);
            print_note(format!(
                "only {found} distinct inputs were found for {name}"
            ));
        }
        Ok(Status::Clean)
    }

    fn function(&self) -> Result<&'static Function> {
        let found = find_functions(&self.function)?;
        let [function] = found[..] else {
            let spell = |f: &&Function| format!("{}@{}", f.name, Hex(f.address));
            let choices: Vec<_> = found.iter().map(spell).collect();
            return Err(Error::new(format_args!(
                "{:?} names several functions; choose one of {}",
                self.function,
                choices.join(", ")
            )));
        };
        let (name, address) = (function.name, Hex(function.address));
        match function.omitted {
            Some(reason) => Err(Error::new(format_args!(
                "{name} has no body to take vectors from. {reason}"
            ))),
            None if !function.has_vectors() => Err(Error::new(format_args!(
                "{name} needs geometry or other objects, which a vector cannot hold; \
                 check it through scenarios with `oracle diff --function {address}`"
            ))),
            None => Ok(function),
        }
    }
}
