use crate::support::*;

#[test]
fn a_log_cut_off_anywhere_keeps_its_whole_ticks() {
    let mut log = Log::of_ticks(&faithful("jump-01"), BUILDS[0]);
    let text = log.text.clone();
    let whole = text[..start_of_tick(&text, 8)].rfind("#end").unwrap() + "#end".len();
    for end in (start_of_tick(&text, 7)..whole)
        .step_by(97)
        .chain([whole - 1, whole])
    {
        log.text = text[..end].to_owned();
        let (recording, scenarios) = log.scenarios();
        assert_eq!(ticks_in(&scenarios), if end < whole { 7 } else { 8 });
        assert!(!recording.ended_cleanly());
    }
}

#[test]
fn no_lost_line_makes_a_tick_diverge() {
    let mut log = Log::of_ticks(&faithful("sphere-06"), BUILDS[0]);
    let text = log.text.clone();
    let (start, end) = (start_of_tick(&text, 20), start_of_tick(&text, 21));
    let tick = &text[start..end];
    assert!(tick.contains("#oracle object"));
    let records = tick.split_inclusive("#end\r\n");
    let pieces = records.chain(tick.split_inclusive('\n').step_by(3));
    for piece in pieces.filter(|piece| piece.contains('#') || piece.starts_with("0a")) {
        log.text = [&text[..start], &tick.replacen(piece, "", 1), &text[end..]].concat();
        let result = log.diff();
        assert!(result["summary"]["exact"].as_u64() > Some(30));
        assert!(
            !piece.contains('#') || result.to_string().contains("dropped"),
            "{piece}"
        );
    }
}
