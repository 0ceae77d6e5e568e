//! Writing DAT files, to add to the corpus's pair what it lacks, or to make one of the real size.

use std::collections::BTreeMap;
use std::io::{Cursor, Seek, SeekFrom, Write};

use crate::dat::{CELL, PORTAL, with_scenery, word};
use crate::folder::Folder;

const HEADER_AT: usize = 0x140;
const FIRST_BLOCK: u32 = 0x400;
const BRANCHES: usize = 62;
const NODE_BYTES: usize = 4 * BRANCHES + 4 + 24 * (BRANCHES - 1);

/// Each with the id that it begins with.
pub type Records = BTreeMap<u32, Vec<u8>>;

/// A record that is being put together.
#[derive(Default)]
pub struct Packed(pub Vec<u8>);

impl Packed {
    pub fn bytes(mut self, bytes: impl IntoIterator<Item = u8>) -> Self {
        self.0.extend(bytes);
        self
    }

    pub fn shorts(self, shorts: &[u16]) -> Self {
        self.bytes(shorts.iter().flat_map(|it| it.to_le_bytes()))
    }

    pub fn words(self, words: &[u32]) -> Self {
        self.bytes(words.iter().flat_map(|it| it.to_le_bytes()))
    }

    pub fn floats(self, floats: &[f32]) -> Self {
        self.bytes(floats.iter().flat_map(|it| it.to_le_bytes()))
    }

    /// A frame that is not turned.
    pub fn at(self, origin: [f32; 3]) -> Self {
        self.floats(&origin).floats(&[1.0, 0.0, 0.0, 0.0])
    }

    /// A list of static objects, with its count.
    pub fn statics(self, statics: &[(u32, [f32; 3])]) -> Self {
        let counted = self.words(&[statics.len() as u32]);
        statics.iter().fold(counted, |all, &(model, origin)| {
            all.words(&[model]).at(origin)
        })
    }
}

pub fn record(id: u32) -> Packed {
    Packed::default().words(&[id])
}

/// Every record of a sound file.
pub fn records(file: &[u8]) -> Records {
    let room = word(file, HEADER_AT + 4) as usize - 4;
    let chain = |mut at: u32, size: usize| {
        let mut data = Vec::new();
        while data.len() < size {
            data.extend(&file[at as usize + 4..][..room.min(size - data.len())]);
            at = word(file, at as usize);
        }
        data
    };
    let (mut all, mut ahead) = (Records::new(), vec![word(file, HEADER_AT + 32)]);
    while let Some(at) = ahead.pop() {
        let node = chain(at, NODE_BYTES);
        let count = word(&node, 4 * BRANCHES) as usize;
        for entry in node[4 * BRANCHES + 4..].chunks(24).take(count) {
            all.insert(
                word(entry, 4),
                chain(word(entry, 8), word(entry, 12) as usize),
            );
        }
        if word(&node, 0) != 0 {
            ahead.extend((0..=count).map(|branch| word(&node, 4 * branch)));
        }
    }
    all
}

/// Writes records as they come, and their tree at the end.
pub struct DatWriter<W> {
    out: W,
    data_set: u32,
    block_size: u32,
    end: u32,
    /// Each one's id, offset and size.
    entries: Vec<[u32; 3]>,
}

impl<W: Write + Seek> DatWriter<W> {
    /// `name` is that of one of the game's two files.
    pub fn new(mut out: W, name: &str) -> Self {
        out.write_all(&[0; FIRST_BLOCK as usize]).unwrap();
        let (data_set, block_size) = if name == PORTAL { (1, 1024) } else { (2, 256) };
        DatWriter {
            out,
            data_set,
            block_size,
            end: FIRST_BLOCK,
            entries: Vec::new(),
        }
    }

    fn chain(&mut self, data: &[u8]) -> u32 {
        let (first, size) = (self.end, self.block_size as usize);
        let mut chunks = data.chunks(size - 4).peekable();
        while let Some(chunk) = chunks.next() {
            self.end += self.block_size;
            let next = chunks.peek().map_or(0, |_| self.end);
            let mut block = [&next.to_le_bytes(), chunk].concat();
            block.resize(size, 0);
            self.out.write_all(&block).unwrap();
        }
        first
    }

