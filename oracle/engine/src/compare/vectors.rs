//! The verdict on each call of one function's vectors.

use asheron_builds::{Build, Failure};
use asheron_formats::{
    Error, Layer, Provenance, Result, Vector, VectorReader, misspelt, resembles,
};
use asheron_physics::probe::function_at;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{
    Check, Counts, Difference, Divergence, Fingerprint, FrameResults, Patch, Reading, Subject,
    Suspect,
};
use asheron_scenario::{Hex, narrow};
use serde_json::Value;

use super::options::Options;
use super::traces::Checked;
use crate::physics_build::answer_vector;
use crate::replay::{Nudge, TRIALS};

/// A file of vectors against `physics`, or a build against the file.
pub(super) fn check_vectors(
    mut reader: VectorReader,
    build: Option<&mut dyn Build>,
    options: &Options,
) -> Checked {
    let (address, source) = (reader.header.address, reader.header.source);
    let subject = Subject::Vectors {
        function: reader.header.function.clone(),
        address,
    };
    let mut check = match build {
        Some(_) => Check::new(subject, source.min(Provenance::Physics), Provenance::Build),
        None => Check::against_physics(subject, source),
    };
    check.frame_results = options.for_report.then(FrameResults::default);
    let mut judge = VectorJudge {
        check,
        address,
        source,
        options,
        patch: options.patch(),
        quirks: Quirk::ALL.to_vec(),
        fingerprint: Fingerprint::default(),
    };
    let result = judge.all(&mut reader, build);
    if let Some(frame_results) = &mut judge.check.frame_results {
        frame_results.fingerprint = judge.fingerprint.finish();
    }
    if judge.check.divergence.is_some() && !options.blind {
        let known = judge.quirks.iter().copied().filter_map(Suspect::of_quirk);
        judge.check.suspects.extend(known);
    }
    (judge.check, result)
}

struct VectorJudge<'a> {
    check: Check,
    address: Hex,
    source: Provenance,
    options: &'a Options,
    patch: Patch,
    /// Those that give every wrong answer so far.
    quirks: Vec<Quirk>,
    fingerprint: Fingerprint,
}

