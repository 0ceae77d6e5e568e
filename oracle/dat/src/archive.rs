//! One DAT file: a B-tree of records, each stored in a chain of blocks.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;

use asheron_scenario::Hex;

use crate::bytes::Bytes;
use crate::error::{Error, Result};

const HEADER_AT: usize = 0x140;
/// Where the header was before the Throne of Destiny expansion.
const OLD_HEADER_AT: usize = 0x12C;
const HEADER_END: u64 = 0x190;
const MAGIC: &[u8] = b"BT\0\0";
pub const OLDER_FORMAT: &str = "this is the older DAT format, from before Throne of Destiny; \
                                only client_portal.dat and client_cell_1.dat of 2005 or later are read";
const NO_MAGIC: &str =
    "this is not a DAT file, or its header is damaged: there is no \"BT\" at 0x140";
const BRANCHES: u32 = 62;
const NODE_BYTES: u32 = 4 * BRANCHES + 4 + 24 * (BRANCHES - 1);
/// Far more than any record of geometry takes.
const MAX_RECORD_BYTES: u32 = 16 << 20;
/// The game's files have over 10,000, and a walk over all of them should not keep them.
const NODES_KEPT: usize = 512;
const COMPRESSED: u32 = 0x1;

pub trait Storage: Read + Seek + Send {}

impl<T: Read + Seek + Send> Storage for T {}

/// What a header says that its file holds.
#[derive(Clone, Copy)]
pub enum DataSet {
    Portal = 1,
    Cell = 2,
}

