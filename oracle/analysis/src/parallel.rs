//! Work on all cores, with results in order.

use std::sync::Mutex;

use rayon::prelude::*;

/// Each item is a job of its own, since they differ widely in cost.
pub(crate) fn par_map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let slot = |item| Mutex::new((Some(item), None));
    let slots: Vec<_> = items.into_iter().map(slot).collect();
    for_each_index(slots.len(), &|index| {
        let (item, result) = &mut *slots[index].lock().unwrap();
        *result = item.take().map(&work);
    });
    let results = slots.into_iter().map(|slot| slot.into_inner().unwrap());
    results.filter_map(|(_, result)| result).collect()
}

/// Not generic: a copy of rayon's machinery for each caller was a quarter of this crate's build.
fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}
