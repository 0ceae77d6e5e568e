//! Every polygon of a BSP tree, by its id.

use std::ops::Deref;

use crate::shapes::{Polygon, PolygonId};

#[derive(Clone, Debug, Default)]
pub struct Polygons {
    all: Vec<Polygon>,
    /// The ids of those that have been unloaded. The last is used first.
    free: Vec<PolygonId>,
}

impl Polygons {
    /// The ids that the next polygons must have.
    pub fn next_ids(&self) -> impl Iterator<Item = PolygonId> {
        let unused = (self.all.len() as u32..).map(PolygonId);
        self.free.iter().rev().copied().chain(unused)
    }

    pub fn add(&mut self, polygons: Vec<Polygon>) {
        for polygon in polygons {
            match self.free.pop() {
                Some(id) => self.all[id.0 as usize] = polygon,
                None => self.all.push(polygon),
            }
        }
    }

    pub fn release(&mut self, ids: &[PolygonId]) {
        self.free.extend(ids);
    }
}

impl Deref for Polygons {
    type Target = [Polygon];

    #[inline]
    fn deref(&self) -> &[Polygon] {
        &self.all
    }
}
