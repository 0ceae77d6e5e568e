//! The file of the differences that a port keeps on purpose.

use std::path::PathBuf;
use std::sync::Arc;

use asheron_formats::{Error, Result, write_files};
use asheron_report::text::printable;
use asheron_results::Acceptance;
use asheron_results::values::join;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::file::TomlFile;
use super::{Project, file_in};
use crate::cli::output::print_note;

pub(super) const FILE_NAME: &str = "oracle-accepted.toml";
const HEADER: &str = "# Where this port differs from retail on purpose. `oracle accept` adds an entry; delete one to undo that.\n";

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "oracle-accepted.toml")]
pub struct AcceptedFile {
    #[serde(default)]
    #[schemars(with = "Vec<Acceptance>")]
    accepted: Vec<Spanned<Acceptance>>,
}

impl Project {
    fn accepted_file(&self) -> Result<Option<TomlFile>> {
        let path = self.folder.as_ref().and_then(|it| file_in(it, FILE_NAME));
        path.as_deref().map(TomlFile::read).transpose()
    }

    pub fn accepted(&self) -> Result<Arc<[Acceptance]>> {
        let Some(file) = self.accepted_file()? else {
            return Ok(Arc::default());
        };
        let AcceptedFile { accepted } =
            toml::from_str(&file.text).map_err(|it| file.malformed(&it))?;
        if let Some(bare) = accepted
            .iter()
            .find(|it| it.get_ref().reason.trim().is_empty())
        {
            return Err(file.error(bare.span(), "this entry needs a reason"));
        }
        let mut all: Vec<Acceptance> = Vec::new();
        // A merge of two branches may leave one twice, and its patch would then act twice.
        for entry in accepted.into_iter().map(Spanned::into_inner) {
            all.retain(|it| (it.address, &it.patch) != (entry.address, &entry.patch));
            all.push(entry);
        }
        Ok(all.into())
    }

    /// For a verb that cannot tell whether the build still has them.
    pub fn note_accepted(&self, accepted: &[Acceptance]) {
        let patched = accepted.iter().filter(|it| it.stand_in().is_some());
        if let functions @ [_, ..] = &Vec::from_iter(patched.map(|it| &it.function))[..] {
            print_note(format_args!(
                "retail is given your accepted differences in {}; if you have fixed one, take it out of {FILE_NAME}",
                printable(&join(functions))
            ));
        }
    }

    /// Adds an entry after all that the file holds, comments too. Gives the file's path.
    pub fn accept(&self, entry: Acceptance) -> Result<PathBuf> {
        let TomlFile { path, text } = self.accepted_file()?.unwrap_or_else(|| TomlFile {
            path: self.folder.clone().unwrap_or_default().join(FILE_NAME),
            text: HEADER.to_owned(),
        });
        let accepted = vec![Spanned::new(0..0, entry)];
        let entry = toml::to_string(&AcceptedFile { accepted }).map_err(Error::new)?;
        let mut more = format!("\n\n{entry}");
        if text.contains("\r\n") {
            more = more.replace('\n', "\r\n");
        }
        write_files(&[(path.clone(), text.trim_end().to_owned() + &more)])?;
        Ok(path)
    }
}
