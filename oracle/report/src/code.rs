//! The source of the retail functions, cut out of the files of `physics`.

use asheron_physics::probe::{Function, function_at};
use asheron_physics::quirks::Quirk;
use asheron_results::Suspect;
use include_dir::{Dir, include_dir};
use memchr::{memchr_iter, memmem};

use crate::model::Excerpt;

static SOURCE: Dir<'_> = include_dir!("$PHYSICS_SOURCE");
const ROOT: &str = "physics/src/";

/// A file's path in the repository, and a line of it, from 1.
type Place = (String, u32);

/// Its own body, and then those of the helpers that hold parts of it.
pub fn of_function(function: &Function) -> Vec<Excerpt> {
    let own = (function.file.clone(), function.line);
    let sites = function.sites().iter().map(|it| (it.file(), it.line));
    excerpts([own].into_iter().chain(sites))
}

/// The same, with the suspect's lines marked. What holds them comes first.
pub fn of_suspect(suspect: &Suspect) -> Vec<Excerpt> {
    let Some(function) = function_at(suspect.address.0) else {
        return Vec::new();
    };
    let own = (function.file.clone(), function.line);
    let marks = match suspect.quirk.as_ref().and_then(|it| it.parse().ok()) {
        Some(quirk) => sites_of(quirk),
        None => Vec::from_iter(mutated_site(suspect).filter(|it| *it != own)),
    };
    let mut all = excerpts(marks.iter().cloned().chain([own]));
    for excerpt in &mut all {
        let inside = marks.iter().filter(|it| excerpt.holds(it));
        excerpt.marked = inside.map(|it| it.1).collect();
    }
    all
}

/// By its patch and not by its `source`, whose line may be that of an older `physics`.
fn mutated_site(suspect: &Suspect) -> Option<Place> {
    let mut sites = suspect.patch.as_ref()?.mutations.iter().map(|it| it.site);
    let site = sites.rfind(|it| it.function().address == suspect.address.0)?;
    Some((site.file(), site.line))
}

fn sites_of(quirk: Quirk) -> Vec<Place> {
    let spellings = [format!("quirk!({quirk:?} "), format!("quirk!({quirk:?})")];
    let mut places = Vec::new();
    for file in SOURCE.dirs().flat_map(Dir::files) {
        let path = ROOT.to_owned() + &file.path().to_string_lossy().replace('\\', "/");
        let text = file.contents();
        for at in spellings.iter().flat_map(|it| memmem::find_iter(text, it)) {
            let line = memchr_iter(b'\n', &text[..at]).count() + 1;
            places.push((path.clone(), line as u32));
        }
    }
    places.sort();
    places
}

/// The Rust functions that hold these places, each once.
fn excerpts(places: impl Iterator<Item = Place>) -> Vec<Excerpt> {
    let mut all: Vec<Excerpt> = Vec::new();
    for place in places {
        if !all.iter().any(|it| it.holds(&place)) {
            all.extend(Excerpt::around(place));
        }
    }
    all
}

impl Excerpt {
    fn holds(&self, (file, line): &Place) -> bool {
        let offset = line.checked_sub(self.first_line);
        *file == self.file && offset.is_some_and(|it| (it as usize) < self.lines.len())
    }

    /// It goes by rustfmt's layout: a function's last brace is indented as its first line is.
    fn around((file, line): Place) -> Option<Self> {
        let text = SOURCE.get_file(file.strip_prefix(ROOT)?)?.contents_utf8()?;
        let lines: Vec<&str> = text.lines().collect();
        let at = (line as usize)
            .checked_sub(1)
            .filter(|&it| it < lines.len())?;
        let mut heads = (0..=at).rev().filter(|&it| is_a_head(lines[it]));
        let (head, last) = heads.find_map(|head| {
            let closes = |it: &str| it.trim() == "}" || it.ends_with("{}");
            let ends = |&it: &usize| indent(lines[it]) == indent(lines[head]) && closes(lines[it]);
            let last = (head..lines.len()).find(ends)?;
            (last >= at).then_some((head, last))
        })?;
        let is_apart = |&it: &usize| lines[it].ends_with(['{', '}']) || lines[it].is_empty();
        let first = (0..head).rfind(is_apart).map_or(0, |it| it + 1);
        let margin = indent(lines[head]);
        let outdented = |it: &&str| it[margin.min(indent(it))..].to_owned();
        Some(Excerpt {
            file,
            first_line: first as u32 + 1,
            lines: lines[first..=last].iter().map(outdented).collect(),
            marked: Vec::new(),
        })
    }
}

fn is_a_head(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.find(|it| !it.starts_with("pub") && *it != "const") == Some("fn")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

#[cfg(test)]
mod tests {
    use asheron_physics::probe::functions;

    use super::*;

    #[test]
    fn every_function_with_a_body_is_cut_out_whole() {
        for function in functions().iter().filter(|it| it.omitted.is_none()) {
            let (name, code) = (function.name, of_function(function));
            let text = code.first().expect(name).lines.concat();
            assert_eq!(text.matches("#[retail(").count(), 1, "{name}");
            assert_eq!(
                text.matches('{').count(),
                text.matches('}').count(),
                "{name}"
            );
            for site in function.sites() {
                assert!(
                    code.iter().any(|it| it.holds(&(site.file(), site.line))),
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn every_known_bug_has_a_marked_line() {
        for &quirk in Quirk::ALL {
            let code = of_suspect(&Suspect::of_quirk(quirk).unwrap());
            let first = &code[0];
            assert!(!first.marked.is_empty(), "{quirk}");
            let marked = first.marked[0] - first.first_line;
            assert!(first.lines[marked as usize].contains(&format!("{quirk:?}")));
        }
    }
}
