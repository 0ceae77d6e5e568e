//! What blame tells a porter: what the build does, what retail does, the evidence, and what to do.

use asheron_physics::probe::{Alteration, Domain, SiteKind, Switch};
use asheron_results::values::{count, some_of};
use asheron_results::{Confidence, Suspect};
use itertools::Itertools;

use super::finding::Evidence;
use super::hypothesis::{ADD_SHADOWS_TO_CELLS, Change};
use super::samples::is_decision;

const NAMED: usize = 8;
const STATES: [&str; 5] = ["INVALID", "OK", "COLLIDED", "ADJUSTED", "SLID"];

pub(super) fn headline(change: &Change) -> Option<String> {
    match change {
        Change::Lacking(feature) => Some(feature.headline.to_owned()),
        Change::Input(
            input,
            Switch {
                alteration: Alteration::Scale(factor),
                ..
            },
            _,
        ) => {
            let percent = (factor - 1.0).abs() * 100.0;
            let digits = if percent < 1.0 { 2 } else { 1 };
            let way = if *factor < 1.0 { "slower" } else { "faster" };
            Some(format!(
                "Your build {} {percent:.digits$}% {way} than it was asked to: check the input",
                input.verb
            ))
        }
        _ => None,
    }
}

pub(super) fn suspect(
    change: &Change,
    reproduces: bool,
    is_allowed: bool,
    is_blind: bool,
) -> Suspect {
    let function = change.function();
    let retail = format!("Retail: {}", function.summary);
    let known = match change {
        Change::Quirk(quirk) if !is_allowed => Some(*quirk),
        Change::Lacking(feature) if !is_blind => feature.quirk(),
        _ => None,
    };
    if let Some(suspect) = known.and_then(Suspect::of_quirk) {
        return suspect;
    }
    let evidence = match change {
        Change::Quirk(quirk) => format!(
            "`{quirk}` is allowed, but your build acts here as if it did not have that bug. If you have fixed it, take it out of `--allow`."
        ),
        Change::Lacking(_) => {
            format!("Your build moves as `physics` does with this left out. {retail}")
        }
        Change::Input(input, ..) => {
            let evidence = format!(
                "Its frames are retail's for another {} than the scenario gives.",
                input.fields
            );
            return Suspect::outside("the input", evidence);
        }
        Change::Missing(pieces, address) => {
            let names = pieces
                .values()
                .flatten()
                .sorted()
                .map(ToString::to_string)
                .dedup();
            let names = some_of(&names.collect_vec(), NAMED);
            match *address {
                ADD_SHADOWS_TO_CELLS => {
                    format!("Your build acts as if these were not there: {names}.")
                }
                _ => format!(
                    "Your build passes through these where they reach beyond their own cells: {names}. {retail}"
                ),
            }
        }
        Change::Mutation(switch) if reproduces => {
            format!("Your build acts as if {}. {retail}", placed_slip(switch))
        }
        Change::Sometimes(switch) if reproduces => {
            format!(
                "Your build acts as if, now and then, {}. {retail}",
                placed_slip(switch)
            )
        }
        Change::Mutation(switch) | Change::Sometimes(switch) => {
            format!(
                "Your build goes wrong in the frames where `{}` matters. {retail}",
                switch.site.text
            )
        }
    };
    let suspect = Suspect::of(function, evidence);
    change
        .switch()
        .filter(|it| it.within.is_none())
        .into_iter()
        .fold(suspect, |suspect, switch| suspect.at(switch.site))
}

fn placed_slip(switch: &Switch) -> String {
    match switch.within {
        Some(_) => format!(
            "{} in {}, when it is called from here",
            slip(switch),
            switch.site.function().name
        ),
        None => slip(switch),
    }
}

