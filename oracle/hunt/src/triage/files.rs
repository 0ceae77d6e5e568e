//! A finding's record, and its files.

use std::fs;

use asheron_analysis::shrink::save;
use asheron_formats::{Error, Result};
use asheron_results::Kind;
use asheron_results::hunt::{Finding, Status};

use super::Triage;
use crate::reproduction::Reproduction;

impl Triage<'_> {
    /// With no cause and no files yet.
    pub(super) fn describe(&self, shown: &Reproduction, number: usize) -> Finding {
        let (case, symptom) = (&shown.playback().case, &shown.hit.symptom);
        let status = Status::of(symptom);
        Finding {
            kind: symptom.kind,
            status,
            retail_shares: status == Status::Known,
            scenario: Default::default(),
            expected: Default::default(),
            trace: None,
            frame: symptom.frame,
            what: symptom.what.clone(),
            lost_objects: symptom.objects.clone(),
            cause_name: None,
            causes: Vec::new(),
            suspects: Vec::new(),
            moves: shown.trial.parting.is_some(),
            objects: case.objects().count(),
            frames: case.scenario.frames.len(),
            hits: 0,
            first_case: number,
            found_in: self.subject.clone(),
            earlier_loads: None,
            once_in: None,
            not_fixed_because: None,
            picture: None,
        }
    }

    pub(super) fn save(
        &self,
        finding: &mut Finding,
        name: &str,
        shown: &Reproduction,
    ) -> Result<()> {
        let about = format!("Found by `oracle hunt`: {}.", shown.hit.symptom);
        let (allowed, folder) = (self.hunt.target.options.patch(), &self.hunt.folder.path);
        let mut files = save(folder, name, &about, shown.playback(), &allowed)?;
        if let Some(cut_off) = files.actual.take_if(|_| finding.kind == Kind::Crash) {
            fs::remove_file(cut_off).map_err(Error::new)?;
        }
        (finding.scenario, finding.expected) = (files.scenario, files.expected);
        finding.trace = files.actual;
        Ok(())
    }

    /// Of a finding that another has replaced. What an earlier run wrote is the user's, and stays.
    pub(super) fn remove_files(&self, old: &Finding) {
        let is_used = self.findings.iter().any(|it| it.scenario == old.scenario);
        if is_used || self.inherited.contains(&old.scenario) {
            return;
        }
        for path in old.trace.iter().chain([&old.scenario, &old.expected]) {
            // A file that stays only makes a later one take another name.
            let _ = fs::remove_file(path);
        }
    }
}
