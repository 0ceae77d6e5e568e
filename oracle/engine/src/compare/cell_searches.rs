//! An `[fcl]` log: the cells that retail chose for its player, against those that `physics` chooses.

use asheron_formats::openac::{CellSearch, read_cell_searches};
use asheron_formats::{Lines, Provenance, WorldLoader, has_cell};
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Position};
use asheron_results::{Check, Field, FrameResults, Subject};
use asheron_scenario::{Hex, State};

use super::capture::{Skip, Skips};
use super::options::Options;
use super::traces::Checked;
use crate::captured::{MoverShape, Staged, Stages};

pub(super) fn check_cell_searches(
    lines: Lines,
    name: &str,
    loader: &WorldLoader,
    options: &Options,
) -> Checked {
    let subject = Subject::Capture {
        capture: name.to_owned(),
    };
    let mut check = Check::against_physics(subject, Provenance::Retail);
    check.frame_results = options.for_report.then(FrameResults::default);
    check.gaps.report(Field::Cell.name());
    let mut stages = Stages::new(loader, options.patch());
    let mut skips = Skips::default();
    let read = read_cell_searches(lines, |search| {
        let index = check.length;
        check.length += 1;
        let Some(staged) = stages.at(search.seed, MoverShape::retail_player())? else {
            skips.add(Skip::MissingCell(search.seed), index);
            return Ok(());
        };
        check.notes.clone_from(&staged.case.world.caveats);
        match pick(staged, &search) {
            Err(missing) => skips.add(Skip::MissingCell(missing), index),
            Ok(ours) if ours == search.picked => {
                check.summary.exact += 1;
                (check.frame_results.iter_mut()).for_each(|it| it.checked.push(index));
            }
            Ok(ours) => {
                let rules = options.rules(Provenance::Retail);
                let mismatch =
                    rules.compare_states(&in_cell(ours).into(), &in_cell(search.picked).into());
                let mut divergence = mismatch.divergence(index, Some(search.line));
                let mut before = in_cell(search.seed);
                before.position.origin = Some(search.feet);
                divergence.state_before = Some(before);
                check.add_diverged_record(index, divergence, options.exact);
            }
        }
        Ok(())
    });
    skips.add_to(&mut check);
    let result = read.map(|note| check.notes.extend(note));
    (check, result)
}

/// The cell that `physics` chooses, which is 0 for none, or else the cell that it lacks.
fn pick(staged: &mut Staged, search: &CellSearch) -> Result<Hex, Hex> {
    if !has_cell(&staged.case.world.file, search.picked) {
        return Err(search.picked);
    }
    let feet = Vec3::from(search.feet);
    staged.take_missing_cells();
    let place = Position::new(CellId(search.seed.0), feet);
    let ours = (staged.replay).with_stage(|stage| stage.mover().cell_at(place));
    match staged.missing_cell(search.seed, &[feet]) {
        Some(missing) => Err(missing),
        None => Ok(Hex(ours.map_or(0, |cell| cell.0))),
    }
}

fn in_cell(cell: Hex) -> State {
    let mut state = State::default();
    state.position.objcell_id = Some(cell);
    state
}
