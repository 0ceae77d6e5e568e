//! The options of every verb that needs geometry.

use std::path::{Path, PathBuf};

use asheron_dat::Dat;
use asheron_formats::{Library, Result, Source, WorldLoader};

/// On each option, since one for the group would take in those that follow it.
const HEADING: &str = "Geometry, for inputs that have none of their own";

#[derive(clap::Args)]
pub struct GeometryArgs {
    /// A world, a scenario (for its world and objects), an OpenAC dump, or a folder of them
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    world: Vec<PathBuf>,
    /// The game's folder, with client_portal.dat and client_cell_1.dat
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    dat: Option<PathBuf>,
}

impl GeometryArgs {
    /// Each option that was given, with its path.
    pub(super) fn given(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let worlds = self.world.iter().map(|path| ("--world", path));
        worlds.chain(self.dat.iter().map(|path| ("--dat", path)))
    }

    pub(super) fn loader(&self) -> Result<WorldLoader> {
        WorldLoader::new(&self.world, self.dat.as_deref().map(Dat::open).transpose()?)
    }

    pub(super) fn library(&self, scenario_folders: &[PathBuf]) -> Result<Library> {
        Ok(Library::new(scenario_folders.to_vec()).with_loader(self.loader()?))
    }
}

/// The file at `path`, or else the bundled scenario of that name.
pub(super) fn file_or_bundled(library: &Library, path: &Path) -> Source {
    let name = path.to_str().filter(|_| !path.is_file());
    let bundled = name.and_then(|name| library.bundled(name));
    bundled.unwrap_or_else(|| Source::from_argument(path))
}