/// Reads the record of an id.
pub trait Parser<T>: FnOnce(&mut Bytes<'_>, Hex) -> Result<T> {}

impl<T, F: FnOnce(&mut Bytes<'_>, Hex) -> Result<T>> Parser<T> for F {}

#[derive(Clone, Copy)]
struct Entry {
    flags: u32,
    offset: u32,
    size: u32,
}

struct Node {
    /// A leaf's first is 0.
    branches: Vec<u32>,
    /// By id, in order.
    entries: Vec<(u32, Entry)>,
}

pub struct Archive {
    name: String,
    storage: Box<dyn Storage>,
    length: u64,
    block_size: u32,
    root: u32,
    nodes: HashMap<u32, Node>,
}

pub fn damaged(cause: String) -> String {
    format!("the DAT is damaged: {cause}")
}

fn unreadable(error: io::Error) -> String {
    format!("cannot be read: {error}")
}

impl Archive {
    /// Reads the header and the root of the tree, and nothing else.
    pub fn open(name: String, storage: Box<dyn Storage>, expected: DataSet) -> Result<Self, Error> {
        let mut archive = Archive {
            name,
            storage,
            length: 0,
            block_size: 0,
            root: 0,
            nodes: HashMap::new(),
        };
        let opened = archive.read_header(expected as u32);
        opened.map_err(|cause| archive.error(cause))?;
        Ok(archive)
    }

    fn read_header(&mut self, expected: u32) -> Result<()> {
        let length = self.storage.seek(SeekFrom::End(0)).map_err(unreadable)?;
        if length < HEADER_END {
            return Err(format!(
                "the DAT is truncated: its {length} bytes do not hold a header"
            ));
        }
        self.length = length;
        let start = self.read_at(0, HEADER_END as usize)?;
        let Some(header) = start[HEADER_AT..].strip_prefix(MAGIC) else {
            let is_older = start[OLD_HEADER_AT..].starts_with(MAGIC);
            return Err(if is_older { OLDER_FORMAT } else { NO_MAGIC }.to_owned());
        };
        let [block_size, size, data_set, _, _, _, _, root] = Bytes::new(header).words()?;
        if data_set != expected {
            return Err(format!(
                "this is another of the game's DAT files under the wrong name: \
                 its data set is {data_set}, not {expected}"
            ));
        }
        if u64::from(size) > length {
            return Err(format!(
                "the DAT is truncated: it has {length} of the {size} bytes that its header gives"
            ));
        }
        if !(16..=1 << 20).contains(&block_size) {
            return Err(damaged(format!("its block size is {block_size}")));
        }
        (self.block_size, self.root) = (block_size, root);
        self.node(root).map(drop)
    }

    fn read_at(&mut self, offset: u64, length: usize) -> Result<Vec<u8>> {
        if offset + length as u64 > self.length {
            let cause = format!("a block at {offset:#X} lies past the end of the file");
            return Err(damaged(cause));
        }
        let mut bytes = vec![0; length];
        let sought = self.storage.seek(SeekFrom::Start(offset));
        let read = sought.and_then(|_| self.storage.read_exact(&mut bytes));
        read.map(|()| bytes).map_err(unreadable)
    }

    /// Each block begins with the offset of the next.
    fn chain(&mut self, first: u32, size: u32) -> Result<Vec<u8>> {
        let broken = |how: &str| Err(damaged(format!("the block chain at {first:#X} {how}")));
        let (mut data, mut visited) = (Vec::new(), HashSet::new());
        let (mut offset, size) = (first, size as usize);
        while data.len() < size {
            if u64::from(offset) < HEADER_END {
                return broken(&format!("ends after {} of its {size} bytes", data.len()));
            }
            if !visited.insert(offset) {
                return broken("has a cycle");
            }
            let length = (self.block_size as usize).min(4 + size - data.len());
            let block = self.read_at(offset.into(), length)?;
            offset = Bytes::new(&block).u32()?;
            data.extend_from_slice(&block[4..]);
        }
        Ok(data)
    }

    fn node(&mut self, offset: u32) -> Result<&Node> {
        if self.nodes.contains_key(&offset) {
            return Ok(&self.nodes[&offset]);
        }
        let broken = |how: &str| Err(damaged(format!("the tree's node at {offset:#X} {how}")));
        let data = self.chain(offset, NODE_BYTES)?;
        let mut bytes = Bytes::new(&data);
        let (branches, count) = (bytes.list(BRANCHES, Bytes::u32)?, bytes.u32()?);
        if count >= BRANCHES {
            return broken(&format!("has a count of {count}, and room for 61"));
        }
        let entries = bytes.list(count, |bytes| {
            let [flags, id, offset, size, _date, _iteration] = bytes.words()?;
            Ok((
                id,
                Entry {
                    flags,
                    offset,
                    size,
                },
            ))
        })?;
        if !entries.is_sorted_by_key(|&(id, _)| id) {
            return broken("is out of order");
        }
        if self.nodes.len() >= NODES_KEPT {
            self.nodes.clear();
        }
        Ok(self
            .nodes
            .entry(offset)
            .or_insert(Node { branches, entries }))
    }

    fn find(&mut self, id: u32) -> Result<Option<Entry>> {
        let mut visited = HashSet::new();
        let mut offset = self.root;
        while visited.insert(offset) {
            let node = self.node(offset)?;
            match node.entries.binary_search_by_key(&id, |&(id, _)| id) {
                Ok(index) => return Ok(Some(node.entries[index].1)),
                Err(_) if node.branches[0] == 0 => return Ok(None),
                Err(index) => offset = node.branches[index],
            }
        }
        Err(damaged(format!("its tree has a cycle at {offset:#X}")))
    }

    /// The ids of the records in a range, in order.
    pub fn ids(&mut self, range: RangeInclusive<u32>) -> Result<Vec<Hex>, Error> {
        let (mut ids, mut visited, mut ahead) = (Vec::new(), HashSet::new(), vec![self.root]);
        while let Some(offset) = ahead.pop() {
            if !visited.insert(offset) {
                return Err(self.error(damaged(format!("its tree has a cycle at {offset:#X}"))));
            }
            let Node { branches, entries } = match self.node(offset) {
                Ok(node) => node,
                Err(cause) => return Err(self.error(cause)),
            };
            let first = entries.partition_point(|(id, _)| id < range.start());
            let end = entries.partition_point(|(id, _)| id <= range.end());
            ids.extend(entries[first..end].iter().map(|&(id, _)| Hex(id)));
            if branches[0] != 0 {
                ahead.extend(&branches[first..=end]);
            }
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    fn record(&mut self, id: Hex) -> Result<Option<Vec<u8>>> {
        let Some(entry) = self.find(id.0)? else {
            return Ok(None);
        };
        let (size, limit) = (entry.size, MAX_RECORD_BYTES >> 20);
        if u64::from(size) > self.length {
            let cause =
                format!("record {id} has a size of {size} bytes, which is larger than the file");
            Err(damaged(cause))
        } else if size > MAX_RECORD_BYTES {
            Err(format!(
                "record {id} is larger than the limit of {limit} MB"
            ))
        } else if entry.flags & COMPRESSED != 0 {
            Err(format!(
                "record {id} is compressed, and only uncompressed records are read"
            ))
        } else {
            self.chain(entry.offset, size).map(Some)
        }
    }

    /// A record, if there is one. `parse` starts after the id that every record begins with.
    pub fn read<T>(&mut self, id: Hex, parse: impl Parser<T>) -> Result<Option<T>, Error> {
        let parse = |data: Vec<u8>| {
            let mut bytes = Bytes::new(&data);
            let parsed = bytes.u32().and_then(|own| match Hex(own) {
                own if own == id => parse(&mut bytes, id),
                own => Err(format!("it calls itself {own}")),
            });
            parsed.map_err(|cause| damaged(format!("record {id}: {cause}")))
        };
        let parsed = self.record(id).and_then(|data| data.map(parse).transpose());
        parsed.map_err(|cause| self.error(cause))
    }

    /// A record that something else names.
    pub fn require<T>(&mut self, id: Hex, parse: impl Parser<T>) -> Result<T, Error> {
        let absent = || format!("it has no record {id}, which the geometry needs");
        self.read(id, parse)?.ok_or_else(|| self.error(absent()))
    }

    pub fn error(&self, cause: String) -> Error {
        Error::new(&self.name, cause)
    }
}
