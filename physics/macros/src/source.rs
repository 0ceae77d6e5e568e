//! The source text and line of a piece of syntax.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::ToTokens;

const LONGEST_TEXT: usize = 160;

pub fn line(span: Span) -> u32 {
    span.unwrap().line() as u32
}

/// The text as it was written, on one line. Stable Rust gives only each token's own place.
pub fn text(syntax: &dyn ToTokens) -> String {
    let mut writer = Writer::default();
    writer.stream(syntax.to_token_stream());
    match writer.text.char_indices().nth(LONGEST_TEXT) {
        Some((cut, _)) => format!("{}…", &writer.text[..cut]),
        None => writer.text,
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    end: Option<(usize, usize)>,
}

impl Writer {
    fn stream(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = token else {
                self.word(&token.to_string(), token.span());
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::None => ("", ""),
            };
            self.word(open, group.span_open());
            self.stream(group.stream());
            self.word(close, group.span_close());
        }
    }

    fn word(&mut self, word: &str, span: Span) {
        let span = span.unwrap();
        let start = (span.line(), span.column());
        let joins = matches!(word, "." | ")") || self.text.ends_with('(');
        if self.end.is_some_and(|end| end < start) && !joins {
            self.text.push(' ');
        }
        self.text.push_str(word);
        self.end = Some((span.end().line(), span.end().column()));
    }
}
