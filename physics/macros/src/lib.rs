//! The annotation that ties a function of `asheron-physics` to the retail client.
#![allow(dead_code)]

mod annotation;

use annotation::Annotation;
use proc_macro::TokenStream;
use quote::quote;
use syn::{FnArg, ItemFn, parse_macro_input};

/// Gives a function its retail name and addresses.
#[proc_macro_attribute]
pub fn retail(arguments: TokenStream, item: TokenStream) -> TokenStream {
    if arguments.is_empty() {
        return item;
    }
    let annotation = parse_macro_input!(arguments as Annotation);
    let mut function = parse_macro_input!(item as ItemFn);
    function.attrs.extend(annotation.docs());
    for input in &mut function.sig.inputs {
        let attrs = match input {
            FnArg::Receiver(receiver) => &mut receiver.attrs,
            FnArg::Typed(typed) => &mut typed.attrs,
        };
        attrs.retain(|attr| !attr.path().is_ident("field"));
    }
    quote!(#function).into()
}

/// Lists a retail function that has no Rust body.
#[proc_macro]
pub fn retail_omitted(arguments: TokenStream) -> TokenStream {
    let _ = parse_macro_input!(arguments as Annotation);
    TokenStream::new()
}

/// Lets probes read and set a value.
#[proc_macro_derive(Fields, attributes(field))]
pub fn fields(_: TokenStream) -> TokenStream {
    TokenStream::new()
}
