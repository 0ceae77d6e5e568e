//! The change to `physics` that blame found, played in place of a build that is not at hand.

use std::fmt;

use asheron_physics::probe::{Probe, Switch};
use asheron_physics::quirks::{Piece, Quirk, Quirks};
use asheron_results::Suspect;
use asheron_scenario::{Frame, Hex, Stage};

/// A switched loop may spin.
const FUEL: u64 = 1_000_000;

pub(super) struct StandIn {
    /// The function that is blamed.
    pub address: u32,
    change: Change,
}

enum Change {
    Known(Quirk),
    Slip(Switch),
    Missing(Vec<Hex>),
}

impl StandIn {
    pub fn of(suspect: &Suspect) -> Option<Self> {
        let quirk = suspect.quirk.as_ref().and_then(|name| name.parse().ok());
        let change = match (quirk, suspect.switch) {
            (Some(quirk), _) => Change::Known(quirk),
            (_, Some(switch)) => Change::Slip(switch),
            _ if suspect.missing_objects.is_empty() => return None,
            _ => Change::Missing(suspect.missing_objects.clone()),
        };
        let address = suspect.address.0;
        Some(StandIn { address, change })
    }

    /// Gives the probe back with what it saw, unless the frame could not be played to its end.
    pub fn play(&self, stage: &mut Stage, frame: &Frame, mut probe: Probe) -> Option<Probe> {
        let mut quirks = Quirks::current();
        match &self.change {
            Change::Known(quirk) => quirks = quirks.with(*quirk),
            Change::Slip(switch) => probe = probe.switching(*switch),
            Change::Missing(ids) => {
                let objects = stage.world().objects();
                let missing = objects.filter(|object| ids.contains(&Hex(object.id())));
                let pieces = missing.map(|object| Piece {
                    object: object.handle(),
                    part: None,
                });
                let pieces: Vec<_> = pieces.collect();
                stage.world().withhold(&pieces);
            }
        }
        let played = quirks.run(|| probe.try_run(FUEL, || stage.play(frame)));
        stage.world().withhold(&[]);
        played?.ok().map(|()| probe)
    }
}

impl fmt::Display for StandIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.change {
            Change::Known(quirk) => write!(f, "`physics` with `{quirk}`"),
            Change::Slip(_) => f.write_str("`physics` with the suspected slip"),
            Change::Missing(_) => f.write_str("`physics` without the missing objects"),
        }
    }
}
