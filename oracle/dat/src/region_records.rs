//! The region and its scenes: the heights of the land, and what is scattered over it.

use asheron_physics::geometry::HeightTable;
use asheron_physics::loading::SceneObject;
use asheron_scenario::Hex;

use crate::bytes::Bytes;
use crate::error::Result;

const HAS_SOUNDS: u32 = 0x1;
const HAS_SCENES: u32 = 0x2;
const HAS_SKY: u32 = 0x10;
/// A terrain word has five bits for each kind of type.
const TYPES: usize = 32;
/// For the scenes of a type, and the objects of a scene. Each is used at 81 vertices a landblock.
const LONGEST_LIST: usize = 1024;

/// The ids of scenes, by terrain type and then by scene type.
pub type SceneTypes = Vec<Vec<Vec<u32>>>;

/// The start of the region's record.
pub fn height_table(bytes: &mut Bytes<'_>, _: Hex) -> Result<HeightTable> {
    let _number_and_version = bytes.words::<2>()?;
    bytes.skip_text()?;
    let _sizes_of_the_map = bytes.array::<32>()?;
    Ok(HeightTable::new(&bytes.floats()?).ok_or("a land height is outside 0 to 800 m")?)
}

fn skip_named(bytes: &mut Bytes<'_>, size: usize) -> Result<()> {
    bytes.take(size)?;
    bytes.skip_text()
}

fn skip_calendar(bytes: &mut Bytes<'_>) -> Result<()> {
    skip_named(bytes, 20)?;
    // The times of day, the days of the week and the seasons.
    for size in [8, 0, 4] {
        bytes.counted(|bytes| skip_named(bytes, size))?;
    }
    Ok(())
}

fn skip_sky(bytes: &mut Bytes<'_>) -> Result<()> {
    let _ticks = bytes.take(16)?;
    let _kinds_of_day = bytes.counted(|bytes| {
        skip_named(bytes, 4)?;
        bytes.skip_counted(36)?;
        bytes.counted(|bytes| bytes.take(44).and_then(|_| bytes.skip_counted(24)))
    })?;
    Ok(())
}

fn short<T>(list: Vec<T>, of: &str) -> Result<Vec<T>> {
    match list.len() {
        ..=LONGEST_LIST => Ok(list),
        length => Err(format!(
            "it lists {length} {of}, and the limit is {LONGEST_LIST}"
        )),
    }
}

/// The region's record, as far as its terrain types.
pub fn scene_types(bytes: &mut Bytes<'_>, id: Hex) -> Result<SceneTypes> {
    height_table(bytes, id)?;
    skip_calendar(bytes)?;
    let parts = bytes.u32()?;
    if parts & HAS_SKY != 0 {
        skip_sky(bytes)?;
    }
    if parts & HAS_SOUNDS != 0 {
        bytes.counted(|bytes| bytes.u32().and_then(|_| bytes.skip_counted(20)))?;
    }
    if parts & HAS_SCENES == 0 {
        return Ok(SceneTypes::new());
    }
    let lists = bytes.counted(|bytes| {
        let _sounds = bytes.u32()?;
        short(bytes.counted(Bytes::u32)?, "scenes of one type")
    })?;
    let scenes = |&index: &u32| match lists.get(index as usize) {
        Some(scenes) => Ok(scenes.clone()),
        None if index == u32::MAX => Ok(Vec::new()),
        None => Err(format!(
            "it names scene type {index}, and has only {}",
            lists.len()
        )),
    };
    let terrain_types = bytes.counted(|bytes| {
        bytes.skip_text()?;
        let _colour = bytes.u32()?;
        bytes.counted(Bytes::u32)
    })?;
    let of_terrain = |indices: &Vec<u32>| indices.iter().take(TYPES).map(scenes).collect();
    terrain_types.iter().take(TYPES).map(of_terrain).collect()
}

pub fn scene(bytes: &mut Bytes<'_>, _: Hex) -> Result<Vec<SceneObject>> {
    let objects = bytes.counted(|bytes| {
        let (model, frame, frequency) = (bytes.u32()?, bytes.frame()?, bytes.f32()?);
        let (displacement, scale) = (bytes.floats()?, bytes.floats()?);
        let (max_rotation, slope) = (bytes.f32()?, bytes.floats()?);
        let [aligns, _orients, is_weenie] = bytes.words()?.map(|word| word != 0);
        Ok(SceneObject {
            model,
            frame,
            frequency,
            displacement,
            scale,
            max_rotation,
            slope,
            aligns,
            is_weenie,
        })
    })?;
    short(objects, "objects")
}
