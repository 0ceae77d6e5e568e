//! Differences that a port keeps on purpose.

use serde_json::Value;

use crate::support::*;

const SCENARIOS: [&str; 6] = [
    "kerb-01",
    "kerb-03",
    "crease-01",
    "wedge-01",
    "fall-01",
    "jump-01",
];
const BUGS: &str = "holtburger-no-step-up,ace-sliding-normal-length,holtburger-euler";

fn with_bugs(sandbox: &Sandbox, bugs: &str) {
    let quirk = if bugs.is_empty() { "" } else { "--quirk" };
    sandbox.write(
        "oracle.toml",
        format!("live = 'oracle serve --no-calls {quirk} {bugs}'"),
    );
}

fn accept(sandbox: &Sandbox, cause: &str) -> Run {
    sandbox.oracle(
        &[
            &["accept", cause, "--reason", "we \"like\" it"],
            &SCENARIOS[..],
        ]
        .concat(),
    )
}

fn heads(result: &Value) -> Vec<&str> {
    let causes = result["causes"].as_array().unwrap().iter();
    let mut heads =
        Vec::from_iter(causes.map(|it| it["suspects"][0]["function"].as_str().unwrap()));
    heads.sort_unstable();
    heads
}

#[test]
fn the_other_causes_are_still_named_until_all_are_accepted() {
    let sandbox = Sandbox::new();
    with_bugs(&sandbox, BUGS);
    accept(&sandbox, "CSphere::slide_sphere").expect(2, &["no cause is", "CTransition::step_up"]);
    accept(&sandbox, "step_up").expect(0, &["any other bug still shows", "oracle-accepted.toml"]);
    let result = sandbox.diff(&SCENARIOS, 1);
    assert_eq!(
        heads(&result),
        [
            "COLLISIONINFO::set_sliding_normal",
            "CPhysicsObj::UpdatePhysicsInternal"
        ]
    );
    assert!(result["accepted"][0]["frames"].as_u64() > Some(0));

    let commented = sandbox.read("oracle-accepted.toml") + "# agreed on Monday\n";
    sandbox.write("oracle-accepted.toml", commented.replace('\n', "\r\n"));
    accept(&sandbox, "1").expect(0, &[]);
    accept(&sandbox, "1").expect(0, &[]);
    assert!(
        sandbox
            .read("oracle-accepted.toml")
            .contains("Monday\r\n\r\n[[accepted]]\r\n")
    );
    let diff = |more: &[&str]| sandbox.oracle(&[&["diff"], more, &SCENARIOS].concat());
    diff(&[]).expect(
        0,
        &[
            "Accepted in CTransition::step_up",
            "we \"like\" it",
            "accepting 3 differences",
        ],
    );
    sandbox
        .oracle(&["hunt", "divergence", "--cases", "40"])
        .expect(0, &[]);

    // A new bug in the very frames of an accepted one.
    with_bugs(&sandbox, &format!("{BUGS},acdream-no-cached-velocity"));
    assert_eq!(
        heads(&sandbox.diff(&SCENARIOS, 1)),
        ["CPhysicsObj::UpdateObjectInternal"]
    );

    with_bugs(&sandbox, "holtburger-euler");
    diff(&[]).expect(
        0,
        &[
            "in CTransition::step_up no longer occurs",
            "accepting 1 difference",
        ],
    );
}

/// Blame fits this with a factor on the time, which is right only for the default friction.
#[test]
#[ignore = "slow: three blames without the catalogue"]
fn a_cause_that_no_patch_gives_is_accepted_by_its_function() {
    let sandbox = Sandbox::new();
    let question = [
        "friction-01",
        "friction-02",
        "friction-03",
        "kerb-01",
        "--blind",
    ];
    with_bugs(&sandbox, "holtburger-friction");
    let accept = [
        &["accept", "calc_friction", "--reason", "ice"],
        &question[..],
    ]
    .concat();
    sandbox
        .oracle(&accept)
        .expect(0, &["any other bug in that function"]);
    let result = sandbox.diff(&question, 0);
    assert!(
        result["summary"]["excused"].as_u64() > Some(100),
        "{}",
        result["summary"]
    );

    sandbox.diff(&[&question[..], &["--no-blame"]].concat(), 0);

    let entry = sandbox.read("oracle-accepted.toml");
    let slighter = entry.replace("largest_error = 0.", "largest_error = 0.00");
    sandbox
        .write("oracle-accepted.toml", slighter)
        .diff(&question, 1);
    sandbox.write("oracle-accepted.toml", entry);

    with_bugs(&sandbox, "holtburger-friction,holtburger-no-step-up");
    assert_eq!(heads(&sandbox.diff(&question, 1)), ["CTransition::step_up"]);
    with_bugs(&sandbox, "");
    assert_eq!(sandbox.diff(&question, 0)["accepted"][0]["frames"], 0);
}

#[test]
fn a_bad_entry_is_an_error_with_its_line() {
    let entry = "\n[[accepted]]\nfunction = 'CTransition::step_up'\naddress = '0x0050B610'\n";
    for (rest, place, cause) in [
        ("", ":2: ", "`reason`"),
        ("reason = ' '", ":2: ", "needs a reason"),
        ("why = 'x'", ":5: ", "`why`"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("oracle-accepted.toml", format!("{entry}{rest}"));
        (sandbox.oracle(&["diff", "kerb-01", "--live", "oracle serve"]))
            .expect(2, &[&format!("oracle-accepted.toml{place}"), cause]);
    }
}
