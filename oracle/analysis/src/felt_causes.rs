//! Under `--feel`: keeping the causes that a player would notice, the worst first.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;

use asheron_engine::compare::{Compared, Options, Playback, what_is_felt};
use asheron_results::Felt;

use crate::blame::{Blame, Blamed};
use crate::parallel::par_map;
use crate::place::{Place, excuse};

/// Gives the functions of the causes that were set aside.
pub(crate) fn keep_the_felt(
    blame: &mut Blame,
    inputs: &mut [Compared],
    options: &Options,
) -> Vec<String> {
    let is_felt = |it: &Place| it.check_in(inputs).is_none() || it.wrong_fields(inputs).is_some();
    blame
        .causes
        .iter_mut()
        .for_each(|it| it.narrow(inputs, is_felt));
    let all_places =
        |blame: &Blame| BTreeSet::from_iter(blame.causes.iter().flat_map(|it| it.places.clone()));
    let before = all_places(blame);
    let alone = par_map(&blame.causes, |it| felt_alone(it, inputs, options));
    // Where one cause is enough for what is felt, others that are felt nowhere only share its frames.
    let answered: BTreeSet<_> = alone.iter().flat_map(|it| it.keys().copied()).collect();
    for (blamed, alone) in blame.causes.iter_mut().zip(&alone) {
        if alone.is_empty() {
            blamed.narrow(inputs, |it| !answered.contains(&(it.input, it.segment)));
        }
        let seen = blamed.places.iter().flat_map(|it| felt_around(*it, inputs));
        blamed.cause.felt = Felt::worst(alone.values().copied()).or_else(|| Felt::worst(seen));
    }
    let trust = zip(&alone, &blame.causes).map(|(alone, it)| (it.is_firm(), !alone.is_empty()));
    let trust = Vec::from_iter(trust);
    let mut ranked = Vec::from_iter(zip(trust, blame.causes.drain(..)));
    ranked.sort_by(|(a_trust, a), (b_trust, b)| {
        let severity = |it: &Blamed| it.cause.felt.map(|it| (it.kind, it.metres));
        let order = (b_trust, severity(b)).partial_cmp(&(a_trust, severity(a)));
        order.expect("the distances are finite")
    });
    blame.causes = ranked.into_iter().map(|it| it.1).collect();
    let aside = blame.set_aside(|it| it.places.is_empty());
    excuse(&(&before - &all_places(blame)), inputs, &options.patch());
    blame.sum_up(inputs);
    let firm = aside.into_iter().filter(Blamed::is_firm);
    firm.map(|it| it.cause.suspects[0].function.clone())
        .collect()
}

/// By input and segment: the worst that is felt of `physics` with this cause's patch and no other.
fn felt_alone(
    blamed: &Blamed,
    inputs: &[Compared],
    options: &Options,
) -> BTreeMap<(usize, usize), Felt> {
    let (usual, mut places) = (options.patch(), blamed.places.clone());
    places.dedup_by_key(|it| (it.input, it.segment));
    let felt = |place: &Place| {
        let (patch, case) = (
            blamed.cause.suspects[0].patch.as_ref()?,
            &place.segment_in(inputs).case,
        );
        let states = Playback::of_patch(case, &usual.and(patch), false)
            .ok()?
            .states();
        Some((
            (place.input, place.segment),
            Felt::worst(what_is_felt(case, &usual, &states, 0)?)?,
        ))
    };
    places.iter().filter_map(felt).collect()
}

fn felt_around(place: Place, inputs: &[Compared]) -> impl Iterator<Item = Felt> {
    let all = place
        .check_in(inputs)
        .into_iter()
        .flat_map(|it| it.felt.iter().copied());
    all.filter(move |it| it.run().end > place.number_in(inputs))
}
