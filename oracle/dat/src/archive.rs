//! One DAT file: a B-tree of records, each stored in a chain of blocks.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use asheron_scenario::Hex;

use crate::bytes::Bytes;
use crate::error::{Error, Result};

const HEADER_AT: usize = 0x140;
/// Where the header was before the Throne of Destiny expansion.
const OLD_HEADER_AT: usize = 0x12C;
const HEADER_END: u64 = 0x190;
const MAGIC: &[u8] = b"BT\0\0";
const BRANCHES: u32 = 62;
const NODE_BYTES: u32 = 4 * BRANCHES + 4 + 24 * (BRANCHES - 1);
/// Far more than any record of geometry takes.
const MAX_RECORD_BYTES: u32 = 16 << 20;
const COMPRESSED: u32 = 0x1;

pub trait Storage: Read + Seek + Send {}

impl<T: Read + Seek + Send> Storage for T {}

/// What a header says that its file holds.
#[derive(Clone, Copy)]
pub enum DataSet {
    Portal = 1,
    Cell = 2,
}

#[derive(Clone, Copy)]
struct Entry {
    flags: u32,
    pub id: u32,
    offset: u32,
    size: u32,
}

struct Node {
    /// A leaf's first is 0.
    branches: Vec<u32>,
    entries: Vec<Entry>,
}

pub struct Archive {
    name: String,
    storage: Box<dyn Storage>,
    length: u64,
    block_size: u32,
    root: u32,
    nodes: HashMap<u32, Arc<Node>>,
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format_args!("the DAT is damaged: {cause}"))
}

fn unreadable(error: std::io::Error) -> Error {
    Error::new(format_args!("cannot be read: {error}"))
}

impl Archive {
    /// Reads the header and the root of the tree, and nothing else.
    pub fn open(name: String, storage: Box<dyn Storage>, expected: DataSet) -> Result<Self> {
        let mut archive = Archive {
            name,
            storage,
            length: 0,
            block_size: 0,
            root: 0,
            nodes: HashMap::new(),
        };
        let opened = archive.read_header(expected);
        let opened = opened.and_then(|()| archive.node(archive.root));
        opened.map_err(|error| error.in_file(&archive.name))?;
        Ok(archive)
    }

    fn read_header(&mut self, expected: DataSet) -> Result<()> {
        self.length = self.storage.seek(SeekFrom::End(0)).map_err(unreadable)?;
        if self.length < HEADER_END {
            return Err(Error::new(format_args!(
                "the DAT is truncated: its {} bytes do not hold a header",
                self.length
            )));
        }
        let mut start = [0; HEADER_END as usize];
        self.read_at(0, &mut start)?;
        if !start[HEADER_AT..].starts_with(MAGIC) {
            return Err(Error::new(if start[OLD_HEADER_AT..].starts_with(MAGIC) {
                OLDER_FORMAT
            } else {
                "this is not a DAT file, or its header is damaged: there is no \"BT\" at 0x140"
            }));
        }
        let mut header = Bytes::new(&start[HEADER_AT + MAGIC.len()..]);
        self.block_size = header.u32()?;
        let (size, data_set) = (header.u32()?, header.u32()?);
        header.skip(16)?;
        self.root = header.u32()?;
        if data_set != expected as u32 {
            return Err(Error::new(format_args!(
                "this is another of the game's DAT files under the wrong name: \
                 its data set is {data_set}, not {}",
                expected as u32
            )));
        }
        if u64::from(size) > self.length {
            return Err(Error::new(format_args!(
                "the DAT is truncated: it has {} of the {size} bytes that its header gives",
                self.length
            )));
        }
        if !(16..=1 << 20).contains(&self.block_size) {
            let block_size = self.block_size;
            return Err(damaged(format_args!("its block size is {block_size}")));
        }
        Ok(())
    }

    fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<()> {
        if offset + into.len() as u64 > self.length {
            return Err(damaged(format_args!(
                "a block at {offset:#X} lies past the end of the file"
            )));
        }
        let sought = self.storage.seek(SeekFrom::Start(offset));
        sought
            .and_then(|_| self.storage.read_exact(into))
            .map_err(unreadable)
    }

