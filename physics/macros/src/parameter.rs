//! A function's parameters, as probes and adapters need them.

use crate::options::Options;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{
    FnArg, GenericArgument, Ident, Pat, PathArguments, Result, Signature, Type, parse_quote,
};

/// Retail's global, which is passed on its own or within the scene.
const CLOCK: &str = "Timer::cur_time";

/// The types that are `probe::addition::Written`.
const WRITTEN: [&str; 6] = [
    "Body",
    "CollisionInfo",
    "ObjectInfo",
    "PhysicsObj",
    "SpherePath",
    "Transition",
];

pub struct Parameter {
    pub ident: Ident,
    pub key: String,
    pub options: Options,
    pub ty: Type,
}

/// Lists the parameters, and leaves each in `signature` as a bare name that can be passed on.
pub fn simplify(signature: &mut Signature) -> Result<Vec<Parameter>> {
    let inputs = signature.inputs.iter_mut().enumerate();
    inputs
        .map(|(place, input)| match input {
            FnArg::Receiver(receiver) => {
                if receiver.reference.is_none() {
                    receiver.mutability = None;
                }
                let options = Options::of(&std::mem::take(&mut receiver.attrs))?;
                Ok(Parameter {
                    ident: Ident::new("self", receiver.self_token.span),
                    key: options.key(&format_ident!("this")),
                    options,
                    ty: (*receiver.ty).clone(),
                })
            }
            FnArg::Typed(typed) => {
                let ident = match &*typed.pat {
                    Pat::Ident(name) => name.ident.clone(),
                    _ => format_ident!("argument_{place}"),
                };
                *typed.pat = parse_quote!(#ident);
                let options = Options::of(&std::mem::take(&mut typed.attrs))?;
                let key = match options.key(&ident) {
                    name if name == "cur_time" || name == "scene" => CLOCK.to_owned(),
                    name => name,
                };
                Ok(Parameter {
                    key,
                    ident,
                    options,
                    ty: (*typed.ty).clone(),
                })
            }
        })
        .collect()
}

/// The `T` of an `Option<T>`.
pub fn optional(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return None;
    };
    match arguments.args.first()? {
        GenericArgument::Type(inner) if last.ident == "Option" => Some(inner),
        _ => None,
    }
}

fn is_mutable_reference(ty: &Type) -> bool {
    matches!(ty, Type::Reference(reference) if reference.mutability.is_some())
}

impl Parameter {
    pub fn is_optional_output(&self) -> bool {
        optional(&self.ty).is_some_and(is_mutable_reference)
    }

    /// Whether the function can write to it.
    pub fn is_output(&self) -> bool {
        is_mutable_reference(&self.ty) && self.key != CLOCK || self.is_optional_output()
    }

    /// Whether an added statement can write to it.
    pub fn takes_additions(&self, owner: Option<&Type>) -> bool {
        let Type::Reference(reference) = &self.ty else {
            return false;
        };
        let is = |ty: &Type, name: &str| matches!(ty, Type::Path(it) if it.path.is_ident(name));
        let own = owner.filter(|_| is(&reference.elem, "Self"));
        let ty = own.unwrap_or(&reference.elem);
        reference.mutability.is_some() && WRITTEN.iter().any(|name| is(ty, name))
    }

    /// Its key, and the value in `variable` if probes can read its type.
    pub fn view(&self, variable: &Ident) -> TokenStream {
        let key = &self.key;
        if self.options.skip {
            quote!((#key, None))
        } else if self.options.hex {
            quote!((#key, Some(&__hook::Hex(#variable.clone()))))
        } else {
            quote!((#key, (&__hook::Peek(&#variable)).view()))
        }
    }
}
