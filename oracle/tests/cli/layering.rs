//! The oracle's modules use each other one way only, in the order in which `lib.rs` groups them.

use std::collections::HashMap;
use std::fs;

use walkdir::WalkDir;

use crate::support::workspace;

#[test]
fn a_module_uses_only_those_in_the_groups_above_it() {
    let source = workspace().join("oracle/src");
    let lib = fs::read_to_string(source.join("lib.rs")).unwrap();
    let (mut levels, mut level) = (HashMap::new(), 0);
    for line in lib.lines() {
        level += usize::from(line.is_empty());
        let declared = line
            .split_once("mod ")
            .and_then(|it| it.1.strip_suffix(';'));
        levels.extend(declared.map(|name| (name, level)));
    }
    let mut uses = 0;
    for entry in WalkDir::new(&source).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&source).unwrap();
        let stem = path.with_extension("");
        let module = stem.iter().next().and_then(|name| name.to_str());
        let Some(own) = module.and_then(|name| levels.get_key_value(name)) else {
            continue;
        };
        if path.extension().is_none_or(|it| it != "rs") {
            continue;
        }
        let text = fs::read_to_string(entry.path()).unwrap();
        for after in text.split("crate::").skip(1) {
            let named = match after.strip_prefix('{') {
                Some(list) => list.split('}').next(),
                None => after.split(|it: char| !it.is_alphanumeric()).next(),
            };
            for name in named.unwrap().split(',').map(str::trim) {
                let is_above = levels.get(name).is_none_or(|level| level < own.1);
                assert!(name == *own.0 || is_above, "{} uses {name}", path.display());
                uses += usize::from(levels.contains_key(name));
            }
        }
    }
    assert!(uses > 100);
}
