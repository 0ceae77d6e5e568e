//! Rewrites a body so that each decision, operator, statement and constant calls a numbered hook.
//!
//! A macro sees no types, so each rewrite has to compile whatever the types are.

use crate::parameter::optional;
use crate::source;
use crate::syntax::{
    has_a_known_type, has_let, is_a_plain_test, is_arithmetic_update, is_comparison, is_place,
    is_product, is_update, lacks_a_last_else, tests_several_flags,
};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    BinOp, Block, Expr, ExprBinary, ExprForLoop, ExprIf, Ident, Lit, Pat, Path, ReturnType,
    Signature, Stmt, UnOp, parse_quote, spanned::Spanned,
};

const STATES: [&str; 5] = ["INVALID", "OK", "COLLIDED", "ADJUSTED", "SLID"];

const BIT_SETS: [&str; 4] = ["State", "Transient", "ObjectState", "PlaceFlags"];

pub struct Site {
    kind: TokenStream,
    line: u32,
    text: String,
}

impl Site {
    fn new(kind: TokenStream, syntax: &dyn ToTokens) -> Self {
        let first = syntax.to_token_stream().into_iter().next();
        Self {
            kind,
            line: source::line(first.span()),
            text: source::text(syntax),
        }
    }
}

impl ToTokens for Site {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { kind, line, text } = self;
        tokens.extend(quote!((#kind, #line, #text)));
    }
}

/// Returns the sites by number. The first two are the whole body and its result.
pub fn instrument(signature: &Signature, block: &mut Block) -> Vec<Site> {
    let domain = domain(&signature.output);
    let mut rewriter = Rewriter::default();
    rewriter.site(quote!(Body(#domain)), &signature.ident);
    rewriter.site(quote!(Result(#domain)), &signature.ident);
    rewriter.visit_block_mut(block);
    rewriter.sites
}

fn domain(output: &ReturnType) -> TokenStream {
    let ReturnType::Type(_, ty) = output else {
        return quote!(Unit);
    };
    match ty.to_token_stream().to_string().as_str() {
        "bool" => quote!(Flag),
        "TransitionState" => quote!(State),
        "i32" | "u32" | "usize" => quote!(Integer),
        name if name.starts_with("Result") => quote!(Outcome),
        _ if optional(ty).is_some() => quote!(Optional),
        _ => quote!(Real),
    }
}

#[derive(Default)]
struct Rewriter {
    sites: Vec<Site>,
    /// Variables declared without a value: their assignments cannot be skipped.
    deferred: Vec<Ident>,
    /// In a closure, a `return` would not be the function's.
    closures: usize,
    /// The site of two nested loops as one, on the way from the outer to the inner.
    nest: Option<u32>,
}

impl Rewriter {
    fn site(&mut self, kind: TokenStream, syntax: &dyn ToTokens) -> u32 {
        self.sites.push(Site::new(kind, syntax));
        self.sites.len() as u32 - 1
    }

    /// An expression that is known to be a `bool`, or a chain with `let` in it.
    fn condition(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Paren(inner) => self.condition(&mut inner.expr),
            Expr::Binary(chain) if has_let(&chain.left) || has_let(&chain.right) => {
                self.condition(&mut chain.left);
                self.condition(&mut chain.right);
            }
            Expr::Binary(binary) if is_comparison(binary.op) => self.visit_expr_mut(expr),
            Expr::Let(binding) => {
                let site = self.site(quote!(Pattern), binding);
                self.visit_expr_mut(&mut binding.expr);
                *expr = Expr::Verbatim(quote!(#binding && __sites.condition(#site, true)));
            }
            _ => {
                let site = self.site(quote!(Condition), expr);
                let may_have_effects = match expr {
                    Expr::MethodCall(call) => !is_a_plain_test(&call.method),
                    _ => matches!(expr, Expr::Call(_)),
                };
                self.visit_expr_mut(expr);
                *expr = Expr::Verbatim(match may_have_effects {
                    true => quote! {
                        __sites.condition(#site, !__sites.drops(#site) && (#expr || __sites.repeats(#site) && #expr))
                    },
                    false => quote!(__sites.condition(#site, #expr)),
                });
            }
        }
    }

    fn binary(&mut self, binary: &mut ExprBinary) -> Option<TokenStream> {
        let symbol = binary.op.to_token_stream().to_string();
        if let BinOp::And(_) | BinOp::Or(_) = binary.op {
            let site = self.site(quote!(Logic), binary);
            self.condition(&mut binary.left);
            self.condition(&mut binary.right);
            let (left, right, is_or) = (&binary.left, &binary.right, symbol == "||");
            return Some(quote!((match __sites.logic(#site, #left, #is_or) {
                Some(__decided) => __decided,
                None => #right,
            })));
        }
        let kind = match symbol.as_str() {
            "+" | "-" | "*" | "/" | "%" => quote!(Arithmetic(#symbol)),
            _ if is_comparison(binary.op) => quote!(Comparison(#symbol)),
            _ => {
                visit_mut::visit_expr_binary_mut(self, binary);
                return None;
            }
        };
        let site = self.site(kind, binary);
        self.reading(&mut binary.left);
        self.reading(&mut binary.right);
        let ExprBinary {
            left, op, right, ..
        } = binary;
        Some(if is_comparison(*op) {
            quote!((match (&(#left), &(#right)) {
                (__l, __r) => __sites.compare(#site, *__l #op *__r, (&__hook::Pair(__l, __r)).operands()),
            }))
        } else {
            quote!((match (#left, #right) {
                (__l, __r) => __sites.arithmetic(#site, __l #op __r, __l, __r),
            }))
        })
    }

    /// An expression that is known to be a number, a vector or a `bool`.
    fn number(&mut self, domain: TokenStream, expr: &mut Expr) {
        let site = self.site(quote!(Value(#domain)), expr);
        // A literal stays with its sign, and is not visited again.
        match expr {
            Expr::Lit(_) => {}
            Expr::Unary(negation) if matches!(*negation.expr, Expr::Lit(_)) => {}
            Expr::Unary(negation) => self.visit_expr_mut(&mut negation.expr),
            _ => self.visit_expr_mut(expr),
        }
        *expr = Expr::Verbatim(quote!(__sites.number(#site, #expr)));
    }

    /// Integer literals are sites only as arguments, indices and assigned values.
    fn operand(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Lit(literal) if matches!(literal.lit, Lit::Int(_)) => {
                self.number(quote!(Integer), expr);
            }
            _ => self.reading(expr),
        }
    }

    /// An expression whose value is used, whatever its type.
    fn reading(&mut self, expr: &mut Expr) {
        let kind = |value: TokenStream| quote!(&(&&&__hook::Of::like(&#value)).kind());
        if is_place(expr) {
            let (site, kind) = (self.site(quote!(Operand), expr), kind(quote!(#expr)));
            let mut place = expr.clone();
            self.visit_expr_mut(&mut place);
            *expr = Expr::Verbatim(quote!((match __sites.operand(#site, #kind, &#expr) {
                Some(__other) => __other,
                None => #place,
            })));
        } else if has_a_known_type(expr) {
            let (site, kind) = (self.site(quote!(Operand), expr), kind(quote!(__v)));
            self.visit_expr_mut(expr);
            *expr = Expr::Verbatim(quote!((match #expr {
                __v => __sites.value(#site, #kind, __v),
            })));
        } else {
            self.visit_expr_mut(expr);
        }
    }

    fn constant(&mut self, path: &Path) -> Option<TokenStream> {
        let name = path.segments.last()?.ident.to_string();
        let domain = if STATES.contains(&name.to_uppercase().as_str()) {
            quote!(State)
        } else if BIT_SETS.iter().any(|set| path.segments[0].ident == set) {
            quote!(Bit)
        } else if name.len() > 1 && name == name.to_uppercase() {
            quote!(Real)
        } else {
            return None;
        };
        if !name.starts_with(char::is_uppercase) {
            return None;
        }
        let site = self.site(quote!(Value(#domain)), path);
        Some(quote!(__sites.value(#site, &(&&&__hook::Of::like(&#path)).kind(), #path)))
    }

    fn assignment(&mut self, expr: &mut Expr) {
        let site = self.site(quote!(Statement), expr);
        match expr {
            Expr::Assign(assign) => {
                self.visit_expr_mut(&mut assign.left);
                self.operand(&mut assign.right);
            }
            Expr::Binary(update) if is_arithmetic_update(update.op) => {
                self.visit_expr_mut(&mut update.left);
                self.number(quote!(Step), &mut update.right);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        *expr = self.statement(site, expr);
    }

    fn statement(&self, site: u32, expr: &Expr) -> Expr {
        Expr::Verbatim(match self.closures {
            0 => quote!(match __sites.statement(#site, &__returns) {
                None => { #expr; }
                Some(None) => {}
                Some(Some(__answer)) => return __answer,
            }),
            _ => quote!(if !__sites.skips(#site) { #expr; }),
        })
    }

    fn is_deferred(&self, target: &Expr) -> bool {
        match target {
            Expr::Path(name) => self.deferred.iter().any(|ident| name.path.is_ident(ident)),
            Expr::Tuple(tuple) => tuple.elems.iter().any(|part| self.is_deferred(part)),
            _ => false,
        }
    }

    fn for_loop(&mut self, for_loop: &mut ExprForLoop) -> TokenStream {
        let site = self.site(quote!(Repeat), &for_loop.expr);
        let outer = self.nest.take();
        // The first statement of each loop spends fuel.
        let is_a_nest = outer.is_none()
            && matches!(
                for_loop.body.stmts[..],
                [_, Stmt::Expr(Expr::ForLoop(_), _)]
            );
        let ExprForLoop {
            for_token,
            pat,
            in_token,
            expr,
            ..
        } = &for_loop;
        self.nest =
            is_a_nest.then(|| self.site(quote!(Repeat), &quote!(#for_token #pat #in_token #expr)));
        visit_mut::visit_expr_for_loop_mut(self, for_loop);
        if let Some(nest) = outer {
            let stop = parse_quote! {
                if ::std::mem::replace(&mut __begun, true) && __sites.skips(#nest) { break; }
            };
            for_loop.body.stmts.insert(0, stop);
        }
        let stop = parse_quote! {
            if ::std::mem::replace(&mut __again, true) && __sites.skips(#site) { break; }
        };
        for_loop.body.stmts.insert(0, stop);
        let items = &for_loop.expr;
        *for_loop.expr = Expr::Verbatim(quote!(__sites.passes(#site, #items)));
        let begun = is_a_nest.then(|| quote!(let mut __begun = false;));
        quote!({ let mut __again = false; #begun #for_loop })
    }

    /// An `if` that has an `else` and no value, so that both can run.
    fn branches(&mut self, branch: &mut ExprIf) -> TokenStream {
        let site = self.site(quote!(Else), &branch.cond);
        self.condition(&mut branch.cond);
        self.visit_block_mut(&mut branch.then_branch);
        let mut otherwise = branch.else_branch.take().map(|(_, it)| it);
        otherwise.iter_mut().for_each(|it| self.visit_expr_mut(it));
        let (condition, then) = (&branch.cond, &branch.then_branch);
        quote!({
            let __goes_on = if #condition { #then; __sites.is_altered(#site) } else { true };
            if __goes_on { #otherwise }
        })
    }

    fn visit_statements(&mut self, block: &mut Block) {
        let last = block.stmts.len().saturating_sub(1);
        for (place, statement) in block.stmts.iter_mut().enumerate() {
            match statement {
                // A variable that is declared without a value may be given one in each branch.
                Stmt::Expr(Expr::If(branch), _)
                    if place < last && branch.else_branch.is_some() && self.deferred.is_empty() =>
                {
                    let branches = self.branches(branch);
                    *statement = Stmt::Expr(Expr::Verbatim(quote!(#branches;)), None);
                }
                _ => self.visit_stmt_mut(statement),
            }
        }
    }

    /// Notes that `expr` was reached.
    fn arm(&mut self, label: &dyn ToTokens, expr: &mut Expr) {
        let site = self.site(quote!(Arm), label);
        self.visit_expr_mut(expr);
        let hook = match self.closures {
            0 => parse_quote! {
                if let Some(Some(__answer)) = __sites.statement(#site, &__returns) { return __answer; }
            },
            _ => parse_quote!(__sites.skips(#site);),
        };
        *expr = block(vec![hook], expr.clone());
    }
}

impl VisitMut for Rewriter {
    // These hold constant expressions, which cannot call a hook.
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
    fn visit_pat_mut(&mut self, _: &mut Pat) {}
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
    fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.visit_statements(block);
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let Some(init) = &mut local.init else {
            return Bindings(&mut self.deferred).visit_pat_mut(&mut local.pat);
        };
        match local.pat {
            Pat::Ident(_) => self.reading(&mut init.expr),
            Pat::Tuple(_) if let Expr::Tuple(tuple) = &mut *init.expr => {
                tuple.elems.iter_mut().for_each(|part| self.reading(part));
            }
            _ => self.visit_expr_mut(&mut init.expr),
        }
        if let Some((_, otherwise)) = &mut init.diverge {
            self.arm(&local.pat, otherwise);
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        if let Some((_, guard)) = &mut arm.guard {
            self.condition(guard);
        }
        self.arm(&arm.pat, &mut arm.body);
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Expr(call @ (Expr::Call(_) | Expr::MethodCall(_)), Some(_)) => {
                let site = self.site(quote!(Statement), call);
                self.visit_expr_mut(call);
                *call = self.statement(site, call);
            }
            _ => visit_mut::visit_stmt_mut(self, statement),
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let mut replacement = None;
        match expr {
            Expr::If(branch) if branch.else_branch.is_some() && lacks_a_last_else(branch) => {
                replacement = Some(self.branches(branch));
            }
            Expr::If(branch) => {
                self.condition(&mut branch.cond);
                self.visit_block_mut(&mut branch.then_branch);
                if let Some((_, otherwise)) = &mut branch.else_branch {
                    self.visit_expr_mut(otherwise);
                }
            }
            Expr::While(while_loop) => {
                self.condition(&mut while_loop.cond);
                self.visit_block_mut(&mut while_loop.body);
            }
            Expr::Closure(closure) => {
                self.closures += 1;
                self.visit_expr_mut(&mut closure.body);
                self.closures -= 1;
            }
            Expr::ForLoop(for_loop) => replacement = Some(self.for_loop(for_loop)),
            Expr::Assign(assign) if !self.is_deferred(&assign.left) => self.assignment(expr),
            Expr::Binary(binary) if is_update(binary.op) => self.assignment(expr),
            Expr::Binary(binary) => replacement = self.binary(binary),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                self.number(quote!(Real), expr);
            }
            Expr::Lit(literal) => match literal.lit {
                Lit::Float(_) => self.number(quote!(Real), expr),
                Lit::Bool(_) => self.number(quote!(Flag), expr),
                _ => {}
            },
            Expr::Path(name) if name.qself.is_none() => replacement = self.constant(&name.path),
            Expr::Call(call) => call.args.iter_mut().for_each(|arg| self.operand(arg)),
            Expr::MethodCall(call) if tests_several_flags(call) => {
                let site = self.site(quote!(Logic), call);
                call.args.iter_mut().for_each(|arg| self.operand(arg));
                let (flags, wanted) = (&call.receiver, &call.args);
                replacement = Some(quote!((match (#flags, #wanted) {
                    (__flags, __wanted) if __sites.is_altered(#site) => __flags.intersects(__wanted),
                    (__flags, __wanted) => __flags.contains(__wanted),
                })));
            }
            Expr::MethodCall(call) => {
                if is_product(&call.method) {
                    self.reading(&mut call.receiver);
                } else {
                    self.visit_expr_mut(&mut call.receiver);
                }
                call.args.iter_mut().for_each(|arg| self.operand(arg));
            }
            Expr::Index(index) => {
                if !matches!(*index.expr, Expr::Path(_)) {
                    self.visit_expr_mut(&mut index.expr);
                }
                self.operand(&mut index.index);
            }
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            // A borrowed constant lives for ever, and a hook's result would not.
            Expr::Reference(reference) if matches!(*reference.expr, Expr::Path(_)) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        if let Some(tokens) = replacement {
            *expr = Expr::Verbatim(tokens);
        }
    }
}

/// Built by hand, since printing and parsing `last` again would take quadratic time.
fn block(mut stmts: Vec<Stmt>, last: Expr) -> Expr {
    stmts.push(Stmt::Expr(last, None));
    let mut expr: syn::ExprBlock = parse_quote!({});
    expr.block.stmts = stmts;
    Expr::Block(expr)
}

struct Bindings<'a>(&'a mut Vec<Ident>);

impl VisitMut for Bindings<'_> {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        self.0.push(binding.ident.clone());
    }
}
