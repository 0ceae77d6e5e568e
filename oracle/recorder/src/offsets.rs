//! Where the client's structures keep their members. Both builds agree on it.

use std::collections::HashMap;
use std::sync::LazyLock;

struct Member {
    offset: u32,
    size: u32,
    /// Its C type, without any template arguments.
    kind: &'static str,
}

static MEMBERS: LazyLock<HashMap<(&str, &str), Member>> = LazyLock::new(|| {
    let rows = include_str!("layouts.tsv").lines().skip(1);
    rows.map(|row| parse(row).expect("layouts.tsv is well formed"))
        .collect()
});

fn parse(row: &'static str) -> Option<((&'static str, &'static str), Member)> {
    let mut columns = row.split('\t');
    let key = (columns.next()?, columns.next()?);
    let member = Member {
        offset: u32::from_str_radix(columns.next()?.strip_prefix("0x")?, 16).ok()?,
        size: columns.next()?.parse().ok()?,
        kind: columns.next()?.split('<').next()?,
    };
    Some((key, member))
}

/// The offset of a member, or of a member's member as in `m_position.frame`.
pub fn offset_of(structure: &'static str, path: &'static str) -> u32 {
    let (mut within, mut offset) = (structure, 0);
    for name in path.split('.') {
        let member = &MEMBERS[&(within, name)];
        (within, offset) = (member.kind, offset + member.offset);
    }
    offset
}

/// The member `(sizeof)` stands for the whole structure.
pub fn size_of(structure: &'static str, member: &'static str) -> u32 {
    MEMBERS[&(structure, member)].size
}
