//! Fewer motion tables, and fewer entries in them.

use std::collections::{BTreeMap, HashSet};

use asheron_scenario::{Hex, MotionData, MotionTable, WorldFile};

use super::search::Search;

pub(super) fn clear_out(search: &mut Search<'_>) {
    let named = search
        .best
        .scenario
        .motion_case
        .as_ref()
        .map(|it| it.table.clone());
    search.remove_runs(
        |search| search.best.world.file.motion_tables.len(),
        |search, run| {
            // A motion case finds its tables by the one that it names.
            let is_named = |it: &MotionTable| Some(&it.name) == named.as_ref();
            !search.best.world.file.motion_tables[run.clone()]
                .iter()
                .any(is_named)
                && search.try_world(|world| drop(world.motion_tables.drain(run)))
        },
    );
    search.remove_runs(
        |search| {
            search
                .best
                .world
                .file
                .motion_tables
                .iter()
                .flat_map(entries)
                .count()
        },
        |search, run| {
            search.try_world(|world| {
                let mut places = 0..;
                for list in world.motion_tables.iter_mut().flat_map(lists) {
                    list.retain(|_, _| places.next().is_some_and(|it| !run.contains(&it)));
                }
                drop_what_is_unused(world);
            })
        },
    );
}

fn lists(table: &mut MotionTable) -> impl Iterator<Item = &mut BTreeMap<Hex, MotionData>> {
    [&mut table.cycles, &mut table.modifiers]
        .into_iter()
        .chain(table.links.values_mut())
}

fn entries(table: &MotionTable) -> impl Iterator<Item = &MotionData> {
    let lists = [&table.cycles, &table.modifiers]
        .into_iter()
        .chain(table.links.values());
    lists.flat_map(BTreeMap::values)
}

fn drop_what_is_unused(world: &mut WorldFile) {
    let played = world
        .motion_tables
        .iter()
        .flat_map(entries)
        .flat_map(|it| &it.anims);
    let played: HashSet<_> = played.map(|it| it.anim_id).collect();
    for table in &mut world.motion_tables {
        table.links.retain(|_, to| !to.is_empty());
        table.animations.retain(|id, _| played.contains(id));
    }
}
