use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use asheron_dat::Dat;
use asheron_formats::{
    Error, Listing, Result, World, WorldLoader, has_cell, is_within, parse_json, require_no_input,
    require_ours, write_files,
};
use asheron_scenario::{Hex, WorldFile};

use super::geometry::GeometryArgs;
use super::output::{Format, Status, json_line, print_data, print_note};
use super::place::cell_or_landblock;
use super::{world_check, world_list};

/// Work with the geometry of --dat and --world
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  oracle world check --dat ac/
  oracle world list A9B4 --dat ac/
  oracle world export A9B4 --dat ac/ -o holtburg.world.json")]
pub enum Action {
    /// Load every landblock of the game's files, and list what does not load
    #[command(after_help = "Example:
  oracle world check --dat ac/")]
    Check {
        /// How many landblocks load at once [default: one for each core]
        #[arg(short, long, value_name = "N")]
        jobs: Option<NonZeroUsize>,
        #[command(flatten)]
        files: FilesArgs,
    },
    /// Say what retail puts in a landblock: buildings, rooms, static objects and scenery
    #[command(after_help = "Example:
  oracle world list A9B4 --dat ac/")]
    List {
        /// A landblock such as A9B4, any cell in it, or the line that the game's /loc prints
        #[arg(value_name = "LANDBLOCK", value_parser = cell_or_landblock)]
        place: Hex,
        #[command(flatten)]
        files: FilesArgs,
    },
    /// Write a region as a world file
    #[command(after_help = "Example:
  oracle world export A9B4 --dat ac/ -o holtburg.world.json")]
    Export {
        /// A landblock such as A9B4, a cell such as 0xA9B40170, or a /loc line; outdoors, its neighbours come too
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

#[derive(clap::Args)]
pub struct FilesArgs {
    /// The game's folder, with client_portal.dat and client_cell_1.dat
    #[arg(long, value_name = "DIR")]
    dat: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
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
            "cell {place} {}",
            world.lacks(*place)
        )));
    }
    world.caveats.iter().for_each(print_note);
    Ok(Some(world))
}

/// Whether it is a world, written to the byte as the oracle writes one.
fn is_an_export(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    parse_json(&text).is_ok_and(|world: WorldFile| json_line(&world) == text)
}

fn export(
    places: &[Hex],
    setups: &[Hex],
    output: Option<PathBuf>,
    geometry: &GeometryArgs,
) -> Result<()> {
    if let Some(path) = &output {
        require_no_input(path, geometry.given().map(|(_, input)| input))?;
        require_ours(path, is_an_export)?;
    }
    let Some(world) = region(&geometry.loader()?, places, setups)? else {
        return Err(Error::new(
            "there is nothing to export: give a landblock and --dat DIR, or --world PATH",
        ));
    };
    match output {
        Some(path) => write_files(&[(path, json_line(&world.file))]),
        None => print_data(&json_line(&world.file)),
    }
}

impl Action {
    pub(super) fn run(self) -> Result<Status> {
        match self {
            Action::Check { jobs, files } => {
                return world_check::run(&files.dat, jobs, files.format);
            }
            Action::List { place, files } => {
                let listing = Listing::of(&Dat::open(&files.dat)?, place)?;
                for skipped in &listing.skipped {
                    print_note(format_args!("left out: {skipped}"));
                }
                (files.format).print(&listing, |out| world_list::write(out, &listing))?;
            }
            Action::Export {
                places,
                setup,
                output,
                geometry,
            } => export(&places, &setup, output, &geometry)?,
        }
        Ok(Status::Clean)
    }
}
