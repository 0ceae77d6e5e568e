use std::path::PathBuf;
use std::sync::Arc;

use asheron_formats::{
    Error, Result, World, WorldLoader, has_cell, is_within, landblock_of, require_no_input,
    require_ours, write_files,
};
use asheron_scenario::{Hex, WorldFile};

use super::geometry::GeometryArgs;
use super::output::{Status, json_line, print_data, print_note};

/// Work with the geometry of --dat and --world
#[derive(clap::Subcommand)]
#[command(after_help = "Example:
  oracle world export A9B4 --dat ac/ -o holtburg.world.json")]
pub enum Action {
    /// Write a region as a world file
    #[command(after_help = "Example:
  oracle world export A9B4 --dat ac/ -o holtburg.world.json")]
    Export {
        /// A landblock such as A9B4, or a cell such as 0xA9B40170; outdoors, its neighbours come too
        #[arg(value_name = "LANDBLOCK", value_parser = cell_or_landblock)]
        places: Vec<Hex>,
        /// Include this setup too, such as the player's, 0x02000001
        #[arg(long, value_name = "ID")]
        setup: Vec<Hex>,
        /// Write here, and not to standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        geometry: GeometryArgs,
    },
}

/// A cell's id, or for a landblock that of its first land cell.
pub(super) fn cell_or_landblock(text: &str) -> Result<Hex, String> {
    let lower = text.to_ascii_lowercase();
    let digits = lower.trim_start_matches("0x");
    let id = match (u32::from_str_radix(digits, 16), digits.len()) {
        (Ok(landblock), 4) => Hex(landblock << 16),
        (Ok(cell), 8) => Hex(cell),
        _ => return Err("expected a landblock such as A9B4, or a cell such as 0xA9B40170".into()),
    };
    Ok(match id.0 & 0xFFFF {
        0 | 0xFFFE | 0xFFFF => Hex(landblock_of(id).0 | 1),
        _ => id,
    })
}

/// The world around `places`, whose caveats it prints. `None` if the options name no geometry.
pub(super) fn region(
    loader: &WorldLoader,
    places: &[Hex],
    setups: &[Hex],
) -> Result<Option<Arc<World>>> {
    if loader.is_empty() || (loader.is_lazy() && places.is_empty()) {
        return Ok(None);
    }
    let cells = places.iter().copied().collect();
    let world = loader.around(&cells, WorldFile::default(), setups)?;
    // A dungeon is a landblock too, though it may have no terrain.
    let is_there = |place: Hex| {
        let mut rooms = world.file.cells.iter();
        has_cell(&world.file, place) || rooms.any(|room| is_within(room.id, place))
    };
    if let Some(place) = places.iter().find(|&&place| !is_there(place)) {
        return Err(Error::new(format_args!(
            "cell {place} is in neither --world nor --dat"
        )));
    }
    world.caveats.iter().for_each(print_note);
    Ok(Some(world))
}

/// Whether it is a world, written to the byte as the oracle writes one.
fn is_an_export(bytes: &[u8]) -> bool {
    serde_json::from_slice(bytes)
        .is_ok_and(|world: WorldFile| json_line(&world).as_bytes() == bytes)
}

impl Action {
    pub(super) fn run(self) -> Result<Status> {
        let Action::Export {
            places,
            setup,
            output,
            geometry,
        } = self;
        if let Some(path) = &output {
            require_no_input(path, geometry.given().map(|(_, input)| input))?;
            require_ours(path, is_an_export)?;
        }
        let loader = geometry.loader()?;
        let Some(world) = region(&loader, &places, &setup)? else {
            return Err(Error::new(
                "there is nothing to export: give a landblock and --dat DIR, or --world PATH",
            ));
        };
        match output {
            Some(path) => write_files(&[(path, json_line(&world.file))])?,
            None => print_data(&json_line(&world.file))?,
        }
        Ok(Status::Clean)
    }
}