    pub fn add(&mut self, id: u32, record: &[u8]) {
        let offset = self.chain(record);
        self.entries.push([id, offset, record.len() as u32]);
    }

    /// Writes one level of the tree over the nodes `below`, and then those above. Gives the root.
    fn tree(&mut self, entries: &[[u32; 3]], below: &[u32]) -> u32 {
        let (mut nodes, mut between) = (Vec::new(), Vec::new());
        for start in (0..=entries.len()).step_by(BRANCHES) {
            let own = &entries[start..entries.len().min(start + BRANCHES - 1)];
            let mut branches: Vec<u32> = below.iter().skip(start).take(BRANCHES).copied().collect();
            branches.resize(BRANCHES, 0);
            let mut node = Packed::default()
                .words(&branches)
                .words(&[own.len() as u32]);
            for entry in own {
                node = node.words(&[0]).words(entry).words(&[0, 1]);
            }
            node.0.resize(NODE_BYTES, 0);
            nodes.push(self.chain(&node.0));
            between.extend(entries.get(start + BRANCHES - 1));
        }
        match nodes[..] {
            [root] => root,
            _ => self.tree(&between, &nodes),
        }
    }

    pub fn finish(mut self) -> W {
        let mut entries = std::mem::take(&mut self.entries);
        entries.sort_unstable();
        let root = self.tree(&entries, &[]);
        let header = Packed::default().bytes(*b"BT\0\0");
        let header = header.words(&[self.block_size, self.end, self.data_set, 0, 0, 0, 0, root]);
        self.out.seek(SeekFrom::Start(HEADER_AT as u64)).unwrap();
        self.out.write_all(&header.0).unwrap();
        self.out.flush().unwrap();
        self.out
    }
}

/// The records of the pair with scenery, to change and write again.
pub struct Pair {
    pub portal: Records,
    pub cell: Records,
}

impl Pair {
    pub fn with_scenery() -> Self {
        let [portal, cell] = [PORTAL, CELL].map(|name| records(&with_scenery(name)));
        Pair { portal, cell }
    }

    /// The portal file and the cell file.
    pub fn files(&self) -> [Vec<u8>; 2] {
        [(PORTAL, &self.portal), (CELL, &self.cell)].map(|(name, records)| {
            let mut writer = DatWriter::new(Cursor::new(Vec::new()), name);
            records
                .iter()
                .for_each(|(&id, record)| writer.add(id, record));
            writer.finish().into_inner()
        })
    }

    pub fn write(&self, folder: &Folder, name: &str) {
        for (file, bytes) in [PORTAL, CELL].into_iter().zip(self.files()) {
            folder.write(&format!("{name}/{file}"), bytes);
        }
    }

    /// Adds a landblock at the lowest height, with no scenery. The houses are by land cell.
    pub fn add_plain(&mut self, landblock: u32, statics: &[(u32, [f32; 3])], houses: &[[u32; 2]]) {
        let [land, info] = [0xFFFF, 0xFFFE].map(|number| landblock | number);
        let terrain = record(land)
            .words(&[1])
            .shorts(&[0xF87C; 81])
            .bytes([0; 82]);
        self.cell.insert(land, terrain.0);
        let lists = record(info).words(&[0]).statics(statics);
        let lists = lists.shorts(&[0, 1, houses.len() as u16, 8]);
        self.cell.insert(info, lists.words(houses.as_flattened()).0);
    }

    /// Adds a setup of one part, with any cylsphere's radius and any default animation.
    pub fn add_setup(&mut self, id: u32, gfxobj: u32, radius: Option<f32>, animation: u32) {
        let posed = record(id)
            .words(&[0, 1, gfxobj, 0, 0, 1, 0x65])
            .at([0.0; 3])
            .words(&[0]);
        let shaped = match radius {
            Some(radius) => posed.words(&[1]).floats(&[0.0, 0.0, 0.0, radius, 3.0]),
            None => posed.words(&[0]),
        };
        let sized = shaped.words(&[0]).floats(&[0.0; 12]);
        self.portal
            .insert(id, sized.words(&[0, animation, 0, 0, 0, 0]).0);
    }
}
