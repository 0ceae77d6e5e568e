//! What blame tells a porter: what the build does, what retail does, the evidence, and what to do.

use asheron_physics::probe::{Alteration, Switch};
use asheron_results::values::{count, some_of};
use asheron_results::{Confidence, Suspect, as_if};
use itertools::Itertools;

use super::confidence::names_one_place;
use super::finding::{Account, Evidence, Finding};
use super::hypothesis::{ADD_SHADOWS_TO_CELLS, Change};

const NAMED: usize = 8;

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
            "`{quirk}` is allowed or accepted, but your build acts here as if it did not have that bug. If you have fixed it, take it out of `--allow` or oracle-accepted.toml."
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
            format!("Your build acts as if {}. {retail}", as_if(switch))
        }
        Change::Sometimes(switch) if reproduces => {
            format!(
                "Your build acts as if, now and then, {}. {retail}",
                as_if(switch)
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

pub(super) fn why(finding: &Finding, more: usize) -> String {
    let Evidence {
        diverged,
        reproduced,
        tried,
        broken,
        predicted,
        asked,
        equals,
        ..
    } = *finding.evidence();
    let mut why = match reproduced {
        0 => "No change to `physics` gives your states. A change at this line alters all of these frames".to_owned(),
        _ if diverged == 1 => "That change to `physics` gives your state in this frame".to_owned(),
        _ if reproduced == diverged => format!("That change to `physics` gives your state in all {diverged} frames"),
        _ => format!("That change to `physics` gives your state in {reproduced} of the {diverged} frames"),
    };
    why += &match (broken, tried) {
        (_, 0) => ". No frame that agrees could have shown it wrong.".to_owned(),
        (0, _) => format!(", and breaks none of {tried} that are right without it."),
        _ => format!(", and breaks {broken} of {tried} that are right without it."),
    };
    if asked > 0 {
        why += &format!(
            " It predicted {} of new cases that your build was asked to play.",
            count(asked, "frame")
        );
    } else if predicted == 0 && reproduced > 0 {
        why += " So few frames may fit by chance.";
    }
    if equals > 0 {
        why += &format!(
            " A change in {} fits as well.",
            count(equals, "other function")
        );
    } else if reproduced > 0 && !names_one_place(finding.change()) {
        why += " The real bug may be another one nearby that has the same effect.";
    }
    if more > 0 {
        why += &format!(" It seems to be behind {} too.", count(more, "more frame"));
    }
    if finding.is_weak {
        why += " The traces have too little state to restart from, so the evidence is weak.";
    }
    why
}

pub(super) fn advice(account: &Account, confidence: Confidence, has_asked: bool) -> String {
    let Account {
        change,
        evidence,
        suspect,
        ..
    } = account;
    let name = change.function().name;
    let first = match change {
        Change::Lacking(_) => format!("Retail does this in {name}: port that part, or call it if you have."),
        Change::Input(..) => "Check how your adapter hands that over. A build that works its own speed out from a skill needs the skill that gives the scenario's.".to_owned(),
        Change::Missing(_, ADD_SHADOWS_TO_CELLS) => "Check that your build loads them, and enters them in their cells.".to_owned(),
        Change::Missing(..) => "See with `oracle adapter cells` which cells your build enters them in. If none, it did not load them.".to_owned(),
        _ if confidence == Confidence::Guess => "Compare these suspects with retail, after any surer cause: fewer bugs give clearer evidence.".to_owned(),
        Change::Quirk(quirk) if suspect.patch.is_none() => format!("Take `{quirk}` out of --allow or oracle-accepted.toml."),
        Change::Quirk(_) => format!("Compare your {name} with retail's, or keep the difference with `oracle accept` or --allow."),
        _ if evidence.equals > 0 || evidence.reproduced == 0 => format!("Compare your {name} with retail's, and if it is right, the next suspects."),
        _ => format!("Compare your {name} with retail's, starting at that line."),
    };
    let could_ask = confidence < Confidence::Sure
        && !has_asked
        && !matches!(change, Change::Lacking(_))
        && (evidence.equals > 0 || names_one_place(change));
    first
        + if could_ask {
            " With --live, blame can test this on new cases."
        } else {
            ""
        }
}
