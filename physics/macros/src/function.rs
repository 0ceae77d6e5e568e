//! Expands one annotated function.
//!
//! Under `probe` it becomes four: the plain body; the twin, whose sites call hooks; the probed
//! call, which reports to the probe and runs one of those two; and a dispatcher with its name.

use crate::annotation::Annotation;
use crate::parameter::{self, Parameter};
use crate::{PROBE, adapter, fuel, hooks, options, registry, sites};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{FnArg, Ident, ItemFn, Result, ReturnType, Signature, Type, Visibility};

pub struct Expansion {
    /// What takes the function's place.
    pub functions: TokenStream,
    /// Items that cannot stand in an `impl` block.
    pub beside: TokenStream,
}

pub fn expand(
    annotation: &Annotation,
    mut function: ItemFn,
    owner: Option<&Type>,
) -> Result<Expansion> {
    let mut signature = function.sig.clone();
    let parameters = parameter::simplify(&mut signature)?;
    let summary = registry::summary(&function.attrs);
    strip_field_options(&mut function.sig);
    if !annotation.is_part {
        function.attrs.extend(annotation.docs());
    }
    if !PROBE {
        return Ok(Expansion {
            functions: function.into_token_stream(),
            beside: TokenStream::new(),
        });
    }

    let name = &function.sig.ident;
    let probed = Probed {
        annotation,
        original: &function,
        signature,
        parameters: &parameters,
        written: (parameters.iter().filter(|it| it.takes_additions(owner)))
            .map(|it| &it.ident)
            .collect(),
        scope: owner.map(|_| quote!(Self::)),
        body: format_ident!("__BODY_{:08X}_{name}", annotation.address),
    };
    let (twin, sites) = probed.twin();
    let (dispatcher, plain, call) = (probed.dispatcher(), probed.plain(), probed.call());
    let adapter = annotation
        .vectors
        .then(|| adapter::derive(name, owner, &parameters, &function.sig.output));
    let entry = registry::Entry {
        annotation,
        summary,
        name,
        adapter,
    };
    Ok(Expansion {
        // A crate that builds `asheron-physics` twice, with and without probes, shares one macro.
        functions: quote! {
            #[cfg(not(feature = "probe"))] #function
            #[cfg(feature = "probe")] #dispatcher
            #[cfg(feature = "probe")] #plain
            #[cfg(feature = "probe")] #twin
            #[cfg(feature = "probe")] #call
        },
        beside: entry.with_body(&probed.body, &sites, !probed.written.is_empty()),
    })
}

fn strip_field_options(signature: &mut Signature) {
    for input in &mut signature.inputs {
        let attrs = match input {
            FnArg::Receiver(receiver) => &mut receiver.attrs,
            FnArg::Typed(typed) => &mut typed.attrs,
        };
        attrs.retain(|attr| !options::is_field(attr));
    }
}

struct Probed<'a> {
    annotation: &'a Annotation,
    original: &'a ItemFn,
    /// The original's, with bare names for patterns.
    signature: Signature,
    parameters: &'a [Parameter],
    /// Those that an added statement can write to.
    written: Vec<&'a Ident>,
    scope: Option<TokenStream>,
    /// The static that describes it.
    body: Ident,
}

