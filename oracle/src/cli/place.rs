//! A place on the command line: a landblock, a cell, or the line that the game's `/loc` prints.

use std::str::FromStr;

use asheron_engine::player;
use asheron_formats::{Case, Error, Result, World, WorldLoader, landblock_of};
use asheron_physics::glam::Vec4;
use asheron_scenario::{Hex, Position, Scenario};

use super::world::region;

const EXPECTED: &str = "expected a landblock such as A9B4, a cell such as 0xA9B40170, or in quotes \
                        a /loc line such as '0xA9B40019 [84 7.1 94] 1 0 0 0'";
/// The game's own model of a player.
const HUMAN: Hex = Hex(0x0200_0001);
/// How far from 1 the length of a quaternion may be that was cut short in the telling.
const ROUGHLY: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    /// For a landblock, its first land cell.
    Cell(Hex),
    Spot(Position),
}

fn cell(text: &str) -> Option<Hex> {
    let lower = text.to_ascii_lowercase();
    let digits = lower.trim_start_matches("0x");
    let id = match (u32::from_str_radix(digits, 16).ok()?, digits.len()) {
        (landblock, 4) => Hex(landblock << 16),
        (cell, 8) => Hex(cell),
        _ => return None,
    };
    Some(match id.0 & 0xFFFF {
        0 | 0xFFFE | 0xFFFF => Hex(landblock_of(id).0 | 1),
        _ => id,
    })
}

fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let words = text.split(|it: char| it.is_whitespace() || it == ',');
    let number = |word: &str| word.parse().ok().filter(|it: &f32| it.is_finite());
    let all: Option<Vec<_>> = words.filter(|it| !it.is_empty()).map(number).collect();
    all?.try_into().ok()
}

/// Whatever the chat window has put before the cell is passed over.
fn spot(text: &str) -> Option<Position> {
    let (before, rest) = text.rsplit_once('[')?;
    let (origin, quat) = rest.split_once(']')?;
    let id = before.split_whitespace().last()?;
    Some(Position {
        objcell_id: cell(id).filter(|_| id.len() >= 8)?,
        origin: numbers(origin)?,
        quat: numbers(quat)?,
    })
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some(mut spot) = spot(text) else {
            return cell(text.trim()).map(Place::Cell).ok_or(EXPECTED);
        };
        let quat = Vec4::from(spot.quat);
        if (quat.length() - 1.0).abs() > ROUGHLY {
            return Err(
                "the last four numbers of a /loc line are a rotation, w x y z, of length 1",
            );
        }
        spot.quat = quat.normalize().into();
        Ok(Place::Spot(spot))
    }
}

/// For a verb that wants no more than the cell.
pub(super) fn cell_or_landblock(text: &str) -> Result<Hex, &'static str> {
    Ok(match text.parse()? {
        Place::Cell(cell) => cell,
        Place::Spot(spot) => spot.objcell_id,
    })
}

/// The game's own player at a spot, with no frames.
pub(super) fn player_at(loader: &WorldLoader, spot: Position) -> Result<Case> {
    let Some(world) = region(loader, &[spot.objcell_id], &[HUMAN])? else {
        return Err(Error::new("a /loc line needs its geometry: give --dat DIR"));
    };
    // A build is sent this world whole, so nothing in it is left open.
    let world = World::new(world.file.clone())?;
    let case = Case::new(
        Scenario::new("start", player(HUMAN, spot), Vec::new()),
        world,
    );
    case.stage()?;
    Ok(case)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loc_line_is_read_as_players_paste_it() {
        let expected = Place::Spot(Position {
            objcell_id: Hex(0xA9B4_0019),
            origin: [84.0, -7.1, 94.005],
            quat: [0.0, 0.0, 0.0, -1.0],
        });
        for line in [
            "0xA9B40019 [84.000000 -7.100000 94.005000] 0.000000 0.000000 0.000000 -1.000000",
            "[12:01:07] Your location is: 0xa9b40019 [84 -7.1 94.005] 0 0 0 -1\r\n",
            "A9B40019[84, -7.1, 94.005]\u{a0}0, 0, 0, -1",
        ] {
            assert_eq!(line.parse(), Ok(expected), "{line}");
        }
        for line in [
            "0xA9B40019 [84 7 94]",
            "0xA9B40019 [84 7 NaN] 1 0 0 0",
            "0xA9B40019 [84 7 94] 0 0 0 0",
            "A9B4 [84 7 94] 1 0 0 0",
        ] {
            assert!(line.parse::<Place>().is_err(), "{line}");
        }
    }
}
