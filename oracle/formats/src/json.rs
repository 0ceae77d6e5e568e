//! JSON that may hold a BSP tree, which nests deeper than `serde_json` goes by itself.

use serde::de::DeserializeOwned;
use serde_json::{Deserializer, Result};

/// A tree has up to 200 levels. Reading recurses, so this bounds the stack.
pub(crate) const MAX_DEPTH: usize = 256;
pub(crate) const TOO_DEEP: &str = "recursion limit exceeded";

fn is_within_limit(json: &[u8]) -> bool {
    let (mut depth, mut is_quoted, mut bytes) = (0_usize, false, json.iter());
    while let Some(byte) = bytes.next() {
        match (byte, is_quoted) {
            (b'"', _) => is_quoted = !is_quoted,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) if depth == MAX_DEPTH => return false,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    true
}

/// As `serde_json::from_str`, up to 256 levels.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    let parse = |is_deep| {
        let mut input = Deserializer::from_str(text);
        if is_deep {
            input.disable_recursion_limit();
        }
        T::deserialize(&mut input).and_then(|value| input.end().map(|()| value))
    };
    // Few texts are deep, so the others are spared the count.
    parse(false).or_else(|error| {
        match error.to_string().starts_with(TOO_DEEP) && is_within_limit(text.as_bytes()) {
            true => parse(true),
            false => Err(error),
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn the_limit_counts_brackets_outside_strings() {
        let nested = |depth| format!(r#"{}"\"[["{}"#, "[".repeat(depth), "]".repeat(depth));
        assert!(parse_json::<Value>(&nested(MAX_DEPTH)).is_ok());
        assert!(parse_json::<Value>(&nested(MAX_DEPTH + 1)).is_err());
        assert!(parse_json::<Value>(&(nested(200) + "x")).is_err());
    }
}
