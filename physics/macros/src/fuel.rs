//! Makes every loop spend fuel. An alteration in one function can make another one spin.

use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Stmt};

pub fn meter(block: &mut Block) {
    Meter.visit_block_mut(block);
}

struct Meter;

impl VisitMut for Meter {
    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let body = match expr {
            Expr::ForLoop(for_loop) => &mut for_loop.body,
            Expr::While(while_loop) => &mut while_loop.body,
            Expr::Loop(endless) => &mut endless.body,
            _ => return,
        };
        // Verbatim, so that it is not taken for a site.
        let spend = Expr::Verbatim(quote!(crate::probe::hook::spend_fuel();));
        body.stmts.insert(0, Stmt::Expr(spend, None));
    }
}
