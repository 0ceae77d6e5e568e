//! The annotation that ties a function of `asheron-physics` to the retail client.
//!
//! What these macros emit names items of that crate, so they are of no use elsewhere.

mod adapter;
mod annotation;
mod fields;
mod fuel;
mod function;
mod hooks;
mod options;
mod parameter;
mod registry;
mod roles;
mod sites;
mod source;
mod syntax;

use annotation::Annotation;
use proc_macro::TokenStream;
use quote::quote;
use roles::Roles;
use syn::{DeriveInput, Error, ImplItem, Item, ItemFn, ItemImpl, parse_macro_input};

/// Without it no twin is even generated, which saves a plain build the time.
const PROBE: bool = cfg!(feature = "probe");

/// Gives a function its retail name and addresses: `#[retail(Class::name, 0x2013, 0x2015)]`.
///
/// The name may be a string, and the second address may be left out. Flags may follow:
///
/// | Flag | Meaning |
/// |---|---|
/// | `lost_comparison` | The listing lost one of its comparisons |
/// | `vectors` | Derive a vector adapter from the signature |
/// | `no_return` | A trace records its return as null |
/// | `bookkeeping`, `edits_lists`, `contact_test`, `relay`, `loading`, `animation`, `poses` | Its `probe::Roles` |
///
/// `#[retail(within = 0x2013)]` marks a helper that holds part of that function's body.
/// An `impl` block that holds annotated methods takes `#[retail]`, bare or with roles for them all.
#[proc_macro_attribute]
pub fn retail(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = match parse_macro_input!(item as Item) {
        Item::Impl(block) => expand_impl(block, &parse_macro_input!(arguments as Roles)),
        Item::Fn(function) => {
            let annotation = parse_macro_input!(arguments as Annotation);
            function::expand(&annotation, function, None)
                .map(|function::Expansion { functions, beside }| quote!(#functions #beside))
        }
        other => Err(Error::new_spanned(
            other,
            "expected a function or an `impl` block",
        )),
    };
    expanded.unwrap_or_else(Error::into_compile_error).into()
}

fn expand_impl(mut block: ItemImpl, roles: &Roles) -> syn::Result<proc_macro2::TokenStream> {
    let mut beside = proc_macro2::TokenStream::new();
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        let mut attrs = method.attrs.iter();
        let Some(at) = attrs.position(|attr| attr.path().is_ident("retail")) else {
            continue;
        };
        let mut annotation: Annotation = method.attrs.remove(at).parse_args()?;
        annotation.roles.inherit(roles);
        let method = ItemFn {
            attrs: method.attrs.clone(),
            vis: method.vis.clone(),
            sig: method.sig.clone(),
            block: Box::new(method.block.clone()),
        };
        let expansion = function::expand(&annotation, method, Some(&block.self_ty))?;
        *item = ImplItem::Verbatim(expansion.functions);
        beside.extend(expansion.beside);
    }
    Ok(quote!(#block #beside))
}

/// Tries a function of `shortcuts` on the same arguments first, where shortcuts are on.
///
/// With `#[shortcut(f)]`, `f` gives `Some` of the result if it has done all of the body's work.
/// `#[shortcut(mostly = f)]` is the same, and keeps the body out of line so that `f` can be inlined.
/// With `#[shortcut(upkeep = f)]`, `f` only keeps up what other shortcuts rely on.
/// Like the two attributes below, it goes after `#[retail]` and adds no site.
#[proc_macro_attribute]
pub fn shortcut(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let shortcut = parse_macro_input!(arguments as hooks::Shortcut);
    hooks::shortcut(&shortcut, parse_macro_input!(item as ItemFn))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

/// Marks the test of an obstacle that the oracle can withhold, which then gives `OK` at once.
///
/// The method takes `scene` and `transition`. Unless it returns early, a touch is noted.
#[proc_macro_attribute]
pub fn skip_body_if_withheld(_: TokenStream, item: TokenStream) -> TokenStream {
    hooks::skip_if_withheld(parse_macro_input!(item as ItemFn))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

/// Like [`macro@skip_body_if_withheld`], but probes see no call for what is withheld.
#[proc_macro_attribute]
pub fn skip_call_if_withheld(arguments: TokenStream, item: TokenStream) -> TokenStream {
    skip_body_if_withheld(arguments, item)
}

/// Lists a retail function that has no Rust body:
/// `retail_omitted!(Class::name, 0x2013, 0x2015, "why, and what stands for it")`.
#[proc_macro]
pub fn retail_omitted(arguments: TokenStream) -> TokenStream {
    let annotation = parse_macro_input!(arguments as Annotation);
    if annotation.reason.is_none() {
        return quote!(compile_error!("say why it is omitted");).into();
    }
    if !PROBE {
        return TokenStream::new();
    }
    registry::omitted(&annotation).into()
}

/// Lets probes read a value as JSON and set it from JSON, under retail's field names.
///
/// | `#[field(..)]` | On | Meaning |
/// |---|---|---|
/// | `"name"` | field, parameter | Retail's name for it |
/// | `hex` | field, parameter | A `u32` that is written in hex |
/// | `skip` | field, parameter | Probes do not see it |
/// | `flatten` | field | Its fields are written as this struct's |
/// | `array` | struct | Written as a list of its fields |
/// | `read_only` | struct | It can be read, but not set |
/// | `irregular` | struct | Its impl of `Irregular` amends the derived fields |
/// | `names` | enum | Written as the variant's name in upper case, not as its number |
///
/// A struct of one unnamed field is written as that field.
#[proc_macro_derive(Fields, attributes(field))]
pub fn fields(item: TokenStream) -> TokenStream {
    if !PROBE {
        return TokenStream::new();
    }
    fields::derive(&parse_macro_input!(item as DeriveInput))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}
