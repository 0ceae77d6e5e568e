//! What blame and explain need to know of a function. `probe::Roles` says what each role means.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Ident, Result, Token};

const NAMES: [&str; 7] = [
    "bookkeeping",
    "edits_lists",
    "contact_test",
    "relay",
    "loading",
    "animation",
    "poses",
];

#[derive(Default)]
pub struct Roles(Vec<Ident>);

impl Roles {
    pub fn add(&mut self, role: Ident) -> Result<()> {
        if !NAMES.iter().any(|name| role == name) {
            let message = format!("unknown flag; the roles are {}", NAMES.join(", "));
            return Err(Error::new(role.span(), message));
        }
        self.0.push(role);
        Ok(())
    }

    pub fn inherit(&mut self, block: &Self) {
        self.0.extend_from_slice(&block.0);
    }
}

/// The roles of a whole `impl` block.
impl Parse for Roles {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut roles = Self::default();
        for role in Punctuated::<Ident, Token![,]>::parse_terminated(input)? {
            roles.add(role)?;
        }
        Ok(roles)
    }
}

impl ToTokens for Roles {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let roles = &self.0;
        tokens
            .extend(quote!(crate::probe::Roles { #(#roles: true,)* ..crate::probe::Roles::NONE }));
    }
}
