//! A mutation, in a porter's words.

use asheron_physics::probe::{Alteration, Domain, SiteKind, Switch};

const STATES: [&str; 5] = ["INVALID", "OK", "COLLIDED", "ADJUSTED", "SLID"];

/// What follows "as if".
pub fn as_if(switch: &Switch) -> String {
    match switch.within {
        Some(_) => format!(
            "{} in {}, when it is called from here",
            mistake(switch),
            switch.site.function().name
        ),
        None => mistake(switch),
    }
}

fn mistake(
    Switch {
        site, alteration, ..
    }: &Switch,
) -> String {
    use SiteKind::{Body, Comparison, Result, Value};
    let text = site.text;
    let value = |domain: Domain, value: f64| match domain {
        Domain::State => STATES[value as usize % STATES.len()].to_owned(),
        Domain::Flag => (value != 0.0).to_string(),
        Domain::Outcome if value == 0.0 => "success".to_owned(),
        Domain::Outcome => "an error".to_owned(),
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
        (_, Alteration::Set(it)) if site.is_decision() => {
            format!("`{text}` were {}", it != 0.0)
        }
        (Value(domain), Alteration::Set(it)) => format!("`{text}` were {}", value(domain, it)),
        (Comparison(_), Alteration::Offset(it)) => {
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
