//! `#[derive(Fields)]`.

use crate::options::Options;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DataEnum, DeriveInput, Error, Member, Result};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let options = Options::of(&input.attrs)?;
    let methods = match &input.data {
        Data::Struct(data) => structure(&visible_fields(&data.fields)?, &options),
        Data::Enum(data) => enumeration(data, &options),
        Data::Union(_) => return Err(Error::new_spanned(input, "a union has no fields")),
    };
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let implement = |of: TokenStream, methods: TokenStream| quote!(impl #generics __hook::#of for #name #arguments #bounds { #methods });
    let read = implement(quote!(ToValue), methods.read);
    let write = (!options.read_only).then(|| implement(quote!(Fields), methods.write));
    let number = methods.number.map(|body| implement(quote!(Number), body));
    Ok(quote! {
        #[cfg(feature = "probe")]
        #[allow(warnings, clippy::all)]
        const _: () = {
            use crate::probe::hook::{self as __hook, FieldError, Value};
            #read #write #number
        };
    })
}

/// The methods of `ToValue`, `Fields` and `Number`.
struct Methods {
    read: TokenStream,
    write: TokenStream,
    number: Option<TokenStream>,
}

struct Field {
    member: Member,
    key: Option<String>,
    options: Options,
}

impl Field {
    fn read(&self) -> TokenStream {
        let member = &self.member;
        if self.options.hex {
            quote!(__hook::ToValue::to_value(&__hook::Hex(self.#member)))
        } else {
            quote!(__hook::ToValue::to_value(&self.#member))
        }
    }

    fn write(&self) -> TokenStream {
        let member = &self.member;
        if self.options.hex {
            quote!(__hook::Hex::assign_to(&mut self.#member, value))
        } else {
            quote!(__hook::Fields::assign(&mut self.#member, value))
        }
    }
}

fn visible_fields(fields: &syn::Fields) -> Result<Vec<Field>> {
    let mut visible = Vec::new();
    for (field, member) in fields.iter().zip(fields.members()) {
        let options = Options::of(&field.attrs)?;
        if !options.skip {
            visible.push(Field {
                member,
                key: field.ident.as_ref().map(|ident| options.key(ident)),
                options,
            });
        }
    }
    Ok(visible)
}

fn structure(fields: &[Field], options: &Options) -> Methods {
    let mut by_key = None;
    let (read, write) = match fields {
        [only] if only.key.is_none() => (only.read(), only.write()),
        _ if options.array || fields.iter().any(|field| field.key.is_none()) => list(fields),
        _ => {
            by_key = Some(assign_field(fields, options));
            (
                object(fields, options),
                quote!(__hook::assign_object(self, value)),
            )
        }
    };
    Methods {
        read: quote!(fn to_value(&self) -> Value { #read }),
        write: quote! {
            fn assign(&mut self, value: &Value) -> Result<(), FieldError> { #write }
            #by_key
        },
        number: None,
    }
}

fn list(fields: &[Field]) -> (TokenStream, TokenStream) {
    let reads = fields.iter().map(Field::read);
    let members = fields.iter().map(|field| &field.member);
    (
        quote!(Value::Array(vec![#(#reads),*])),
        quote!(__hook::assign_list(&mut [#(&mut self.#members),*], value)),
    )
}

fn object(fields: &[Field], options: &Options) -> TokenStream {
    let entries = fields.iter().map(|field| {
        let (key, read) = (&field.key, field.read());
        if field.options.flatten {
            quote!((None, #read))
        } else {
            quote!((Some(#key), #read))
        }
    });
    let amend = options
        .irregular
        .then(|| quote!(__hook::Irregular::amend(self, &mut object);));
    quote! {
        let mut object = __hook::object(vec![#(#entries),*]);
        #amend
        object
    }
}

fn assign_field(fields: &[Field], options: &Options) -> TokenStream {
    let (flattened, own): (Vec<_>, Vec<_>) = fields.iter().partition(|f| f.options.flatten);
    let keys = own.iter().map(|field| &field.key);
    let writes = own.iter().map(|field| field.write());
    let flattened = flattened.iter().map(|field| &field.member);
    let extra = options
        .irregular
        .then(|| quote!(.or_else(|| __hook::Irregular::assign_extra(self, key, value))));
    quote! {
        fn assign_field(&mut self, key: &str, value: &Value) -> Option<Result<(), FieldError>> {
            match key {
                #(#keys => Some(#writes),)*
                _ => None #extra #(.or_else(|| __hook::Fields::assign_field(&mut self.#flattened, key, value)))*
            }
        }
    }
}

fn enumeration(data: &DataEnum, options: &Options) -> Methods {
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let written = variants.iter().map(|variant| {
        if options.names {
            let name = variant.to_string().to_uppercase();
            quote!(__hook::Return::Name(#name))
        } else {
            quote!(__hook::Return::Integer(Self::#variant as i64))
        }
    });
    Methods {
        read: quote! {
            fn to_value(&self) -> Value { __hook::Number::returned(self).into() }
        },
        write: quote! {
            fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
                *self = __hook::choose([#(Self::#variants),*], value)?;
                ::core::result::Result::Ok(())
            }
        },
        number: Some(quote! {
            fn lanes(&self) -> [f64; 3] {
                [match self { #(Self::#variants => Self::#variants as i64 as f64),* }; 3]
            }
            fn from_lanes(lanes: [f64; 3]) -> Option<Self> {
                [#(Self::#variants),*].into_iter().find(|v| __hook::Number::lanes(v) == lanes)
            }
            fn returned(&self) -> __hook::Return {
                match self { #(Self::#variants => #written),* }
            }
        }),
    }
}
