//! Calls of retail functions, and the lists of functions that sources report.

use std::collections::HashMap;
use std::sync::LazyLock;

use asheron_formats::{
    Contents, Error, ListedCall, Result, Return, Source, misspelt, open_input, resembles,
};
use asheron_physics::probe::{Function, function_at, functions};
use asheron_scenario::Hex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A reference trace with the longer of the reference's two lists, which is also ours.
const MODEL_TRACE: &str = "scenarios/sticky-01.trace.jsonl.gz";

/// A call of a retail function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "WrittenCall", try_from = "WrittenCall")]
#[schemars(with = "WrittenCall")]
pub struct Call {
    /// How many listed calls it is inside.
    pub depth: usize,
    pub function: &'static Function,
    pub result: Return,
}

impl Call {
    pub fn address(&self) -> Hex {
        Hex(self.function.address)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Call")]
struct WrittenCall {
    depth: usize,
    function: String,
    address: Hex,
    r#return: Return,
}

impl From<Call> for WrittenCall {
    fn from(call: Call) -> Self {
        WrittenCall {
            depth: call.depth,
            function: call.function.name.to_owned(),
            address: call.address(),
            r#return: call.result,
        }
    }
}

impl TryFrom<WrittenCall> for Call {
    type Error = String;

    fn try_from(call: WrittenCall) -> Result<Self, String> {
        let unknown = || format!("{} needs a newer oracle", call.function);
        Ok(Call {
            depth: call.depth,
            function: function_at(call.address.0).ok_or_else(unknown)?,
            result: call.r#return,
        })
    }
}

/// The file and line of a function's transcription.
pub fn location(function: &Function) -> String {
    format!("{}:{}", function.file, function.line)
}

/// The functions that a user means: by address, by `Name@ADDRESS`, by full name (all overloads), or
/// by the name without its class.
pub fn find_functions(query: &str) -> Result<Vec<&'static Function>> {
    let matching = |test: &dyn Fn(&str) -> bool| -> Vec<_> {
        let lower = |function: &&Function| test(&function.name.to_ascii_lowercase());
        functions().iter().filter(lower).collect()
    };
    let wanted = query.to_ascii_lowercase();
    let found = match wanted.rsplit('@').next().and_then(|tail| tail.parse().ok()) {
        Some(Hex(address)) => function_at(address).into_iter().collect(),
        None => matching(&|name| name == wanted || name.ends_with(&format!("::{wanted}"))),
    };
    if !found.is_empty() {
        return Ok(found);
    }
    let last_part = wanted.rsplit("::").next().unwrap_or_default();
    let hint = match matching(&|name| name.contains(last_part)).first() {
        Some(similar) => format!("did you mean {}?", similar.name),
        None => "`oracle functions` lists them".to_owned(),
    };
    Err(Error::new(format_args!(
        "{query:?} is not a retail function that the oracle knows; {hint}"
    )))
}

/// The names in the header of a trace that `physics` writes.
pub fn our_function_names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let Ok(Contents::Traces(mut reader)) = open_input(&Source::Bundled(MODEL_TRACE.into()))
        else {
            unreachable!("{MODEL_TRACE} is bundled");
        };
        reader
            .next_trace()
            .ok()
            .flatten()
            .expect("it has a header")
            .functions
    });
    &NAMES
}

/// The functions of a trace's header.
#[derive(Default)]
pub struct FunctionList {
    /// By place in the header; `None` for a name that the registry lacks.
    listed: Vec<Option<&'static Function>>,
    /// The place in the header, by index in the registry.
    places: Vec<Option<usize>>,
}

impl FunctionList {
    /// Also returns the names that are unknown, that several overloads share, or whose work a
    /// scenario does for the build.
    pub fn resolve(names: &[String]) -> (Self, Vec<&str>) {
        let compared = |name: &String| resolve(name).filter(|it| !it.roles.animation);
        let listed: Vec<_> = names.iter().map(compared).collect();
        let mut places = vec![None; functions().len()];
        let mut unknown = Vec::new();
        for (place, function) in listed.iter().enumerate() {
            match function {
                Some(function) => places[function.index] = Some(place),
                None => unknown.push(names[place].as_str()),
            }
        }
        (FunctionList { listed, places }, unknown)
    }

    pub fn functions(&self) -> impl Iterator<Item = &'static Function> {
        self.listed.iter().flatten().copied()
    }

    /// A record's calls, without those of unknown functions.
    pub fn decode(&self, calls: &[ListedCall]) -> Vec<Call> {
        let resolve = |&ListedCall(depth, at, result): &_| (depth, self.listed[at], result);
        close_gaps(calls.iter().map(resolve))
    }

    fn place_of(&self, call: &Call) -> Option<usize> {
        *self.places.get(call.function.index)?
    }

    /// `calls` must all be of listed functions.
    pub fn encode(&self, calls: &[Call]) -> Vec<ListedCall> {
        let encode = |call: &Call| Some(ListedCall(call.depth, self.place_of(call)?, call.result));
        calls.iter().filter_map(encode).collect()
    }

    /// The calls as a source with this list would report them.
    pub fn restrict(&self, calls: &[Call]) -> Vec<Call> {
        let listed = |call: &Call| self.place_of(call).map(|_| call.function);
        close_gaps(calls.iter().map(|it| (it.depth, listed(it), it.result)))
    }
}

/// Fails if one of the `unknown` names among those `listed` resembles a function's that is not listed.
pub fn check_spelling(unknown: &[&str], listed: &[String]) -> Result<()> {
    for name in unknown {
        let compared = functions().iter().filter(|it| !it.roles.animation);
        let mut known = compared.map(|function| function.name);
        let is_absent = |known: &str| listed.iter().all(|it| it.split('@').next() != Some(known));
        if let Some(meant) = known.find(|known| resembles(name, known) && is_absent(known)) {
            return Err(misspelt(name, meant));
        }
    }
    Ok(())
}

fn resolve(name: &str) -> Option<&'static Function> {
    if let Some((_, address)) = name.rsplit_once('@') {
        return function_at(address.parse::<Hex>().ok()?.0);
    }
    /// `None` for a name that overloads share.
    static NAMED: LazyLock<HashMap<&str, Option<&Function>>> = LazyLock::new(|| {
        let mut named = HashMap::new();
        for function in functions() {
            named
                .entry(function.name)
                .and_modify(|it| *it = None)
                .or_insert(Some(function));
        }
        named
    });
    *NAMED.get(name)?
}

/// Leaves out the calls that have no function, and lifts those that were inside them.
fn close_gaps(
    calls: impl ExactSizeIterator<Item = (usize, Option<&'static Function>, Return)>,
) -> Vec<Call> {
    let mut kept = Vec::with_capacity(calls.len());
    let mut dropped_depths: Vec<usize> = Vec::new();
    for (depth, function, result) in calls {
        while dropped_depths.pop_if(|dropped| *dropped >= depth).is_some() {}
        match function {
            Some(function) => kept.push(Call {
                depth: depth - dropped_depths.len(),
                function,
                result,
            }),
            None => dropped_depths.push(depth),
        }
    }
    kept
}