impl VectorJudge<'_> {
    fn all(&mut self, reader: &mut VectorReader, mut build: Option<&mut dyn Build>) -> Result<()> {
        let (mut blank, mut declined, mut why) = (0, 0, None);
        while let Some(mut vector) = reader.next_vector()? {
            self.check.length += 1;
            if self.options.for_report {
                self.fingerprint.add(&vector.input);
            }
            if build.is_some() && self.source < Provenance::Physics {
                self.allow_for_patch(&mut vector);
            } else if build.is_some() {
                // Only retail is the standard, so any other file gives just the question.
                match answer_vector(&self.patch, self.address, &vector.input) {
                    Ok(output) => vector.output = output,
                    Err(Failure::Unsupported(reason)) => {
                        self.check.skip(1, reason);
                        continue;
                    }
                    Err(broken) => return Err(Error::new(broken).at_line(vector.line)),
                }
            }
            let answer = match &mut build {
                Some(build) => build.answer(self.address, &vector.input),
                None => answer_vector(&self.patch, self.address, &vector.input),
            };
            match answer {
                Ok(answer) => {
                    let file_is_expected = build.is_some() || self.source <= Provenance::Physics;
                    blank += usize::from(!self.one(&vector, &answer, file_is_expected)?);
                }
                Err(Failure::Unsupported(reason)) => {
                    declined += 1;
                    why.get_or_insert(reason);
                }
                Err(broken) => return Err(Error::new(broken).at_line(vector.line)),
            }
        }
        // A build offers a function's vectors by answering any of them.
        let is_offered = self.check.summary.checked() + blank > 0;
        // An object's functions start from contacts, which only a build with the sweep can have.
        let is_an_objects = function_at(self.address.0).is_some_and(|it| it.layer == "object");
        let build = self.options.build.as_ref().filter(|it| it.is_running());
        if build.is_some_and(|it| !is_offered || (is_an_objects && it.lacks(Layer::Transition))) {
            self.check.not_asked = declined;
        } else {
            self.check.skip(declined, why.unwrap_or_default());
        }
        match self.check.length {
            0 => Err(Error::new("the file has a header and no calls").at_line(1)),
            length if length == blank => Err(Error::new(
                "no \"out\" has a field that the oracle compares, so nothing was checked",
            )),
            _ => Ok(()),
        }
    }

    /// Where what is allowed changes the answer of `physics`, expects that in place of the file's.
    fn allow_for_patch(&self, vector: &mut Vector) {
        if self.patch == Patch::RETAIL {
            return;
        }
        let answer = |patch| answer_vector(patch, self.address, &vector.input).ok();
        if let Some((sound, allowed)) = answer(&Patch::RETAIL).zip(answer(&self.patch)) {
            carry_changes(&mut vector.output, &sound, &allowed);
        }
    }

    /// Keeps the quirks that give this wrong answer.
    fn narrow_quirks(&mut self, vector: &Vector, actual: &Value) {
        let mut quirks = std::mem::take(&mut self.quirks);
        let answer = |patch: &Patch| answer_vector(patch, self.address, &vector.input).ok();
        let usual = answer(&self.patch);
        quirks.retain(|&quirk| {
            let ours = answer(&self.patch.and(&Quirks::from(quirk).into()));
            ours != usual && ours.is_some_and(|ours| self.compare(&ours, actual).is_close())
        });
        self.quirks = quirks;
    }

    /// Returns whether there was anything to compare.
    fn one(&mut self, vector: &Vector, answer: &Value, file_is_expected: bool) -> Result<bool> {
        let (expected, actual) = if file_is_expected {
            (&vector.output, answer)
        } else {
            (answer, &vector.output)
        };
        let walk = self.compare(expected, actual);
        if let Some(error) = walk.misspelling {
            return Err(error.at_line(vector.line));
        }
        let mut verdict = Counts::default();
        let (frame, lenient) = (self.check.length - 1, !self.options.exact);
        if let Some(frame_results) = self
            .check
            .frame_results
            .as_mut()
            .filter(|_| walk.compared > 0)
        {
            frame_results.checked.push(frame);
            (walk.absent.iter()).for_each(|field| frame_results.add_lack(frame, field));
        }
        if walk.compared == 0 {
            self.check.skip(
                1,
                "the call's \"out\" has no field that the oracle compares",
            );
        } else if walk.differences.is_empty() {
            verdict.exact = 1;
        } else if lenient && walk.is_close() {
            verdict.close = 1;
        } else if lenient && self.is_rounding(vector, expected, actual) {
            verdict.rounding = 1;
        } else {
            if let Some(frame_results) = &mut self.check.frame_results {
                frame_results.add_miss(frame, &walk.differences, false, !lenient);
            }
            let earlier = self.check.summary;
            verdict.diverged = 1;
            self.narrow_quirks(vector, actual);
            self.check.divergence.get_or_insert(Divergence {
                frame,
                line: Some(vector.line),
                earlier,
                state_before: None,
                input: None,
                differences: walk.differences,
                call: None,
            });
        }
        self.check.summary += verdict;
        self.check.gaps.reported.extend(walk.present);
        *self.check.gaps.lacking.entry(walk.absent).or_default() += verdict;
        Ok(walk.compared > 0)
    }

    fn compare(&self, expected: &Value, actual: &Value) -> Walk {
        let absent_is_unknown = self.check.actual == Provenance::Build;
        Walk::between(expected, actual, self.options, absent_is_unknown)
    }

    fn is_rounding(&self, vector: &Vector, expected: &Value, actual: &Value) -> bool {
        let agrees = |input: &Value, side: &Value| {
            answer_vector(&self.patch, self.address, input)
                .is_ok_and(|ours| self.compare(&ours, side).is_close())
        };
        let nudged = |trial| {
            let mut input = vector.input.clone();
            Nudge::new(trial).json(&mut input);
            input
        };
        // `physics` can speak for the expected side only where it gives the same answer.
        self.check.actual == Provenance::Build
            && agrees(&vector.input, expected)
            && (0..TRIALS).any(|trial| agrees(&nudged(trial), actual))
    }
}

/// Takes from `new` each field of `output` in which that is not as `old` is.
fn carry_changes(output: &mut Value, old: &Value, new: &Value) {
    match output {
        _ if old == new => {}
        Value::Object(fields) => {
            for (name, field) in fields {
                carry_changes(field, &old[name], &new[name]);
            }
        }
        _ => output.clone_from(new),
    }
}

