//! `CRegionDesc` and `CTerrainDesc`: which scenes each kind of terrain may have.

use crate::annotation::retail;

#[derive(Debug, Default)]
struct TerrainDesc {
    /// The ids of scenes, by terrain type and then by scene type.
    terrain_types: Vec<Vec<Vec<u32>>>,
}

#[derive(Debug, Default)]
pub struct Region {
    terrain_info: TerrainDesc,
}

#[retail(bookkeeping, loading)]
impl TerrainDesc {
    fn scenes(&self, terrain_id: usize, scene_type_id: usize) -> &[u32] {
        let scene_types = self.terrain_types.get(terrain_id);
        let scenes = scene_types.and_then(|it| it.get(scene_type_id));
        scenes.map_or(&[], Vec::as_slice)
    }

    /// How many scene types a terrain type has: none, if it is unknown.
    #[retail(CTerrainDesc::NumSceneType, 0x0050_2430)]
    fn num_scene_type(&self, terrain_id: usize) -> usize {
        self.terrain_types.get(terrain_id).map_or(0, Vec::len)
    }

    /// How many scenes there are to choose from: none, if either type is unknown.
    #[retail(CTerrainDesc::SceneCount, 0x0050_2450)]
    fn scene_count(&self, terrain_id: usize, scene_type_id: usize) -> usize {
        self.scenes(terrain_id, scene_type_id).len()
    }

    /// The id of one of those scenes, or 0.
    #[retail(CTerrainDesc::GetScene, 0x0050_2480, 0x0050_2FD0)]
    fn get_scene(&self, terrain_id: usize, scene_type_id: usize, scene_index: usize) -> u32 {
        let scenes = self.scenes(terrain_id, scene_type_id);
        scenes.get(scene_index).copied().unwrap_or(0)
    }
}

#[retail(bookkeeping, loading)]
impl Region {
    pub fn new(terrain_types: Vec<Vec<Vec<u32>>>) -> Self {
        let terrain_info = TerrainDesc { terrain_types };
        Self { terrain_info }
    }

    /// How many scene types a terrain type has.
    #[retail(CRegionDesc::NumSceneType, 0x004F_E960, 0x004F_F3E0)]
    pub fn num_scene_type(&self, terrain_id: usize) -> usize {
        self.terrain_info.num_scene_type(terrain_id)
    }

    /// How many scenes there are to choose from.
    #[retail(CRegionDesc::SceneCount, 0x004F_E970, 0x004F_F3F0)]
    pub fn scene_count(&self, terrain_id: usize, scene_type_id: usize) -> usize {
        self.terrain_info.scene_count(terrain_id, scene_type_id)
    }

    /// The id of one of those scenes.
    #[retail(CRegionDesc::GetScene, 0x004F_EAF0, 0x004F_F570)]
    pub fn get_scene(&self, terrain_id: usize, scene_type_id: usize, scene_index: usize) -> u32 {
        (self.terrain_info).get_scene(terrain_id, scene_type_id, scene_index)
    }
}
