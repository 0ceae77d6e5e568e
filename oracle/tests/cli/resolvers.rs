//! A port that has only `resolve(from, to)`.

use asheron_oracle::adapter::scenario::{Frame, Hex, Scenario, Stage, State, WorldFile};
use asheron_oracle::adapter::{Conformance, Contact, Failure, Place, Resolver, Resolving};
use asheron_physics::Transient;
use asheron_physics::quirks::{Quirk, Quirks};

use crate::ports::panic_of;
use crate::support::*;

/// It takes all of the mover from `from`, so that whatever that lacks would show.
#[derive(Default)]
struct Sweeper {
    stage: Option<Stage>,
    quirks: Quirks,
}

impl Resolver for Sweeper {
    fn load(&mut self, scenario: &Scenario, world: &WorldFile) -> Result<(), Failure> {
        let geometry = Stage::geometry(world).unwrap();
        self.stage = Some(Stage::new(&geometry, world, scenario).unwrap());
        Ok(())
    }

    fn resolve(
        &mut self,
        from: &Place,
        to: [f32; 3],
        velocity: [f32; 3],
    ) -> Result<Option<Place>, Failure> {
        let stage = self.stage.as_mut().unwrap();
        let flags_of =
            |state: &State| Transient::from_bits_retain(state.transient_state.unwrap().0);
        let mut state = stage.state();
        let mut flags = flags_of(&state);
        flags.set(Transient::CONTACT, from.contact.is_some());
        flags.set(
            Transient::ON_WALKABLE,
            from.contact.is_some_and(|it| it.is_walkable),
        );
        flags.set(Transient::SLIDING, from.sliding_normal.is_some());
        (state.position.objcell_id, state.position.origin) = (Some(from.cell), Some(from.origin));
        (state.velocity, state.transient_state) = (Some(velocity), Some(Hex(flags.bits())));
        state.contact_plane = Some(from.contact.map_or([0.0; 4], |it| it.plane));
        state.contact_plane_cell_id = Some(from.contact.map_or(Hex(0), |it| it.cell));
        state.sliding_normal = Some(from.sliding_normal.unwrap_or_default());
        stage.set_state(&state);
        let mut frame = Frame::default();
        frame.transition_to = Some(to);
        self.quirks.run(|| stage.play(&frame)).unwrap();
        let state = stage.state();
        let has = |flag| flags_of(&state).contains(flag);
        Ok(Some(Place {
            cell: state.position.objcell_id.unwrap(),
            origin: state.position.origin.unwrap(),
            contact: has(Transient::CONTACT).then_some(Contact {
                plane: state.contact_plane.unwrap(),
                cell: state.contact_plane_cell_id.unwrap(),
                is_walkable: has(Transient::ON_WALKABLE),
            }),
            sliding_normal: state.sliding_normal.filter(|_| has(Transient::SLIDING)),
        }))
    }
}

#[test]
#[ignore = "slow: the whole corpus, live"]
fn a_sound_one_passes_the_corpus() {
    let conformance = Conformance::of(Resolving::<Sweeper>::default);
    let result = conformance.run();
    assert_eq!(result["outcome"], "passed", "{:#}", result["causes"]);
    assert!(result["summary"]["exact"].as_u64().unwrap() > 20_000);
}

#[test]
fn its_bug_is_named() {
    let faulty = || {
        let quirks = Quirk::HoltburgerNoStepUp.into();
        Resolving::new(Sweeper {
            stage: None,
            quirks,
        })
    };
    let kerb = workspace().join("corpus/data/scenarios/kerb-01.trace.jsonl.gz");
    let said = panic_of(|| Conformance::of(faulty).input(kerb).assert());
    assert!(said.contains("CTransition::step_up"), "{said}");
}

#[test]
fn an_adapter_that_says_so_is_sent_sweeps_by_every_command() {
    let build = format!("{} serve resolve_only", example("plain_build"));
    let sandbox = Sandbox::new();
    let run = |words: &[&str]| sandbox.oracle(&[words, &["--live", &build]].concat());
    run(&["diff", "kerb-01", "--exact"]).expect(0, &[]);
    run(&["explain", "kerb-01", "--frame", "3"]).expect(0, &["transition_to"]);
    run(&["hunt", "divergence", "--cases", "200"]).expect(0, &[]);
    sandbox.oracle(&["adapter", "check", &build]).expect(0, &[]);
}