/// What follows "as if".
fn slip(
    Switch {
        site, alteration, ..
    }: &Switch,
) -> String {
    use SiteKind::{Body, Result, Value};
    let text = site.text;
    let value = |domain: Domain, value: f64| match domain {
        Domain::State => STATES[value as usize % STATES.len()].to_owned(),
        Domain::Flag => (value != 0.0).to_string(),
        Domain::Optional => "nothing".to_owned(),
        Domain::Bit => format!("0x{:X}", value as u32),
        _ => value.to_string(),
    };
    match (site.kind, *alteration) {
        (Body(_), Alteration::Add(addition)) => format!(
            "this function had one more statement, which {}",
            addition.words
        ),
        (_, Alteration::Add(addition)) => format!(
            "beside `{text}` there were one more statement, which {}",
            addition.words
        ),
        (Body(Domain::Unit), _) => "this function did nothing".to_owned(),
        (Body(domain), Alteration::Set(it)) => {
            format!("this function only returned {}", value(domain, it))
        }
        (Result(domain), Alteration::Set(it)) => {
            format!("this function's result were {}", value(domain, it))
        }
        (Result(_), other) => format!("this function's result were {other}"),
        (_, Alteration::Set(it)) if is_decision(site) => format!("`{text}` were {}", it != 0.0),
        (Value(domain), Alteration::Set(it)) => format!("`{text}` were {}", value(domain, it)),
        (SiteKind::Comparison(_), Alteration::Offset(it)) => {
            format!("the right side of `{text}` were off by {it}")
        }
        (_, Alteration::Return(it)) => match site.function().sites()[0].kind {
            Body(domain) if domain != Domain::Unit => {
                format!("this function returned {} at `{text}`", value(domain, it))
            }
            _ => format!("this function returned at `{text}`"),
        },
        (SiteKind::Logic, _) if !text.contains("&&") && !text.contains("||") => {
            format!("`{text}` held for any one of those flags")
        }
        (SiteKind::Else, _) => format!("the `else` after `{text}` were missing"),
        (SiteKind::Logic, _) => format!("`{text}` had `&&` and `||` mixed up"),
        (SiteKind::Repeat, Alteration::Skip) if text.starts_with("for ") => {
            format!("`{text}` and the loop inside it made only their very first pass")
        }
        (SiteKind::Repeat, Alteration::Skip) => {
            format!("the loop over `{text}` stopped after its first pass")
        }
        (_, other) => format!("`{text}` were {other}"),
    }
}

pub(super) fn why(evidence: &Evidence, more: usize, is_weak: bool) -> String {
    let Evidence {
        diverged,
        reproduced,
        tried,
        broken,
        predicted,
        asked,
        equals,
        ..
    } = *evidence;
    let mut why = match reproduced {
        0 => "No change to `physics` gives your states, but changing this line matters in all of these frames".to_owned(),
        _ if diverged == 1 => "That change to `physics` gives your state in this frame".to_owned(),
        _ if reproduced == diverged => format!("That change to `physics` gives your state in all {diverged} frames"),
        _ => format!("That change to `physics` gives your state in {reproduced} of the {diverged} frames"),
    };
    why += &match (broken, tried) {
        (_, 0) => ". No frame that agrees could have shown it wrong.".to_owned(),
        (0, _) => format!(", and breaks none of {tried} that agree."),
        _ => format!(", and breaks {broken} of {tried} that agree."),
    };
    if asked > 0 {
        why += &format!(
            " It foretold {} of new cases that your build was asked to play.",
            count(asked, "frame")
        );
    } else if predicted == 0 && reproduced > 0 {
        why += " So few frames may fit by chance.";
    }
    if equals > 0 {
        why += &format!(
            " A change in {} does as well.",
            count(equals, "other function")
        );
    }
    if more > 0 {
        why += &format!(" It seems to be behind {} too.", count(more, "more frame"));
    }
    if is_weak {
        why += " The traces have too little state to restart from, so the evidence is weak.";
    }
    why
}

pub(super) fn advice(
    change: &Change,
    confidence: Confidence,
    evidence: &Evidence,
    has_asked: bool,
) -> String {
    let name = change.function().name;
    let first = match change {
        Change::Lacking(_) => format!("Port {name}, or call it if you have."),
        Change::Input(..) => "Check how your adapter hands that over. A build that works its own speed out from a skill needs the skill that gives the scenario's.".to_owned(),
        Change::Missing(_, ADD_SHADOWS_TO_CELLS) => "Check that your build loads them, and enters them in their cells.".to_owned(),
        Change::Missing(..) => "See with `oracle adapter cells` which cells your build enters them in. If none, it did not load them.".to_owned(),
        _ if confidence == Confidence::Guess => "Fix any surer cause first, since fewer bugs give clearer evidence. Then compare these suspects with retail.".to_owned(),
        Change::Quirk(_) => format!("Compare your {name} with retail's, or accept the difference with --allow."),
        _ if evidence.equals > 0 || evidence.reproduced == 0 => format!("Compare your {name} with retail's, and if it is right, the next suspects."),
        _ => format!("Compare your {name} with retail's, starting at that line."),
    };
    let could_ask =
        confidence < Confidence::Sure && !has_asked && !matches!(change, Change::Lacking(_));
    first
        + if could_ask {
            " With --live, blame can test this on new cases."
        } else {
            ""
        }
}
