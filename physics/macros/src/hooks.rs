//! Code that is not retail's, which attributes add around a body so that it stays out of sight.

use crate::{PROBE, parameter};
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Ident, ItemFn, Result, Stmt, Token};

mod keyword {
    syn::custom_keyword!(mostly);
    syn::custom_keyword!(upkeep);
}

/// Whether a hook goes with the body, and so runs after a probe has seen the call.
pub fn is_of_body(attr: &Attribute) -> bool {
    attr.path().is_ident("shortcut") || attr.path().is_ident("skip_body_if_withheld")
}

/// Whether a hook runs before a probe sees the call.
pub fn is_of_call(attr: &Attribute) -> bool {
    attr.path().is_ident("skip_call_if_withheld")
}

pub struct Shortcut {
    function: Ident,
    is_upkeep: bool,
    is_mostly_taken: bool,
}

impl Parse for Shortcut {
    fn parse(input: ParseStream) -> Result<Self> {
        let is_upkeep = input.parse::<Option<keyword::upkeep>>()?.is_some();
        let is_mostly_taken = input.parse::<Option<keyword::mostly>>()?.is_some();
        if is_upkeep || is_mostly_taken {
            input.parse::<Token![=]>()?;
        }
        let function = input.parse()?;
        Ok(Self {
            function,
            is_upkeep,
            is_mostly_taken,
        })
    }
}

pub fn shortcut(shortcut: &Shortcut, function: ItemFn) -> Result<TokenStream> {
    let parameters = parameter::simplify(&mut function.sig.clone())?;
    let lent = parameters.iter().filter(|it| it.is_optional_output());
    let lent = lent.map(|parameter| &parameter.ident);
    let arguments = parameters.iter().map(|parameter| {
        let reborrow = parameter
            .is_optional_output()
            .then(|| quote!(.as_deref_mut()));
        let ident = &parameter.ident;
        quote!(#ident #reborrow)
    });
    let name = &shortcut.function;
    let call = quote!(crate::shortcuts::#name(#(#arguments),*));
    let attempt = if shortcut.is_upkeep {
        quote!(#call;)
    } else {
        quote!(if let Some(__result) = #call { return __result; })
    };
    let ItemFn {
        attrs,
        vis,
        sig,
        block,
    } = &function;
    let (statements, output) = (&block.stmts, &sig.output);
    let body = if shortcut.is_mostly_taken && !PROBE {
        quote!(crate::shortcuts::out_of_line(move || #output #block))
    } else {
        quote!(#(#statements)*)
    };
    Ok(quote! {
        #(#attrs)* #vis #sig {
            #(let mut #lent = #lent;)*
            if crate::shortcuts::are_on() { #attempt }
            #body
        }
    })
}

pub fn skip_if_withheld(function: ItemFn) -> Result<TokenStream> {
    let ItemFn {
        attrs,
        vis,
        sig,
        block,
    } = &function;
    let Some((Stmt::Expr(result, None), statements)) = block.stmts.split_last() else {
        return Err(Error::new_spanned(sig, "the body must end in its result"));
    };
    Ok(quote! {
        #(#attrs)* #vis #sig {
            #[cfg(feature = "quirks")]
            if scene.withheld.has(self.piece()) {
                return crate::transition::TransitionState::Ok;
            }
            #(#statements)*
            let __result = #result;
            #[cfg(feature = "quirks")]
            scene.withheld.note_test(self.piece(), __result, transition);
            __result
        }
    })
}
