//! How many frames got each verdict, and what they add up to.

use std::iter::Sum;
use std::ops::AddAssign;

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

/// Frames, vector calls or records, by verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[schemars(transform = add_checked)]
pub struct Counts {
    pub exact: usize,
    /// Within tolerance, and equal in every discrete field.
    pub close: usize,
    /// `physics` goes the same way when its inputs or its arithmetic move by a few float steps.
    pub rounding: usize,
    /// They differ, in a way that the user accepts or that `--feel` lets pass.
    #[serde(default)]
    pub excused: usize,
    pub diverged: usize,
    pub skipped: usize,
}

impl Counts {
    pub fn checked(&self) -> usize {
        self.exact + self.close + self.rounding + self.excused + self.diverged
    }

    pub fn total(&self) -> usize {
        self.checked() + self.skipped
    }

    /// Takes out those of `some` that agree, and says how many that is.
    pub(crate) fn take_agreeing(&mut self, some: &Counts) -> usize {
        let before = self.checked();
        self.exact -= some.exact.min(self.exact);
        self.close -= some.close.min(self.close);
        self.rounding -= some.rounding.min(self.rounding);
        before - self.checked()
    }

    /// Each with its verdict's name.
    pub fn by_verdict(&self) -> [(&'static str, usize); 6] {
        [
            ("exact", self.exact),
            ("close", self.close),
            ("rounding", self.rounding),
            ("excused", self.excused),
            ("diverged", self.diverged),
            ("skipped", self.skipped),
        ]
    }

    /// Of the check, input or build that has these counts.
    pub fn verdict(&self, has_errors: bool) -> Verdict {
        match (self.diverged, self.skipped) {
            (1.., _) => Verdict::Diverged,
            (_, 0) if self.checked() > 0 && !has_errors => Verdict::Conforms,
            _ => Verdict::Skipped,
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.exact += other.exact;
        self.close += other.close;
        self.rounding += other.rounding;
        self.excused += other.excused;
        self.diverged += other.diverged;
        self.skipped += other.skipped;
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        let mut sum = Counts::default();
        counts.for_each(|counts| sum += counts);
        sum
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let checked = [("checked", self.checked())];
        let verdicts = self.by_verdict().into_iter();
        out.collect_map(
            checked
                .into_iter()
                .chain(verdicts.filter(|&it| it != ("excused", 0))),
        )
    }
}

fn add_checked(schema: &mut Schema) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        let checked = json!({ "type": "integer", "description": "All but the skipped." });
        properties.insert("checked".to_owned(), checked);
    }
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|name| name != "excused");
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Conforms,
    Diverged,
    /// It could not be checked, or not to its end.
    Skipped,
}