/// A walk over every field of an expected `out`.
struct Walk {
    tolerance: f64,
    absent_is_unknown: bool,
    path: Vec<String>,
    pub compared: usize,
    /// The paths that are unknown.
    pub absent: Vec<String>,
    /// The others, where any may be.
    pub present: Vec<String>,
    pub misspelling: Option<Error>,
    pub differences: Vec<Difference>,
}

impl Walk {
    pub fn between(
        expected: &Value,
        actual: &Value,
        options: &Options,
        absent_is_unknown: bool,
    ) -> Self {
        let mut walk = Walk {
            tolerance: options.tolerance.value,
            absent_is_unknown,
            path: Vec::new(),
            compared: 0,
            absent: Vec::new(),
            present: Vec::new(),
            misspelling: None,
            differences: Vec::new(),
        };
        walk.visit(expected, actual);
        walk
    }

    pub fn is_close(&self) -> bool {
        self.differences
            .iter()
            .all(|difference| difference.within_tolerance)
    }

    fn visit(&mut self, expected: &Value, actual: &Value) {
        match (expected, actual) {
            (Value::Object(fields), Value::Object(theirs)) => {
                for (name, field) in fields {
                    self.path.push(name.clone());
                    match theirs.get(name) {
                        Some(theirs) => self.visit(field, theirs),
                        None if self.absent_is_unknown => {
                            let mut unknown =
                                theirs.keys().filter(|&key| !fields.contains_key(key));
                            if let Some(key) = unknown.find(|key| resembles(key, name)) {
                                self.misspelling = Some(misspelt(key, name));
                            }
                            self.note_absent(field);
                        }
                        None => self.leaf(
                            Reading::Other(field.clone()),
                            Reading::Other("(absent)".into()),
                        ),
                    }
                    self.path.pop();
                }
            }
            (Value::Array(items), Value::Array(theirs))
                if items.len() == theirs.len() && !items.is_empty() =>
            {
                if let Some((ours, theirs)) = floats(items)
                    .zip(floats(theirs))
                    .filter(|_| items.iter().chain(theirs).any(Value::is_f64))
                {
                    return self.leaf(ours, theirs);
                }
                for (index, (item, theirs)) in items.iter().zip(theirs).enumerate() {
                    self.path.push(index.to_string());
                    self.visit(item, theirs);
                    self.path.pop();
                }
            }
            _ => {
                let is_real = expected.is_f64() || actual.is_f64();
                self.leaf(self.scalar(expected, is_real), self.scalar(actual, is_real));
            }
        }
    }

    /// Names each field inside `expected`, so that a build that reports some of them lacks fewer.
    fn note_absent(&mut self, expected: &Value) {
        match expected {
            Value::Object(_) => self.visit(expected, &Value::Object(Default::default())),
            _ => self.absent.push(self.path.join(".")),
        }
    }

    fn scalar(&self, value: &Value, is_real: bool) -> Reading {
        let is_named_double = |name: &String| name.ends_with("_time");
        let is_double = self.path == ["return"] || self.path.last().is_some_and(is_named_double);
        match (value, value.as_f64().filter(|_| is_real)) {
            (_, Some(real)) if is_double => Reading::Double(real),
            (_, Some(real)) => Reading::Single(narrow(real)),
            (Value::Bool(flag), _) => Reading::Other(u8::from(*flag).into()),
            (Value::String(text), _) => text
                .parse()
                .map_or_else(|_| Reading::Other(value.clone()), Reading::Id),
            _ => Reading::Other(value.clone()),
        }
    }

    fn leaf(&mut self, expected: Reading, actual: Reading) {
        self.compared += 1;
        (self.present).extend(self.absent_is_unknown.then(|| self.path.join(".")));
        if expected != actual {
            let path = self.path.join(".");
            (self.differences).push(Difference::between(path, expected, actual, self.tolerance));
        }
    }
}

/// A vector, plane or quaternion.
fn floats(items: &[Value]) -> Option<Reading> {
    let floats: Vec<f32> = items
        .iter()
        .map(|item| item.as_f64().map(narrow))
        .collect::<Option<_>>()?;
    match floats[..] {
        [x, y, z] => Some(Reading::Three([x, y, z])),
        [a, b, c, d] => Some(Reading::Four([a, b, c, d])),
        _ => None,
    }
}