    /// Each block begins with the offset of the next.
    fn chain(&mut self, first: u32, size: u32) -> Result<Vec<u8>> {
        let size = size as usize;
        let mut data = Vec::new();
        let mut block = Vec::new();
        let mut visited = HashSet::new();
        let mut offset = first;
        while data.len() < size {
            if u64::from(offset) < HEADER_END {
                return Err(damaged(format_args!(
                    "the block chain at {first:#X} ends after {} of its {size} bytes",
                    data.len()
                )));
            }
            if !visited.insert(offset) {
                return Err(damaged(format_args!(
                    "the block chain at {first:#X} has a cycle"
                )));
            }
            block.resize((self.block_size as usize).min(4 + size - data.len()), 0);
            self.read_at(offset.into(), &mut block)?;
            offset = Bytes::new(&block).u32()?;
            data.extend_from_slice(&block[4..]);
        }
        Ok(data)
    }

    fn node(&mut self, offset: u32) -> Result<Arc<Node>> {
        if let Some(node) = self.nodes.get(&offset) {
            return Ok(node.clone());
        }
        let data = self.chain(offset, NODE_BYTES)?;
        let mut bytes = Bytes::new(&data);
        let branches = bytes.list(BRANCHES, Bytes::u32)?;
        let count = bytes.u32()?;
        if count >= BRANCHES {
            return Err(damaged(format_args!(
                "the tree's node at {offset:#X} has a count of {count}, and room for 61"
            )));
        }
        let entries = bytes.list(count, |bytes| {
            let entry = Entry {
                flags: bytes.u32()?,
                id: bytes.u32()?,
                offset: bytes.u32()?,
                size: bytes.u32()?,
            };
            bytes.skip(8).map(|()| entry)
        })?;
        if !entries.is_sorted_by_key(|entry| entry.id) {
            return Err(damaged(format_args!(
                "the tree's node at {offset:#X} is out of order"
            )));
        }
        let node = Arc::new(Node { branches, entries });
        self.nodes.insert(offset, node.clone());
        Ok(node)
    }

    fn find(&mut self, id: u32) -> Result<Option<Entry>> {
        let mut visited = HashSet::new();
        let mut offset = self.root;
        while visited.insert(offset) {
            let node = self.node(offset)?;
            match node.entries.binary_search_by_key(&id, |entry| entry.id) {
                Ok(index) => return Ok(Some(node.entries[index])),
                Err(_) if node.branches[0] == 0 => return Ok(None),
                Err(index) => offset = node.branches[index],
            }
        }
        Err(damaged(format_args!("its tree has a cycle at {offset:#X}")))
    }

    fn record(&mut self, id: u32) -> Result<Option<Vec<u8>>> {
        let Some(Entry {
            flags,
            offset,
            size,
            ..
        }) = self.find(id)?
        else {
            return Ok(None);
        };
        let id = Hex(id);
        if u64::from(size) > self.length {
            Err(damaged(format_args!(
                "record {id} has a size of {size} bytes, which is larger than the file"
            )))
        } else if size > MAX_RECORD_BYTES {
            Err(Error::new(format_args!(
                "record {id} is larger than the limit of {} MB",
                MAX_RECORD_BYTES >> 20
            )))
        } else if flags & COMPRESSED != 0 {
            Err(Error::new(format_args!(
                "record {id} is compressed, and only uncompressed records are read"
            )))
        } else {
            self.chain(offset, size).map(Some)
        }
    }

    /// A record, if there is one. `parse` starts after the id that every record begins with.
    pub fn read<T>(
        &mut self,
        id: u32,
        parse: impl FnOnce(&mut Bytes<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let parse = |data: Vec<u8>| {
            let mut bytes = Bytes::new(&data);
            let parsed = bytes.u32().and_then(|own| match own == id {
                true => parse(&mut bytes),
                false => Err(Error::new(format_args!("it calls itself {}", Hex(own)))),
            });
            parsed.map_err(|error| damaged(format_args!("record {}: {}", Hex(id), error.cause)))
        };
        let parsed = self.record(id).and_then(|data| data.map(parse).transpose());
        parsed.map_err(|error| error.in_file(&self.name))
    }

    /// A record that something else names.
    pub fn require<T>(
        &mut self,
        id: u32,
        parse: impl FnOnce(&mut Bytes<'_>) -> Result<T>,
    ) -> Result<T> {
        self.read(id, parse)?.ok_or_else(|| {
            let cause = format!("it has no record {}, which the geometry needs", Hex(id));
            Error::new(cause).in_file(&self.name)
        })
    }

    pub fn damaged(&self, cause: impl Display) -> Error {
        damaged(cause).in_file(&self.name)
    }
}

pub const OLDER_FORMAT: &str = "this is the older DAT format, from before Throne of Destiny; \
                            only client_portal.dat and client_cell_1.dat of 2005 or later are read";
