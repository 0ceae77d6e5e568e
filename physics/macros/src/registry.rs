//! Emits the statics that the registry collects.

use crate::annotation::Annotation;
use crate::sites::Site;
use crate::source;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, ExprLit, Ident, Lit};

pub struct Entry<'a> {
    pub annotation: &'a Annotation,
    pub summary: String,
    pub name: &'a Ident,
    pub adapter: Option<TokenStream>,
}

impl Entry<'_> {
    pub fn with_body(self, body: &Ident, sites: &[Site], writes_state: bool) -> TokenStream {
        let (address, is_part) = (self.annotation.address, self.annotation.is_part);
        let declaration = (!is_part).then(|| {
            let line = source::line(self.name.span());
            declare(self.annotation, &self.summary, line, self.adapter)
        });
        quote! {
            #[cfg(feature = "probe")]
            #[allow(non_upper_case_globals)]
            static #body: crate::probe::hook::Body = {
                use crate::probe::{Domain::*, SiteKind::*};
                crate::probe::hook::Body::new(#address, #is_part, #writes_state, file!(), &[#(#sites),*])
            };
            #[cfg(feature = "probe")]
            inventory::submit!(crate::probe::hook::BodyEntry(&#body));
            #declaration
        }
    }
}

pub fn omitted(annotation: &Annotation) -> TokenStream {
    let reason = annotation.reason.as_deref().unwrap_or_default();
    declare(annotation, reason, source::line(Span::call_site()), None)
}

fn declare(
    annotation: &Annotation,
    summary: &str,
    line: u32,
    adapter: Option<TokenStream>,
) -> TokenStream {
    let (name, address) = (&annotation.name, annotation.address);
    let address_2015 = option(annotation.address_2015);
    let omitted = option(annotation.reason.as_ref());
    let (lost_comparison, roles) = (annotation.lost_comparison, &annotation.roles);
    let adapter = option(adapter);
    quote! {
        #[cfg(feature = "probe")]
        inventory::submit!(crate::probe::hook::Declaration {
            name: #name,
            address: #address,
            address_2015: #address_2015,
            summary: #summary,
            file: file!(),
            line: #line,
            lost_comparison: #lost_comparison,
            roles: #roles,
            omitted: #omitted,
            adapter: #adapter,
        });
    }
}

fn option(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

/// The first sentence of the documentation.
pub fn summary(attrs: &[Attribute]) -> String {
    let lines = attrs.iter().filter_map(doc_line);
    let paragraph: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let paragraph = paragraph.join(" ");
    match paragraph.split_once(". ") {
        Some((sentence, _)) => format!("{sentence}."),
        None => paragraph,
    }
}

fn doc_line(attr: &Attribute) -> Option<String> {
    let pair = attr.meta.require_name_value().ok()?;
    match &pair.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) if pair.path.is_ident("doc") => Some(text.value().trim().to_owned()),
        _ => None,
    }
}
