//! Derives a function's vector adapter from its signature.

use crate::parameter::{Parameter, optional};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Lifetime, ReturnType, Type, parse_quote};

pub fn derive(
    name: &Ident,
    owner: Option<&Type>,
    parameters: &[Parameter],
    output: &ReturnType,
) -> TokenStream {
    let mut loads = Vec::new();
    let mut arguments = Vec::new();
    let mut outputs = Vec::new();
    for (place, parameter) in parameters.iter().enumerate() {
        let variable = format_ident!("argument_{place}");
        let (mut ty, argument) = storage(&parameter.ty, &variable);
        Detach { owner }.visit_type_mut(&mut ty);
        let key = &parameter.key;
        let value = if parameter.options.skip {
            quote!(Default::default())
        } else if parameter.options.hex {
            quote!(call.argument::<__hook::Hex>(#key)?.0)
        } else {
            quote!(call.argument(#key)?)
        };
        loads.push(quote!(let mut #variable: #ty = #value;));
        arguments.push(argument);
        if parameter.is_output() {
            outputs.push(parameter.view(&variable));
        }
    }
    let scope = owner.map(|owner| {
        let mut ty = owner.clone();
        Detach { owner: None }.visit_type_mut(&mut ty);
        quote!(<#ty>::)
    });
    let result = matches!(output, ReturnType::Type(..))
        .then(|| quote!(call.outputs(&[("return", (&__hook::Peek(&result)).view())]);));
    quote!({
        #[allow(warnings, clippy::all)]
        fn adapter(call: &mut crate::probe::hook::VectorCall) -> crate::probe::hook::Adapted {
            use crate::probe::hook::{self as __hook, specialise::*};
            #(#loads)*
            let result = #scope #name(#(#arguments),*);
            #result
            call.outputs(&[#(#outputs),*]);
            ::core::result::Result::Ok(())
        }
        adapter
    })
}

/// The type of a variable that can own an argument of type `ty`, and how that variable is passed.
fn storage(ty: &Type, variable: &Ident) -> (Type, TokenStream) {
    if let Some(Type::Reference(reference)) = optional(ty) {
        let target = &reference.elem;
        let argument = match reference.mutability {
            Some(_) => quote!(#variable.as_mut()),
            None => quote!(#variable.as_ref()),
        };
        return (parse_quote!(Option<#target>), argument);
    }
    let Type::Reference(reference) = ty else {
        return (ty.clone(), quote!(#variable));
    };
    let owned = match &*reference.elem {
        Type::Slice(slice) => {
            let element = &slice.elem;
            parse_quote!(Vec<#element>)
        }
        other => other.clone(),
    };
    let mutability = reference.mutability;
    (owned, quote!(&#mutability #variable))
}

/// Makes a type usable outside its `impl` block and function.
struct Detach<'a> {
    owner: Option<&'a Type>,
}

impl VisitMut for Detach<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let (Type::Path(path), Some(owner)) = (&*ty, self.owner)
            && path.path.is_ident("Self")
        {
            *ty = owner.clone();
        }
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = parse_quote!('_);
    }
}
