//! What stands between the brackets of `#[field(..)]`.

use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Error, Ident, LitStr, Result, Token};

#[derive(Default)]
pub struct Options {
    rename: Option<String>,
    pub hex: bool,
    pub skip: bool,
    pub flatten: bool,
    pub array: bool,
    pub read_only: bool,
    pub names: bool,
    pub irregular: bool,
}

pub fn is_field(attr: &Attribute) -> bool {
    attr.path().is_ident("field")
}

impl Options {
    pub fn of(attrs: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attr in attrs.iter().filter(|attr| is_field(attr)) {
            attr.parse_args_with(|input: ParseStream| options.read(input))?;
        }
        Ok(options)
    }

    /// Retail's name for the field or parameter that Rust calls `ident`.
    pub fn key(&self, ident: &Ident) -> String {
        let own_name = || ident.unraw().to_string();
        self.rename.clone().unwrap_or_else(own_name)
    }

    fn read(&mut self, input: ParseStream) -> Result<()> {
        while !input.is_empty() {
            if input.peek(LitStr) {
                self.rename = Some(input.parse::<LitStr>()?.value());
            } else {
                let word: Ident = input.parse()?;
                match word.to_string().as_str() {
                    "hex" => self.hex = true,
                    "skip" => self.skip = true,
                    "flatten" => self.flatten = true,
                    "array" => self.array = true,
                    "read_only" => self.read_only = true,
                    "irregular" => self.irregular = true,
                    "names" => self.names = true,
                    _ => return Err(Error::new(word.span(), "unknown field option")),
                }
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(())
    }
}
