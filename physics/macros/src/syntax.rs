//! What can be told about an expression without its types.

use quote::ToTokens;
use syn::{BinOp, Expr, Ident};

/// Names that never hold a number, and so are not worth a site.
const NOT_NUMBERS: [&str; 12] = [
    "self",
    "scene",
    "path",
    "transition",
    "transit",
    "collisions",
    "pool",
    "cell",
    "cell_array",
    "object",
    "animation",
    "parts",
];

/// Whether it is a variable or part of one, so that naming it twice does nothing twice.
pub fn is_place(expr: &Expr) -> bool {
    match expr {
        Expr::Path(name) => !NOT_NUMBERS.iter().any(|n| name.path.is_ident(n)) && is_inert(expr),
        _ => is_inert(expr),
    }
}

fn is_inert(expr: &Expr) -> bool {
    match expr {
        Expr::Path(name) => name
            .path
            .get_ident()
            .is_some_and(|name| name.to_string().starts_with(char::is_lowercase)),
        Expr::Field(field) => is_inert(&field.base),
        Expr::Index(index) => {
            is_inert(&index.expr)
                && (is_inert(&index.index) || matches!(*index.index, Expr::Lit(_)))
        }
        Expr::Unary(unary) => matches!(unary.op, syn::UnOp::Deref(_)) && is_inert(&unary.expr),
        _ => false,
    }
}

/// Whether it is a method's result, of a type that does not depend on where it goes.
pub fn has_a_known_type(expr: &Expr) -> bool {
    let Expr::MethodCall(call) = expr else {
        return false;
    };
    !["into", "collect", "sum", "take", "iter", "clone"]
        .iter()
        .any(|name| call.method == name)
}

/// Whether a method computes with its receiver, and takes it by value.
pub fn is_product(method: &Ident) -> bool {
    let name = method.to_string();
    ["dot_", "squared_", "cross", "abs", "sqrt"]
        .iter()
        .any(|start| name.starts_with(start))
}

pub fn has_let(expr: &Expr) -> bool {
    match expr {
        Expr::Let(_) => true,
        Expr::Binary(binary) => has_let(&binary.left) || has_let(&binary.right),
        _ => false,
    }
}

pub fn is_comparison(op: BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

pub fn is_update(op: BinOp) -> bool {
    !is_comparison(op) && op.to_token_stream().to_string().ends_with('=')
}

pub fn is_arithmetic_update(op: BinOp) -> bool {
    use BinOp::{AddAssign, DivAssign, MulAssign, SubAssign};
    matches!(
        op,
        AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_)
    )
}
