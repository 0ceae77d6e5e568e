//! A patch as one word that no shell alters, for the command line and JSON.
//!
//! ```text
//! ace-max-quantum,0x0050B3D0:comparison-3fa2c1.2:le@0,without:0x70000003:1
//! ```
//!
//! A site is known by its function, its kind, a hash of its text and its place among its equals. So
//! it outlasts changes elsewhere in `physics`, and one that is gone is not taken for another.

use std::borrow::Cow;
use std::str::FromStr;

use asheron_physics::probe::{Addition, Alteration, Site, Switch, function_at};
use asheron_physics::quirks::Quirk;
use asheron_scenario::Hex;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use crate::object_key::ObjectKey;
use crate::patch::{Patch, Removal};

/// The patch that changes nothing.
const RETAIL: &str = "retail";

const OPERATORS: [(&str, &str); 11] = [
    ("lt", "<"),
    ("le", "<="),
    ("gt", ">"),
    ("ge", ">="),
    ("eq", "=="),
    ("ne", "!="),
    ("add", "+"),
    ("sub", "-"),
    ("mul", "*"),
    ("div", "/"),
    ("rem", "%"),
];

impl Patch {
    /// What [`FromStr`] reads.
    pub fn spelling(&self) -> String {
        let quirks = self.quirks.iter().map(|quirk| quirk.name().to_owned());
        let mutations = self.mutations.iter().map(spell_mutation);
        let removed = self.removed.iter().map(spell_removal);
        let items: Vec<_> = quirks.chain(mutations).chain(removed).collect();
        match items.is_empty() {
            true => RETAIL.to_owned(),
            false => items.join(","),
        }
    }
}

impl FromStr for Patch {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut patch = Patch::RETAIL;
        for item in text.split(',').filter(|&item| item != RETAIL) {
            if let Some(removal) = item.strip_prefix("without:") {
                let unread = || format!("{removal:?} names no object");
                (patch.removed).push(read_removal(removal).ok_or_else(unread)?);
            } else if item.contains(':') {
                patch.mutations.push(read_mutation(item)?);
            } else {
                let quirk = item.parse::<Quirk>().map_err(|it| it.to_string())?;
                patch.quirks = patch.quirks.with(quirk);
            }
        }
        Ok(patch)
    }
}

impl Serialize for Patch {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.spelling())
    }
}

/// A stored result outlives the sites that its patches name.
pub(crate) fn read_if_resolved<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<Patch>, D::Error> {
    Ok(Option::<String>::deserialize(input)?.and_then(|text| text.parse().ok()))
}

impl JsonSchema for Patch {
    fn schema_name() -> Cow<'static, str> {
        "Patch".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "pattern": "^[A-Za-z0-9_.,:/@+-]+$" })
    }
}

fn spell_removal(removal: &Removal) -> String {
    let part = removal.part.map(|part| format!(":{part}"));
    let (object, part) = (removal.object.as_word(), part.unwrap_or_default());
    format!("without:{object}{part}")
}

fn read_removal(text: &str) -> Option<Removal> {
    let (object, part) = match text.split_once(':') {
        Some((object, part)) => (object, Some(part.parse().ok()?)),
        None => (text, None),
    };
    let object = ObjectKey::from_word(object)?;
    Some(Removal { object, part })
}

fn spell_mutation(mutation: &Switch) -> String {
    let (site, how) = (
        spell_site(mutation.site),
        spell_alteration(mutation.alteration),
    );
    let visit = mutation.visit.map(|visit| format!("@{visit}"));
    let within = mutation.within.map(|it| format!(":in:{}", Hex(it.address)));
    format!(
        "{site}:{how}{}{}",
        within.unwrap_or_default(),
        visit.unwrap_or_default()
    )
}

