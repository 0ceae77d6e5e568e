//! Lines read many at a time.

use asheron_formats::{Line, Lines};

#[test]
fn batches_hold_the_same_lines() {
    let text = "\u{FEFF}1\r\n\n  \n2\r3\n".repeat(20_000) + "4";
    let lines = || Lines::of_stream(std::io::Cursor::new(text.clone()));
    let numbered = |line: Result<Line, _>| line.map(|it| (it.number, it.text)).unwrap();
    let one_by_one: Vec<_> = lines().map(numbered).collect();
    assert_eq!(one_by_one.len(), 60_001);
    assert!(lines().batches().flatten().map(numbered).eq(one_by_one));
    assert!(lines().batches().count() < 20);
}
