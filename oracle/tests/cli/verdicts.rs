//! That the check can fail, at the right frame, and does not where it should not.

use serde_json::{Value, json};

use crate::support::*;

/// In this frame of `ledge-01` the mover walks on the ground.
const FRAME: usize = 10;
const TRACE: &str = "t.trace.jsonl";

fn changed(mut trace: Vec<Value>, change: impl FnOnce(&mut Value)) -> Sandbox {
    change(&mut trace[FRAME + 1]);
    with_trace(&trace)
}

fn origin_x(record: &mut Value) -> &mut Value {
    &mut record["state"]["m_position"]["origin"][0]
}

/// From [`FRAME`] on, the mover is 9.2 cm to the side.
fn sidestepped() -> Vec<Value> {
    let mut trace = build_trace("ledge-01");
    for record in &mut trace[FRAME + 1..] {
        change_float(origin_x(record), |x| x + 0.092);
    }
    trace
}

#[track_caller]
fn assert_found(sandbox: &Sandbox, phrases: &[&str]) {
    let arguments = ["diff", TRACE, "--exact", "--no-blame"];
    sandbox.oracle(&arguments).expect(1, phrases);
    let result = sandbox.diff(&arguments[1..], 1);
    assert_eq!(result["format"], "result/1");
    assert_eq!(result["inputs"][0]["verdict"], "diverged");
    assert_eq!(result["inputs"][0]["first_frame"], FRAME);
}

#[test]
fn one_float_step_is_close_and_fails_only_under_exact() {
    let sandbox = changed(reference_trace("ledge-01"), |record| {
        change_float(origin_x(record), f32::next_up)
    });
    assert_found(
        &sandbox,
        &[
            "t.trace.jsonl:12",
            "1 float step",
            "0x42A40001",
            "retail (reference)",
        ],
    );
    assert_ne!(sandbox.diff(&[TRACE], 0)["summary"]["close"], 0);
}

#[test]
fn the_sign_of_zero_is_found() {
    let sandbox = changed(reference_trace("ledge-01"), |record| {
        record["state"]["m_omegaVector"][0] = json!(-0.0)
    });
    assert_found(&sandbox, &["m_omegaVector", "the sign of zero"]);
}

#[test]
fn one_flag_is_found_and_named() {
    let sandbox = changed(build_trace("ledge-01"), |record| {
        record["state"]["transient_state"] = "0x8B".into()
    });
    assert_found(
        &sandbox,
        &["CONTACT ON_WALKABLE ACTIVE", "adds WATER_CONTACT"],
    );
    sandbox.diff(&[TRACE, "--no-blame"], 1);
}

#[test]
fn one_cell_id_is_found() {
    let sandbox = changed(build_trace("ledge-01"), |record| {
        record["state"]["m_position"]["objcell_id"] = "0xBCC10001".into()
    });
    assert_found(&sandbox, &["objcell_id", "0xBCC10001"]);
}

/// The place in a record's `calls` of the first call of `name`.
fn call_of(trace: &[Value], name: &str) -> usize {
    let function = trace[0]["functions"]
        .as_array()
        .unwrap()
        .iter()
        .position(|listed| listed == name);
    let calls = trace[FRAME + 1]["calls"].as_array().unwrap();
    calls
        .iter()
        .position(|call| call[1] == function.unwrap())
        .unwrap()
}

#[test]
fn the_innermost_changed_return_is_the_suspect() {
    let trace = reference_trace("ledge-01");
    let calls = [
        "CTransition::insert_into_cell",
        "OBJECTINFO::validate_walkable",
    ]
    .map(|name| call_of(&trace, name));
    let sandbox = changed(trace, |record| {
        calls
            .into_iter()
            .for_each(|call| record["calls"][call][2] = "SLID".into())
    });
    assert_found(&sandbox, &["validate_walkable returns SLID"]);
    (sandbox.oracle(&["diff", TRACE, "--exact"])).expect(1, &["physics/src/"]);
    let result = sandbox.diff(&[TRACE, "--exact"], 1);
    assert_eq!(
        result["suspects"][0]["function"],
        "OBJECTINFO::validate_walkable"
    );
    assert_eq!(result["summary"]["diverged"], 1);
}