fn read_mutation(item: &str) -> Result<Switch, String> {
    let malformed = || format!("{item:?} is not ADDRESS:SITE:CHANGE, as `oracle diff` prints it");
    let (text, visit) = match item.split_once('@') {
        Some((text, visit)) => (text, Some(visit.parse().map_err(|_| malformed())?)),
        None => (item, None),
    };
    let (text, within) = match text.split_once(":in:") {
        Some((text, caller)) => {
            let address = caller
                .strip_prefix("0x")
                .and_then(|it| u32::from_str_radix(it, 16).ok());
            (
                text,
                Some(address.and_then(function_at).ok_or_else(malformed)?),
            )
        }
        None => (text, None),
    };
    let parts: Vec<_> = text.split(':').collect();
    let (site, alteration) = match parts[..] {
        [address, site, "like", other_address, other] => (
            read_site(address, site)?,
            Some(Alteration::Like(read_site(other_address, other)?)),
        ),
        [address, site, ref how @ ..] => (read_site(address, site)?, read_alteration(how)),
        _ => return Err(malformed()),
    };
    let alteration = alteration.ok_or_else(malformed)?;
    Ok(Switch {
        site,
        alteration,
        visit,
        within,
    })
}

/// `comparison-3fa2c1`, which its equals share.
fn likeness(site: &Site) -> String {
    let kind = format!("{:?}", site.kind).to_ascii_lowercase();
    let kind = kind.split('(').next().unwrap_or_default();
    let text: String = site.text.split_whitespace().collect();
    format!("{kind}-{:06x}", xxh3_64(text.as_bytes()) & 0xFF_FFFF)
}

fn spell_site(site: &Site) -> String {
    let (function, own) = (site.function(), likeness(site));
    let earlier = function
        .sites()
        .iter()
        .take_while(|it| it.index < site.index);
    match earlier.filter(|it| likeness(it) == own).count() {
        0 => format!("{}:{own}", Hex(function.address)),
        twins => format!("{}:{own}.{}", Hex(function.address), twins + 1),
    }
}

fn read_site(address: &str, name: &str) -> Result<&'static Site, String> {
    let function = address.parse().ok().and_then(|Hex(it)| function_at(it));
    let function = function.ok_or_else(|| format!("no retail function is at {address:?}"))?;
    let (wanted, number) = name.split_once('.').unwrap_or((name, "1"));
    let mut equals = function.sites().iter().filter(|it| likeness(it) == wanted);
    let twins = number.parse().ok().and_then(|it: usize| it.checked_sub(1));
    twins.and_then(|twins| equals.nth(twins)).ok_or_else(|| {
        format!(
            "{} has no site {name:?}. If another release of the oracle wrote this, run `oracle diff` again",
            function.name
        )
    })
}

/// The alterations that are known by a name alone.
fn named() -> impl Iterator<Item = (&'static str, Alteration)> {
    use Alteration::*;
    [
        ("flip", Flip),
        ("reciprocal", Reciprocal),
        ("level", Level),
        ("keep-left", KeepLeft),
        ("keep-right", KeepRight),
        ("swap", Swap),
        ("skip", Skip),
        ("magnitude", Magnitude),
        ("unit", Unit),
        ("again", Again),
        ("both", Both),
        ("up", Up),
        ("y-up", YUp),
        ("transposed", Transposed),
        ("backwards", Backwards),
        ("without-first", WithoutFirst),
        ("without-last", WithoutLast),
    ]
    .into_iter()
}

fn spell_alteration(alteration: Alteration) -> String {
    let name = match alteration {
        Alteration::Set(value) => return format!("set:{value:?}"),
        Alteration::Scale(factor) => return format!("scale:{factor:?}"),
        Alteration::Offset(offset) => return format!("offset:{offset:?}"),
        Alteration::Return(value) => return format!("return:{value:?}"),
        Alteration::AtMost(limit) => return format!("at-most:{limit:?}"),
        Alteration::AtLeast(limit) => return format!("at-least:{limit:?}"),
        Alteration::Like(other) => return format!("like:{}", spell_site(other)),
        Alteration::Add(addition) => return format!("also:{}", addition.name),
        Alteration::Operator(sign) => OPERATORS.iter().find(|it| it.1 == sign).map(|it| it.0),
        _ => named().find(|it| it.1 == alteration).map(|it| it.0),
    };
    name.unwrap_or("unknown").to_owned()
}

