//! Which of the bundled evidence reaches each retail function, found by playing it under probes.

use std::collections::BTreeSet;
use std::iter::zip;

use asheron_formats::{
    Case, Contents, Error, Library, Provenance, Result, Source, VectorReader, find_inputs,
    open_input,
};
use asheron_physics::probe::{Probe, call_vector_under, functions};
use asheron_results::Patch;
use asheron_scenario::Stage;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use crate::replay::Replay;

/// How much of each kind of evidence runs a function.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Coverage {
    /// Frames that were recorded from the client.
    pub retail_ticks: usize,
    /// Recordings and reference traces that call it, in a frame or in their set-up. A motion case
    /// counts as a reference trace.
    pub retail_traces: usize,
    pub reference_traces: usize,
    /// Its own vectors, and those of other functions that call it.
    pub vectors: usize,
    pub vectors_of_callers: usize,
}

impl Coverage {
    /// The kinds of evidence, the strongest first.
    pub fn evidence(&self) -> Vec<&'static str> {
        let kinds = [
            ("retail", self.retail_traces),
            ("reference", self.reference_traces),
            ("vectors", self.vectors + self.vectors_of_callers),
        ];
        let present = kinds.into_iter().filter(|&(_, count)| count > 0);
        let names = present.map(|(name, _)| name);
        names.pad_using(1, |_| "listing").collect()
    }

    fn add(&mut self, other: &Coverage) {
        self.retail_ticks += other.retail_ticks;
        self.retail_traces += other.retail_traces;
        self.reference_traces += other.reference_traces;
        self.vectors += other.vectors;
        self.vectors_of_callers += other.vectors_of_callers;
    }
}

/// By place in the registry.
pub fn measure() -> Result<Vec<Coverage>> {
    let library = Library::default();
    let nothing = || vec![Coverage::default(); functions().len()];
    let of_file = |source: Result<Source>| {
        let (source, mut coverage) = (source?, nothing());
        add_file(&source, &library, &mut coverage).map_err(|error| error.in_file(&source))?;
        Ok(coverage)
    };
    let files = find_inputs(&[], false).into_par_iter().map(of_file);
    files.try_reduce(nothing, |mut all, more| {
        zip(&mut all, &more).for_each(|(all, more)| all.add(more));
        Ok(all)
    })
}

fn add_file(source: &Source, library: &Library, coverage: &mut [Coverage]) -> Result<()> {
    match open_input(source)? {
        Contents::Vectors(reader) if reader.header.source < Provenance::Physics => {
            add_vectors(reader, coverage)
        }
        Contents::Motion(reader) if reader.source < Provenance::Physics => {
            let evidence = reader.source;
            add_trace(&reader.read(source, library)?.case, evidence, coverage)
        }
        // A bundled file holds one trace. What `physics` wrote is no evidence about retail.
        Contents::Traces(mut reader) => match reader.next_trace()? {
            Some(header) if header.source < Provenance::Physics => {
                let case = library.load(&library.find(&header.scenario, source)?)?;
                add_trace(&case, header.source, coverage)
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

/// The places in the registry of the functions that a probe recorded, each once.
pub(crate) fn called(probe: &Probe) -> impl Iterator<Item = usize> {
    let mut seen = vec![false; functions().len()];
    let indices = probe.calls().iter().map(|call| call.function.index);
    indices.filter(move |&index| !std::mem::replace(&mut seen[index], true))
}

/// A replay that records every call, and the functions that its set-up ran.
pub(crate) fn watched_replay(case: &Case, patch: &Patch) -> Result<(Replay, BTreeSet<usize>)> {
    let mut probe = Probe::new().recording(functions());
    let mut replay = probe.run(|| {
        // The case's geometry was built before anything watched.
        if !case.is_a_motion_case() {
            drop(Stage::geometry(&case.world.file));
        }
        Replay::new(case, patch)
    })?;
    let set_up = called(&probe).collect();
    replay.watch(Some(probe));
    Ok((replay, set_up))
}

fn add_trace(case: &Case, source: Provenance, coverage: &mut [Coverage]) -> Result<()> {
    let (mut replay, mut reached) = watched_replay(case, &Patch::RETAIL)?;
    for (index, frame) in case.scenario.frames.iter().enumerate() {
        (replay.play(frame)).map_err(|halt| case.refusal(index, halt))?;
        for function in replay.probe().into_iter().flat_map(called) {
            coverage[function].retail_ticks += usize::from(source == Provenance::Retail);
            reached.insert(function);
        }
    }
    for function in reached {
        match source {
            Provenance::Retail => coverage[function].retail_traces += 1,
            _ => coverage[function].reference_traces += 1,
        }
    }
    Ok(())
}

fn add_vectors(mut reader: VectorReader, coverage: &mut [Coverage]) -> Result<()> {
    let address = reader.header.address.0;
    while let Some(vector) = reader.next_vector()? {
        let probe = Probe::new().recording(functions());
        let answered = call_vector_under(probe, address, &vector.input);
        let (_, probe) = answered.map_err(|error| Error::new(error).at_line(vector.line))?;
        // The inspected calls are those of the stubs, whose bodies did not run.
        let is_replaced =
            |index| (probe.inspected().iter()).any(|call| call.function.index == index);
        for index in called(&probe).filter(|&index| !is_replaced(index)) {
            if functions()[index].address == address {
                coverage[index].vectors += 1;
            } else {
                coverage[index].vectors_of_callers += 1;
            }
        }
    }
    Ok(())
}
