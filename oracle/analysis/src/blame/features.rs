//! Answers above the level of a line: features that a port may lack, and inputs that it may misread.

use asheron_physics::probe::{Alteration, Site, function_at};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::Patch;

use super::hypothesis::Reach;

/// `TransitionState::OK`.
const OK: f64 = 1.0;
/// `CObjCell::find_obj_collisions`, and `CPhysicsObj::FindObjCollisions`, which picks the kind of shape.
const OBJECTS: u32 = 0x0052_B750;
const SHAPES: u32 = 0x0050_F050;

#[derive(Debug, PartialEq)]
pub(super) struct Feature {
    pub headline: &'static str,
    /// The function to port for it.
    pub address: u32,
    absence: Absence,
}

#[derive(Debug, PartialEq)]
enum Absence {
    /// These functions do nothing, and give this answer.
    Stubs(&'static [u32], f64),
    /// These values, each by its function and its text, are zero.
    Zeroes(&'static [(u32, &'static str)]),
    /// A port is known to lack it.
    Known(Quirk),
}

const fn lacks(headline: &'static str, address: u32, absence: Absence) -> Feature {
    Feature {
        headline,
        address,
        absence,
    }
}

/// In the order in which to build them: each is hard to test without those before it.
pub(super) const FEATURES: &[Feature] = {
    use Absence::{Known, Stubs, Zeroes};
    &[
        lacks(
            "Your build has no gravity",
            0x0051_0950,
            Zeroes(&[(0x0051_0950, "GRAVITY"), (0x0051_0700, "self.acceleration")]),
        ),
        lacks(
            "Your build has no friction",
            0x0050_EE70,
            Stubs(&[0x0050_EE70], 0.0),
        ),
        lacks(
            "Your build does not collide with terrain",
            0x0053_2F20,
            Stubs(&[0x0053_2F20], OK),
        ),
        lacks(
            "Your build has no limit on speed",
            0x0051_0700,
            Known(Quirk::HoltburgerNoTerminalVelocity),
        ),
        lacks(
            "Your build does not cut a long frame into ticks",
            0x0051_5D10,
            Known(Quirk::HoltburgerNoSubdivision),
        ),
        lacks(
            "Your build does not collide with the walls and floors of rooms",
            0x0052_C130,
            Stubs(&[0x0052_C130], OK),
        ),
        lacks(
            "Your build does not collide with buildings",
            0x006B_5300,
            Stubs(&[0x006B_5300], OK),
        ),
        lacks(
            "Your build does not collide with objects",
            OBJECTS,
            Stubs(&[OBJECTS], OK),
        ),
        lacks(
            "Your build tests no object's BSP parts",
            SHAPES,
            Stubs(&[0x0051_8180], OK),
        ),
        lacks(
            "Your build tests no cylinders",
            SHAPES,
            Stubs(&[0x0053_B8F0], OK),
        ),
        lacks(
            "Your build tests no spheres",
            SHAPES,
            Stubs(&[0x0053_7FD0], OK),
        ),
        lacks(
            "Your build does not step down",
            0x0050_B2A0,
            Stubs(&[0x0050_B2A0], 0.0),
        ),
        lacks(
            "Your build does not step up",
            0x0050_B610,
            Known(Quirk::HoltburgerNoStepUp),
        ),
        lacks(
            "Your build does not slide along edges",
            0x0051_1CC0,
            Known(Quirk::HoltburgerNoEdgeSlide),
        ),
        lacks(
            "Your build does not bounce",
            0x0051_4780,
            Zeroes(&[(0x0051_4780, "bounces")]),
        ),
        lacks(
            "Your build has no water",
            0x0052_B8A0,
            Stubs(&[0x0052_B8A0], 0.0),
        ),
        lacks(
            "Your build ignores `set_position`",
            0x0051_60C0,
            Zeroes(&[(0x0051_60C0, "set_position")]),
        ),
        lacks(
            "Your build does not follow the server's corrections",
            0x0055_5B20,
            Stubs(&[0x0055_5B20], 0.0),
        ),
        lacks(
            "Your build does not stick to a target",
            0x0055_5430,
            Stubs(&[0x0055_5430], 0.0),
        ),
        lacks(
            "Your build is not held near the server's position",
            0x0055_6180,
            Stubs(&[0x0055_6180], 0.0),
        ),
    ]
};

fn sites_of(address: u32, text: &str) -> impl Iterator<Item = &'static Site> {
    let sites = function_at(address).into_iter().flat_map(|it| it.sites());
    sites.filter(move |site| site.text == text)
}

impl Feature {
    pub fn patch(&self) -> Patch {
        let mutations = match self.absence {
            Absence::Known(quirk) => return Quirks::from(quirk).into(),
            Absence::Stubs(addresses, answer) => {
                let bodies = addresses
                    .iter()
                    .filter_map(|&it| function_at(it)?.sites().first());
                bodies
                    .map(|body| body.always(Alteration::Set(answer)))
                    .collect()
            }
            Absence::Zeroes(values) => {
                let sites = values
                    .iter()
                    .flat_map(|&(address, text)| sites_of(address, text));
                sites
                    .map(|site| site.always(Alteration::Set(0.0)))
                    .collect()
            }
        };
        Patch {
            mutations,
            ..Patch::RETAIL
        }
    }

    /// Gravity is worked out in one frame, and acts in the next.
    pub fn reach(&self) -> Reach {
        let keeps_state = function_at(self.address).is_some_and(|it| it.layer == "motion");
        match keeps_state || self == &FEATURES[0] {
            true => Reach::History,
            false => Reach::Frame,
        }
    }

    /// The features that it is made of.
    pub fn parts(&self) -> impl Iterator<Item = &'static Feature> {
        (FEATURES.iter()).filter(|it| (self.address, it.address) == (OBJECTS, SHAPES))
    }

    pub fn quirk(&self) -> Option<Quirk> {
        match self.absence {
            Absence::Known(quirk) => Some(quirk),
            _ => None,
        }
    }
}

/// A number of the scenario's that an adapter hands to its build.
#[derive(Debug, PartialEq)]
pub(super) struct Input {
    /// What the mover does by it, and the fields that give it.
    pub verb: &'static str,
    pub fields: &'static str,
    /// Where `physics` takes it up.
    site: (u32, &'static str),
}

pub(super) const INPUTS: &[Input] = &[
    Input {
        verb: "moves",
        fields: "`root_velocity` and `root_offset`",
        site: (0x0051_2C30, "grip"),
    },
    Input {
        verb: "moves",
        fields: "`root_velocity`",
        site: (0x0052_4AB0, "self.velocity"),
    },
    Input {
        verb: "turns",
        fields: "`root_omega`",
        site: (0x0052_4AB0, "self.omega"),
    },
];

impl Input {
    pub fn site(&self) -> &'static Site {
        sites_of(self.site.0, self.site.1)
            .next()
            .expect("a test finds each")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_names_sites_that_exist() {
        for feature in FEATURES {
            assert!(function_at(feature.address).is_some(), "{feature:?}");
            assert_ne!(feature.patch(), Patch::RETAIL, "{feature:?}");
            if let Absence::Zeroes(values) = feature.absence {
                assert!(
                    values.iter().all(|it| sites_of(it.0, it.1).count() > 0),
                    "{feature:?}"
                );
            }
        }
        for input in INPUTS {
            assert_eq!(sites_of(input.site.0, input.site.1).count(), 1, "{input:?}");
        }
    }
}
