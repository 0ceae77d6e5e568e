//! What can be told about an expression without its types.

use quote::ToTokens;
use syn::{BinOp, Expr, ExprIf, ExprMethodCall, Ident};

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

/// Whether a method is known to only look at its receiver.
pub fn is_a_plain_test(method: &Ident) -> bool {
    let name = method.to_string();
    name.starts_with("is_") || ["contains", "all", "any"].contains(&name.as_str())
}

/// Such as `state.contains(A | B)`, which is an `&&`.
pub fn tests_several_flags(call: &ExprMethodCall) -> bool {
    let is_a_union = |it: &Expr| matches!(it, Expr::Binary(it) if matches!(it.op, BinOp::BitOr(_)));
    call.method == "contains" && call.args.first().is_some_and(is_a_union)
}

/// Whether a chain of `else if` may run no branch, and so has no value.
pub fn lacks_a_last_else(branch: &ExprIf) -> bool {
    match branch.else_branch.as_ref().map(|(_, it)| &**it) {
        Some(Expr::If(next)) => lacks_a_last_else(next),
        other => other.is_none(),
    }
}
