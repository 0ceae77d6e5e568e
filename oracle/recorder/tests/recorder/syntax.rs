//! The stand-in debugger is strict, or a script that runs in it would show little.

use asheron_testkit::cdb::{MAX_LINE, parse_line};

#[test]
fn what_cdb_would_refuse_or_misread_is_refused() {
    let long = format!("* {}", "x".repeat(MAX_LINE));
    let lines = [
        "",
        "q",
        "r $t20 = 0x1",
        "r $t0 = 10",
        "r $t0 = $t1",
        ".if (@$t0 && @$t1) { gc }",
        ".if (@$t0) gc",
        "gc; r $t0 = 0x1",
        "bp 0 0x400000 \"gc\"",
        "bp0 0x400000 \".printf \"a\"; gc\"",
        ".printf \"%08x %08x\", @eax",
        ".printf \"%f\", @eax",
        &long,
    ];
    for line in lines {
        assert!(parse_line(line).is_err(), "{line}");
    }
}