#[test]
fn a_missing_call_is_put_down_to_its_caller() {
    let trace = reference_trace("ledge-01");
    let call = call_of(&trace, "CTransition::calc_num_steps");
    let sandbox = changed(trace, |record| {
        drop(record["calls"].as_array_mut().unwrap().remove(call))
    });
    assert_found(&sandbox, &["calls CTransition::calc_num_steps"]);
    let result = sandbox.diff(&[TRACE, "--exact"], 1);
    assert_eq!(
        result["suspects"][0]["function"],
        "CTransition::find_transitional_position"
    );
}

#[test]
fn calls_of_unknown_functions_are_left_out_with_a_note() {
    let mut trace = reference_trace("ledge-01");
    trace[0]["functions"][1] = "MyPort::Tick".into();
    with_trace(&trace)
        .oracle(&["diff", TRACE, "--exact"])
        .expect(0, &["note:", "MyPort::Tick"]);
}

#[test]
fn lockstep_counts_a_fault_once_and_free_running_shows_it_last() {
    let sandbox = with_trace(&sidestepped());
    sandbox
        .oracle(&["diff", TRACE])
        .expect(1, &["diverged at frame 10", "9.2 cm", "your build"]);
    assert_eq!(
        sandbox.diff(&[TRACE, "--no-blame"], 1)["summary"]["diverged"],
        1
    );

    let free = sandbox.diff(&[TRACE, "--free-run"], 1);
    assert_eq!(free["summary"]["exact"], FRAME);
    let drift = free["inputs"][0]["checks"][0]["drift"]["last"]
        .as_f64()
        .unwrap();
    assert!((drift - 0.092).abs() < 1e-4, "{drift}");
}

#[test]
fn tolerances_can_be_set() {
    let sandbox = with_trace(&sidestepped());
    sandbox.diff(&[TRACE, "--tolerance", "position=0.1"], 0);
    sandbox
        .oracle(&["diff", "--tolerance", "speed=1"])
        .expect(2, &["\"speed\" is not position"]);
}

#[test]
fn a_few_float_steps_are_rounding_for_a_port_but_never_for_the_reference() {
    for (mut trace, status) in [
        (build_trace("ledge-01"), 0),
        (reference_trace("ledge-01"), 1),
    ] {
        for record in &mut trace[FRAME + 1..] {
            change_float(origin_x(record), |x| {
                x.next_up().next_up().next_up().next_up()
            });
        }
        // Here that is under three float steps.
        let result = with_trace(&trace).diff(&[TRACE, "--tolerance", "position=2e-5"], status);
        assert_eq!(result["summary"]["rounding"] != 0, status == 0);
    }
}

#[test]
fn positions_alone_run_to_their_first_divergence() {
    let mut trace = sidestepped();
    for record in &mut trace[1..] {
        record["state"] =
            json!({ "m_position": { "origin": record["state"]["m_position"]["origin"] } });
    }
    let result = with_trace(&trace).diff(&[TRACE], 1);
    assert_eq!(result["summary"]["checked"], FRAME + 1);
    assert_eq!(result["summary"]["skipped"], trace.len() - FRAME - 2);
    assert_eq!(result["inputs"][0]["checks"][0]["weak"], true);
}

#[test]
fn a_stale_value_counts_only_under_exact_and_never_for_retail() {
    let stale = |record: &mut Value| record["state"]["sliding_normal"] = json!([0.6, 0.8, 0.0]);
    let mut trace = build_trace("ledge-01");
    let sandbox = changed(trace.clone(), stale);
    sandbox.diff(&[TRACE], 0);
    assert_found(&sandbox, &["sliding_normal"]);
    trace[0]["source"] = "retail".into();
    changed(trace, stale).diff(&[TRACE, "--exact"], 0);
}

#[test]
fn a_valid_contact_plane_and_its_cell_are_compared() {
    changed(build_trace("ledge-01"), |record| {
        record["state"]["contact_plane_cell_id"] = "0x0".into()
    })
    .diff(&[TRACE], 1);
    changed(build_trace("ledge-01"), |record| {
        change_float(&mut record["state"]["contact_plane"][3], |d| d + 0.01)
    })
    .diff(&[TRACE, "--no-blame"], 1);
}

