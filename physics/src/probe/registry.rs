//! The list of retail functions and of their sites, built from the annotations.

use super::hook::{Adapter, Body, BodyEntry, Declaration};
use super::{Roles, Site, adapters};
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

/// A function of the retail client.
#[derive(Debug)]
#[non_exhaustive]
pub struct Function {
    /// Its place in [`functions`].
    pub index: usize,
    /// Retail's name, such as `CSphere::slide_sphere`. Overloads share one.
    pub name: &'static str,
    /// Its address in client 11.4186, which identifies it.
    pub address: u32,
    /// Its address in client 11.6096, where that is known.
    pub address_2015: Option<u32>,
    /// The first sentence of its documentation.
    pub summary: &'static str,
    /// Its source file, such as `physics/src/shapes/sphere.rs`.
    pub file: String,
    /// The line of its name there.
    pub line: u32,
    /// Its folder under `physics/src`.
    pub layer: String,
    /// Whether the listing lost one of its comparisons, which then had to be inferred.
    pub lost_comparison: bool,
    /// What blame and explain need to know of it.
    pub roles: Roles,
    /// If it has no Rust body: why, and what stands for it.
    pub omitted: Option<&'static str>,
    /// Whether it is handed state that an [`Addition`](super::Addition) could write to.
    pub writes_state: bool,
    pub(super) adapter: Option<Adapter>,
    site_range: Range<usize>,
}

impl Function {
    /// Its sites. The first, unless it is omitted, is its whole body.
    pub fn sites(&self) -> &'static [Site] {
        &sites()[self.site_range.clone()]
    }

    /// Whether [`call_vector`](super::call_vector) can run it.
    pub fn has_vectors(&self) -> bool {
        self.adapter.is_some()
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl Eq for Function {}

/// Every retail function, in order of address.
pub fn functions() -> &'static [Function] {
    &REGISTRY.functions
}

/// The function at an address of client 11.4186.
pub fn function_at(address: u32) -> Option<&'static Function> {
    let found = functions().binary_search_by_key(&address, |function| function.address);
    found.ok().map(|index| &functions()[index])
}

/// Every site of every function.
pub fn sites() -> &'static [Site] {
    &REGISTRY.sites
}

#[derive(Default)]
struct Registry {
    functions: Vec<Function>,
    sites: Vec<Site>,
}

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut declarations: Vec<_> = inventory::iter::<Declaration>().collect();
    declarations.sort_by_key(|declaration| declaration.address);
    let mut bodies: Vec<_> = inventory::iter::<BodyEntry>().map(|e| e.0).collect();
    bodies.sort_by_key(|body| (body.address, body.is_part, body.file, body.sites[0].1));

    let mut registry = Registry::default();
    let mut bodies = bodies.into_iter().peekable();
    for declaration in declarations {
        let (first_site, mut writes_state) = (registry.sites.len(), false);
        while let Some(body) = bodies.next_if(|body| body.address == declaration.address) {
            registry.add_body(body);
            writes_state |= body.writes_state;
        }
        registry.add_function(declaration, first_site, writes_state);
    }
    if let Some(stray) = bodies.next() {
        panic!("no function is annotated with {:#010X}", stray.address);
    }
    registry
});

impl Registry {
    /// Adds the sites of the function that will be added next.
    fn add_body(&mut self, body: &Body) {
        let function_index = self.functions.len();
        body.function_index.store(function_index as u32, Relaxed);
        body.first_site.store(self.sites.len() as u32, Relaxed);
        for &(kind, line, text) in body.sites {
            self.sites.push(Site {
                index: self.sites.len(),
                kind,
                line,
                text,
                function_index,
                compiled_file: body.file,
            });
        }
    }

    fn add_function(&mut self, declaration: &Declaration, first_site: usize, writes_state: bool) {
        let address = declaration.address;
        let repeated = self.functions.last().is_some_and(|f| f.address == address);
        assert!(!repeated, "{address:#010X} is annotated twice");
        let file = source_path(declaration.file);
        let layer = file.split(['/', '.']).nth(2).unwrap_or_default().to_owned();
        let mut roles = declaration.roles;
        roles.bookkeeping |= layer == "math";
        self.functions.push(Function {
            index: self.functions.len(),
            name: declaration.name,
            address,
            address_2015: declaration.address_2015,
            summary: declaration.summary,
            file,
            line: declaration.line,
            layer,
            lost_comparison: declaration.lost_comparison,
            roles,
            omitted: declaration.omitted,
            writes_state,
            adapter: declaration.adapter.or_else(|| adapters::irregular(address)),
            site_range: first_site..self.sites.len(),
        });
    }
}

/// A file's path in the repository, wherever and on whatever system the crate was compiled.
pub(super) fn source_path(compiled: &str) -> String {
    let compiled = compiled.replace('\\', "/");
    let within = compiled.rsplit("src/").next().unwrap_or_default();
    format!("physics/src/{within}")
}
