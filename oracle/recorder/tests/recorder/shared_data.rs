use std::fs;

use asheron_testkit::cdb::LAYOUTS_TSV;
use asheron_testkit::shared;

#[test_with::path("../shared")]
#[test]
fn the_layouts_are_the_researched_ones() {
    let path = shared("retail/layouts.tsv");
    let researched = fs::read_to_string(path).unwrap();
    let is_researched = |row: &&str| {
        let structure = row.split('\t').next().unwrap();
        researched.contains(&format!("\n{structure}\t"))
    };
    let rows: Vec<_> = LAYOUTS_TSV.lines().filter(is_researched).collect();
    assert!(rows.len() > 150);
    for row in rows {
        assert!(researched.lines().any(|known| known == row), "{row}");
    }
}