fn read_alteration(parts: &[&str]) -> Option<Alteration> {
    match *parts {
        ["set", value] => value.parse().ok().map(Alteration::Set),
        ["return", value] => value.parse().ok().map(Alteration::Return),
        ["at-most", limit] => limit.parse().ok().map(Alteration::AtMost),
        ["at-least", limit] => limit.parse().ok().map(Alteration::AtLeast),
        ["scale", factor] => factor.parse().ok().map(Alteration::Scale),
        ["offset", offset] => offset.parse().ok().map(Alteration::Offset),
        ["also", name] => (Addition::ALL.iter().find(|it| it.name == name)).map(Alteration::Add),
        [name] => {
            let operators = OPERATORS.map(|(name, sign)| (name, Alteration::Operator(sign)));
            let mut all = named().chain(operators);
            all.find(|it| it.0 == name).map(|it| it.1)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use asheron_physics::probe::sites;

    use super::*;

    #[track_caller]
    fn assert_round_trip(patch: &Patch) {
        let text = patch.spelling();
        let is_safe = |it: char| it.is_ascii_alphanumeric() || "_.,:/@+-".contains(it);
        assert!(text.chars().all(is_safe), "{text}");
        assert_eq!(text.parse().as_ref(), Ok(patch), "{text}");
    }

    #[test]
    fn every_alteration_of_every_site_is_read_back() {
        for site in sites() {
            let mutations = site.alterations().into_iter().map(|it| site.always(it));
            assert_round_trip(&Patch {
                mutations: mutations.collect(),
                ..Patch::RETAIL
            });
        }
    }

    #[test]
    fn so_is_a_patch_of_every_kind_at_once() {
        let (site, other) = (&sites()[7], &sites()[900]);
        let fitted = [
            Alteration::Like(other),
            Alteration::Scale(-1.0 / 3.0),
            Alteration::Offset(1e-300),
            Alteration::AtMost(0.1),
            Alteration::AtLeast(-2.5),
            Alteration::Return(2.0),
            Alteration::Set(f64::INFINITY),
        ];
        let all = fitted.into_iter().chain(named().map(|it| it.1));
        let all = all.chain(Addition::ALL.iter().map(Alteration::Add));
        let once = |alteration| Switch {
            visit: Some(3),
            within: function_at(0x0050_B3D0),
            ..site.always(alteration)
        };
        let removal = |(key, part): (&str, _)| Removal {
            object: key.to_owned().try_into().unwrap(),
            part,
        };
        let removed = [
            ("0x70000003", None),
            ("0x00000000@0xA9B40001[12 -13.5 0.001]#2", Some(4)),
        ];
        assert_round_trip(&Patch {
            quirks: Quirk::ALL.iter().copied().collect(),
            mutations: all.map(once).collect(),
            removed: removed.map(removal).to_vec(),
        });
    }

    #[test]
    fn what_names_nothing_is_refused() {
        let site = spell_site(&sites()[7]);
        let address = Hex(sites()[7].function().address);
        for (text, cause) in [
            (format!("{address}:logic-000000:flip"), "has no site"),
            (format!("{site}.0:flip"), "has no site"),
            (format!("{site}.99:flip"), "has no site"),
            (format!("{site}:melt"), "ADDRESS:SITE:CHANGE"),
            (format!("{site}:flip@soon"), "ADDRESS:SITE:CHANGE"),
            (site, "ADDRESS:SITE:CHANGE"),
            ("0x00000001:a:flip".to_owned(), "no retail function"),
            ("without:door".to_owned(), "names no object"),
            ("no-such-quirk".to_owned(), "no-such-quirk"),
        ] {
            let error = text.parse::<Patch>().unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
