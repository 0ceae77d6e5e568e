//! What stands between the brackets of `#[retail(..)]` and `retail_omitted!(..)`.

use crate::roles::Roles;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, LitInt, LitStr, Path, Result, Token, parse_quote};

mod keyword {
    syn::custom_keyword!(within);
}

#[derive(Default)]
pub struct Annotation {
    pub name: String,
    pub address: u32,
    pub address_2015: Option<u32>,
    pub lost_comparison: bool,
    pub vectors: bool,
    pub no_return: bool,
    pub roles: Roles,
    pub reason: Option<String>,
    /// Marks a helper that holds part of the function at `address`.
    pub is_part: bool,
}

impl Parse for Annotation {
    fn parse(input: ParseStream) -> Result<Self> {
        if input.peek(keyword::within) {
            input.parse::<keyword::within>()?;
            input.parse::<Token![=]>()?;
            return Ok(Self {
                address: input.parse::<LitInt>()?.base10_parse()?,
                is_part: true,
                ..Self::default()
            });
        }
        let name = parse_name(input)?;
        input.parse::<Token![,]>()?;
        let mut annotation = Self {
            name,
            address: input.parse::<LitInt>()?.base10_parse()?,
            ..Self::default()
        };
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if input.peek(LitInt) {
                annotation.address_2015 = Some(input.parse::<LitInt>()?.base10_parse()?);
            } else if input.peek(LitStr) {
                annotation.reason = Some(input.parse::<LitStr>()?.value());
            } else if !input.is_empty() {
                annotation.set_flag(input.parse()?)?;
            }
        }
        Ok(annotation)
    }
}

fn parse_name(input: ParseStream) -> Result<String> {
    if input.peek(LitStr) {
        return Ok(input.parse::<LitStr>()?.value());
    }
    let path = Path::parse_mod_style(input)?;
    let segments: Vec<_> = path.segments.iter().map(|s| s.ident.to_string()).collect();
    Ok(segments.join("::"))
}

impl Annotation {
    fn set_flag(&mut self, flag: Ident) -> Result<()> {
        match flag.to_string().as_str() {
            "lost_comparison" => self.lost_comparison = true,
            "vectors" => self.vectors = true,
            "no_return" => self.no_return = true,
            _ => self.roles.add(flag)?,
        }
        Ok(())
    }

    /// The closing paragraph of the function's documentation.
    pub fn docs(&self) -> [Attribute; 2] {
        let mut line = format!(
            " Retail: `{}`, at `0x{:08X}` in client 11.4186",
            self.name, self.address
        );
        if let Some(address) = self.address_2015 {
            line += &format!(" and `0x{address:08X}` in 11.6096");
        }
        line.push('.');
        [parse_quote!(#[doc = ""]), parse_quote!(#[doc = #line])]
    }
}
