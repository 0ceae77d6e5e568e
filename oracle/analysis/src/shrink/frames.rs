//! Fewer frames, and fewer commands in them.

use asheron_engine::replay::{Replay, Restart};
use asheron_scenario::{Frame, MotionCommand, Position, Scenario, Stage, State};

use super::search::Search;

/// Every cut that leaves up to this many frames is tried. Beyond, the number grows by half.
const EVERY_CUT_UP_TO: usize = 8;

/// Starts the mover where it was before one of the last frames, as late as will do.
pub(super) fn cut_leading(search: &mut Search<'_>) {
    let length = search.best.scenario.frames.len();
    let grow = |&kept: &usize| Some(kept + if kept < EVERY_CUT_UP_TO { 1 } else { kept / 2 });
    let kept = std::iter::successors(Some(1), grow).take_while(|&kept| kept < length);
    let mut cuts: Vec<usize> = kept.map(|kept| length - kept).collect();
    cuts.reverse();

    for (cut, scenario) in starts(search, &cuts).into_iter().rev() {
        let mut with_commands = scenario.clone();
        let dropped = &search.best.scenario.frames[..cut];
        repeat_standing_commands(dropped, &mut with_commands.frames[0]);
        let with_commands = (with_commands != scenario).then_some(with_commands);
        // With them first, since a test may not see their loss.
        let mut variants = with_commands.into_iter().chain([scenario]);
        if variants.any(|variant| search.try_scenario(|scenario| *scenario = variant)) {
            return;
        }
    }
}

/// For each of the ascending `cuts`, the scenario that begins with that frame.
fn starts(search: &Search<'_>, cuts: &[usize]) -> Vec<(usize, Scenario)> {
    let whole = &search.best.scenario;
    let mut starts = Vec::new();
    let Ok(mut replay) = Replay::new(&search.best, &search.allowed) else {
        return starts;
    };
    replay.rules.restart = Restart::Always;
    for (index, frame) in whole.frames.iter().enumerate() {
        if cuts.contains(&index) {
            let start = replay.with_stage(|stage| start_at(whole, index, stage));
            starts.extend(start.map(|scenario| (index, scenario)));
        }
        let theirs = search.states.get(index).cloned().unwrap_or_default();
        if replay.follow(frame, &theirs).is_err() {
            break;
        }
    }
    starts
}

/// Folds the mover on `stage`, which is about to play frame `cut`, into the scenario's own.
///
/// A scenario cannot say what the transition pool, the position manager or an animation hold, nor give a
/// `cached_velocity`. Where those matter the test fails, and an earlier cut is tried.
pub(crate) fn start_at(whole: &Scenario, cut: usize, stage: &mut Stage) -> Option<Scenario> {
    let mut scenario = whole.clone();
    scenario.frames.drain(..cut);
    if whole.motion_case.is_some() {
        return Some(scenario);
    }
    for (id, state) in stage.others() {
        let object = scenario.objects.iter_mut().find(|it| it.id == id)?;
        (object.position, object.state) = (place(&state)?, state.state?);
        object.transient_state = state.transient_state;
        if let Some(velocity) = state.velocity.filter(|it| *it != [0.0; 3]) {
            (scenario.frames[0].commands).insert(0, MotionCommand::SetVelocity { velocity }.to(id));
        }
    }
    let (state, mover) = (stage.state(), &mut scenario.mover);
    (mover.position, mover.state) = (place(&state)?, state.state?);
    mover.transient_state = state.transient_state?;
    mover.velocity = state.velocity?;
    mover.omega = state.omega?;
    mover.acceleration = state.acceleration;
    mover.contact_plane = state.contact_plane?;
    mover.contact_plane_cell_id = state.contact_plane_cell_id?;
    mover.sliding_normal = state.sliding_normal?;

    // Both clocks start again at 0, so time that the mover had yet to catch up on goes in the frame.
    let behind = stage.world().time() - state.update_time?;
    if behind > 0.0 && mover.transient_state.0 & ACTIVE != 0 {
        scenario.frames[0].dt += behind;
    }
    Some(scenario)
}

fn place(state: &State) -> Option<Position> {
    Some(Position {
        objcell_id: state.position.objcell_id?,
        origin: state.position.origin?,
        quat: state.position.quat?,
    })
}

const ACTIVE: u32 = asheron_physics::Transient::ACTIVE.bits();

/// Gives `first` the commands of the `dropped` frames that outlast their frame.
fn repeat_standing_commands(dropped: &[Frame], first: &mut Frame) {
    let mut standing = Frame::default();
    for frame in dropped.iter().chain([&*first]) {
        if frame.teleport_hook {
            standing = Frame::default();
        }
        let constraint = standing.constrain_to.filter(|_| !frame.unconstrain);
        standing.constrain_to = frame.constrain_to.or(constraint);
        standing.interpolate_to = frame.interpolate_to.or(standing.interpolate_to);
        let target = (standing.stick_to_object).filter(|_| !frame.unstick_from_object);
        standing.stick_to_object = frame.stick_to_object.or(target);
    }
    // What the others did is in the state already.
    let lasts =
        |op: &MotionCommand| !op.needs_a_world() && !matches!(op, MotionCommand::Jump { .. });
    let commands = dropped.iter().flat_map(|it| &it.commands);
    first
        .commands
        .splice(..0, commands.filter(|it| lasts(&it.op)).cloned());
    first.constrain_to = standing.constrain_to;
    first.interpolate_to = standing.interpolate_to;
    first.stick_to_object = standing.stick_to_object;
}

const COMMAND_REMOVERS: [fn(&mut Frame); 12] = [
    |frame| frame.teleport_hook = false,
    |frame| frame.set_position = None,
    |frame| frame.unconstrain = false,
    |frame| frame.constrain_to = None,
    |frame| frame.interpolate_to = None,
    |frame| frame.unstick_from_object = false,
    |frame| frame.stick_to_object = None,
    |frame| frame.set_heading = None,
    |frame| frame.set_velocity = None,
    |frame| frame.root_velocity = None,
    |frame| frame.root_omega = None,
    |frame| (frame.root_offset, frame.root_quat) = (None, None),
];

/// Drops frames from the middle, then each kind of command from the frames that do without it.
pub(super) fn thin_out(search: &mut Search<'_>) {
    search.thin_scenario(|scenario| &mut scenario.frames);
    if !search.best.needs().is_empty() {
        thin_commands(search);
    }
    for remove in COMMAND_REMOVERS {
        search.remove_runs(
            |search| search.best.scenario.frames.len(),
            |search, run| {
                search.try_scenario(|scenario| scenario.frames[run].iter_mut().for_each(remove))
            },
        );
    }
}

/// Drops frames whose commands can be given a frame later, then the commands that are not needed.
fn thin_commands(search: &mut Search<'_>) {
    search.remove_runs(
        |search| search.best.scenario.frames.len() - 1,
        |search, run| {
            search.try_scenario(|scenario| {
                let moved: Vec<_> = scenario.frames.drain(run.clone()).collect();
                let moved = moved.into_iter().flat_map(|it| it.commands);
                scenario.frames[run.start].commands.splice(..0, moved);
            })
        },
    );
    search.remove_runs(
        |search| {
            search
                .best
                .scenario
                .frames
                .iter()
                .map(|it| it.commands.len())
                .sum()
        },
        |search, run| {
            search.try_scenario(|scenario| {
                let mut places = 0..;
                for frame in &mut scenario.frames {
                    (frame.commands).retain(|_| places.next().is_some_and(|it| !run.contains(&it)));
                }
            })
        },
    );
}
