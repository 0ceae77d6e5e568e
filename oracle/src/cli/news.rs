//! What was fixed and what broke, as each input is checked.

use asheron_report::text::{Text, green, printable, red};
use asheron_results::Input;
use asheron_results::values::count;

use super::project::{Memory, label};

/// So many of each kind are named. The result names more.
const NAMED: usize = 3;

pub(super) struct News {
    pub memory: Memory,
    /// The names of the inputs that are yet to be checked, and of those that have failed.
    waiting: Vec<String>,
    failing: Vec<String>,
    /// How many failed last time, and of those, how many have been checked and how many now agree.
    earlier: usize,
    retried: usize,
    fixed: usize,
    broke: usize,
}

impl News {
    pub fn new(memory: Memory, names: Vec<String>) -> Self {
        let mut news = News {
            memory,
            waiting: names,
            failing: Vec::new(),
            earlier: 0,
            retried: 0,
            fixed: 0,
            broke: 0,
        };
        news.earlier = news.failed_before().len();
        news
    }

    pub fn failed_before(&self) -> Vec<String> {
        let has_failed = |it: &&String| self.memory.was_failing(it) == Some(true);
        self.waiting.iter().filter(has_failed).cloned().collect()
    }

    /// What there is to say of one more input.
    pub fn of(&mut self, input: &Input) -> Text {
        let mut out = Text::default();
        let Some(place) = self.waiting.iter().position(|it| *it == input.name) else {
            return out;
        };
        let name = self.waiting.swap_remove(place);
        let was_failing = self.memory.was_failing(&name);
        let agrees =
            !input.has_failed() && input.summary.checked() > 0 && input.summary.skipped == 0;
        let news = match was_failing {
            Some(true) if agrees => Some((&mut self.fixed, green("✓ fixed"))),
            Some(false) if input.has_failed() => Some((&mut self.broke, red("✗ broke"))),
            _ => None,
        };
        if let Some((number, word)) = news {
            *number += 1;
            if *number <= NAMED {
                out.line(format!("{word} {}", printable(&label(input))));
            }
        }
        self.retried += usize::from(was_failing == Some(true));
        if was_failing == Some(true) && self.retried == self.earlier {
            let (fixed, earlier) = (self.fixed, count(self.earlier, "input"));
            out.line(format!(
                "Fixed: {fixed} of the {earlier} that failed. Checking the rest…"
            ));
        }
        self.failing.extend(input.has_failed().then_some(name));
        if self.waiting.is_empty() {
            self.memory.save_failing(&self.failing);
        }
        out
    }
}