impl Probed<'_> {
    fn name(&self, role: &str) -> Ident {
        format_ident!("{}__{role}", self.signature.ident)
    }

    fn invoke(&self, role: &str) -> TokenStream {
        let (scope, name) = (&self.scope, self.name(role));
        let arguments = self.parameters.iter().map(|parameter| &parameter.ident);
        quote!(#scope #name(#(#arguments),*))
    }

    fn result_type(&self) -> TokenStream {
        match &self.signature.output {
            ReturnType::Default => quote!(()),
            ReturnType::Type(_, ty) => ty.to_token_stream(),
        }
    }

    fn dispatcher(&self) -> TokenStream {
        let attrs = self.original.attrs.iter().filter(|a| !hooks::is_of_body(a));
        let attrs = attrs.filter(|a| !a.path().is_ident("inline") && !a.path().is_ident("expect"));
        let (visibility, signature, body) = (&self.original.vis, &self.signature, &self.body);
        let (probed, plain) = (self.invoke("probed"), self.invoke("plain"));
        quote! {
            #(#attrs)*
            #[inline]
            #[allow(clippy::all)]
            #visibility #signature {
                if crate::probe::hook::may_be_watched(&#body) { #probed } else { #plain }
            }
        }
    }

    fn plain(&self) -> TokenStream {
        let mut plain = self.original.clone();
        plain
            .attrs
            .retain(|attr| !attr.path().is_ident("doc") && !hooks::is_of_call(attr));
        plain.vis = Visibility::Inherited;
        plain.sig.ident = self.name("plain");
        fuel::meter(&mut plain.block);
        quote!(#[allow(non_snake_case)] #plain)
    }

    fn twin(&self) -> (TokenStream, Vec<sites::Site>) {
        let mut signature = self.original.sig.clone();
        signature.ident = self.name("twin");
        let mut block = (*self.original.block).clone();
        fuel::meter(&mut block);
        let sites = sites::instrument(&self.original.sig, &mut block);
        let (body, statements, result_type) = (&self.body, block.stmts, self.result_type());
        let hooks = self.original.attrs.iter().filter(|a| hooks::is_of_body(a));
        let twin = quote! {
            #(#hooks)*
            #[allow(warnings, clippy::all)]
            #signature {
                use crate::probe::hook::{self as __hook, specialise::*};
                let __sites = __hook::Sites::of(&#body);
                let __returns = (&&&__hook::Of::<#result_type>::new()).kind();
                #(#statements)*
            }
        };
        (twin, sites)
    }

    fn call(&self) -> TokenStream {
        let mut signature = self.signature.clone();
        signature.ident = self.name("probed");
        let result_type = self.result_type();
        // A result that borrows may keep the arguments out of reach.
        let borrows = result_type.to_string().contains(['&', '\'']);
        let readable_after = |parameter: &&Parameter| parameter.is_output() && !borrows;
        let view = |parameter: &Parameter| parameter.view(&parameter.ident);
        let before = self.parameters.iter().map(view);
        let after = self.parameters.iter().filter(readable_after).map(view);
        let lent = self.parameters.iter().filter(readable_after);
        let lent = lent.filter(|p| p.is_optional_output()).map(|p| &p.ident);
        let lent: Vec<_> = lent.collect();
        let (body, twin, plain) = (&self.body, self.invoke("twin"), self.invoke("plain"));
        let written = &self.written;
        let add = |ending: TokenStream| quote!(if __call.may_add() { __call.add(&mut [#(&mut *#written),*], #ending); });
        let add_first = (!written.is_empty()).then(|| add(quote!(None)));
        let add_last = (!written.is_empty() && !borrows).then(|| add(quote!(Some(&#body))));
        let returned = if self.annotation.no_return {
            quote!(crate::probe::Return::Nothing)
        } else {
            quote!(__kind.returned(&__result))
        };
        quote! {
            #[cold]
            #[inline(never)]
            #[allow(warnings, clippy::all)]
            #signature {
                use crate::probe::hook::{self as __hook, specialise::*};
                #(let mut #lent = #lent;)*
                let __kind = (&&&__hook::Of::<#result_type>::new()).kind();
                let __call = __hook::enter(&#body);
                if __call.is_inspected() {
                    __call.before(&[#(#before),*]);
                }
                #add_first
                let __result = {
                    #(let #lent = #lent.as_deref_mut();)*
                    if __call.has_sites() {
                        let __sites = __hook::Sites::of(&#body);
                        match __sites.body(&__kind) {
                            Some(__answer) => __answer,
                            None => __sites.result(&__kind, #twin),
                        }
                    } else {
                        #plain
                    }
                };
                #add_last
                if __call.is_inspected() {
                    __call.after(&[#(#after),*], (&__hook::Peek(&__result)).view());
                }
                __call.leave(#returned);
                __result
            }
        }
    }
}