#[test]
fn nan_is_a_divergence_however_it_is_spelt() {
    for spelling in ["\"NaN\"", "NaN", "null", "-Infinity"] {
        let mut trace = build_trace("ledge-01");
        *origin_x(&mut trace[FRAME + 1]) = "here".into();
        let sandbox = Sandbox::new();
        sandbox.write(TRACE, join_lines(&trace).replace("\"here\"", spelling));
        assert_found(&sandbox, &["not finite"]);
        sandbox.diff(&[TRACE, "--no-blame"], 1);
    }
}

#[test]
fn a_changed_vector_names_its_function_field_and_line() {
    let mut vectors = parse_lines(&bundled("vectors/CSphere.slide_sphere.0x00536F40.jsonl.gz"));
    change_float(
        &mut vectors[1]["out"]["path"]["global_low_point"][2],
        f32::next_up,
    );
    let sandbox = Sandbox::new();
    sandbox.write("v.jsonl", join_lines(&vectors));
    sandbox
        .oracle(&["diff", "v.jsonl", "--exact"])
        .expect(1, &["v.jsonl:2", "path.global_low_point", "0x00536F40"]);
    assert_eq!(sandbox.diff(&["v.jsonl"], 0)["summary"]["close"], 1);

    vectors[1]["out"]["return"] = "OK".into();
    sandbox.write("v.jsonl", join_lines(&vectors));
    assert_eq!(
        sandbox.diff(&["v.jsonl"], 1)["suspects"][0]["function"],
        "CSphere::slide_sphere"
    );
}

#[test]
fn vectors_of_an_unknown_function_are_skipped_by_name() {
    let sandbox = with_trace(&build_trace("ledge-01"));
    let header = json!({ "format": "vectors/1", "function": "Foo::bar", "address": "0x1" });
    sandbox.write(
        "v.jsonl",
        join_lines(&[header, json!({ "in": {}, "out": { "return": 1 } })]),
    );
    sandbox
        .oracle(&["diff", ".", "--allow-skips"])
        .expect(0, &["skipped:", "Foo::bar"]);
    sandbox
        .oracle(&["diff", "v.jsonl"])
        .expect(2, &["nothing was checked"]);
}

#[test]
fn function_keeps_only_what_exercises_it() {
    let sandbox = with_trace(&sidestepped());
    sandbox.diff(
        &[TRACE, "--function", "CTransition::transitional_insert"],
        1,
    );
    sandbox
        .oracle(&["diff", TRACE, "--function", "land_on_cylinder"])
        .expect(2, &["no input exercises"]);
    sandbox
        .oracle(&["diff", "--function", "edge_slid"])
        .expect(2, &["did you mean CTransition::edge_slide"]);
}

#[test]
#[ignore = "slow: four blames of a staircase"]
fn a_missing_step_is_named_from_a_trace_with_or_without_calls() {
    for name in ["stairs-continuous-01", "stairs-continuous-03"] {
        let mut stairs = scenario(name);
        let objects = stairs["objects"].as_array_mut().unwrap();
        for (id, object) in (0x7000_0000..).zip(objects) {
            object["id"] = format!("{id:#X}").into();
        }
        let (sandbox, whole) = (Sandbox::new(), stairs.to_string());
        stairs["objects"].as_array_mut().unwrap().remove(3);
        sandbox.write("s.scenario.json", whole);
        sandbox.write("lacking/s.scenario.json", stairs.to_string());
        let run = |flags: &[&str]| {
            let run = sandbox.oracle(&[&["run", "lacking/s.scenario.json"], flags].concat());
            sandbox.write(TRACE, run.expect(0, &[]).stdout)
        };
        let phrases = ["1 cause", "as if these were not there: 0x70000003"];
        run(&["--no-calls"])
            .oracle(&["diff", TRACE])
            .expect(1, &phrases);

        let result = run(&[]).diff(&[TRACE], 1);
        let [suspect] = &result["suspects"].as_array().unwrap()[..] else {
            panic!("{}", result["suspects"]);
        };
        assert_eq!(suspect["function"], "CPhysicsObj::add_shadows_to_cells");
        assert_eq!(suspect["missing_objects"], json!(["0x70000003"]));
        assert_eq!(suspect["quirk"], Value::Null);
        assert_eq!(result["inputs"][0]["suspects"], result["suspects"]);
    }
}
