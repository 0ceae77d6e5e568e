//! All that a log holds, and what had to be dropped from it.

use std::collections::BTreeMap;

use asheron_formats::cdb::{MARK, starts_with_word};
use asheron_formats::{Error, Line, Lines, Result, Source};
use clap::ValueEnum;

use crate::calls::{Calls, Vectors};
use crate::client::Client;
use crate::counters::Counters;
use crate::layout::Flaw;
use crate::log::{DAMAGED, END, Record, Tag, VERSION, is_complaint};
use crate::roundings::Roundings;
use crate::script::Depth;
use crate::segments::Segments;
use crate::ticks::{Setups, Tick, read_state};

const INCOMPLETE: Flaw = "not all of its records are whole";
/// Enough of a line of cdb's to know it by.
const MAX_QUOTE: usize = 100;

/// For each reason, how often it applied and on which line first.
#[derive(Clone, Default)]
pub struct Tally(BTreeMap<String, (usize, usize)>);

impl Tally {
    pub fn add(&mut self, reason: &str, count: usize, line: usize) {
        self.0.entry(reason.to_owned()).or_insert((0, line)).0 += count;
    }

    pub fn total(&self) -> usize {
        self.0.values().map(|(count, _)| count).sum()
    }

    fn notes(&self, thing: &str) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .map(move |(reason, (count, line))| match count {
                1 => format!("dropped 1 {thing}, at line {line}: {reason}"),
                _ => format!("dropped {count} {thing}s, the first at line {line}: {reason}"),
            })
    }
}

/// One run of a script. `cdb -loga` appends several to a log.
struct Run {
    line: usize,
    client: Client,
    depth: Depth,
    /// Why the script set no breakpoint.
    refusal: Option<String>,
    updates: usize,
    /// How many updates the script saw and how many it was to see, if it reached its end.
    done: Option<[u32; 2]>,
    complaint: Option<Line>,
    next_record: u32,
}

impl Run {
    fn begin(record: &Record) -> Result<Run> {
        let damaged = || Error::new("the recording's first record is damaged").at_line(record.line);
        if let Some(version) = record.words.first().filter(|&&version| version != VERSION) {
            let cause = format!(
                "another version of the oracle wrote the script of this log (format {version}, where this one reads {VERSION})"
            );
            return Err(Error::new(cause).at_line(record.line));
        }
        let [_, depth, wanted, found] = record.words().map_err(|_| damaged())?;
        let client = Client::with_checksum(wanted).ok_or_else(damaged)?;
        let refusal = (found != wanted).then(|| match Client::with_checksum(found) {
            Some(other) => format!(
                "the script is for client {client}, but the running client was {other}, so nothing was recorded: \
                 write the script again with --client {other}"
            ),
            None => format!(
                "the script is for client {client}, but the running program was neither known build \
                 (its PE checksum is {found:#010X}), so nothing was recorded"
            ),
        });
        let depth = Depth::value_variants().get(depth as usize);
        Ok(Run {
            line: record.line,
            client,
            depth: *depth.ok_or_else(damaged)?,
            refusal,
            updates: 0,
            done: None,
            complaint: None,
            next_record: 0,
        })
    }

    fn is_clean(&self) -> bool {
        self.done.is_some_and(|[seen, wanted]| seen >= wanted)
    }

    fn ending(&self) -> String {
        let (client, depth, updates) = (self.client, self.depth, self.updates);
        let mut how = match self.done {
            _ if self.is_clean() => format!("ended cleanly, after {updates} updates"),
            Some([seen, wanted]) => format!("was stopped early, after {seen} of {wanted} updates"),
            None => format!("did not end cleanly: the log is cut off after {updates} updates"),
        };
        if let Some(line) = self.complaint.as_ref().filter(|_| !self.is_clean()) {
            let quote: String = line.text.trim().chars().take(MAX_QUOTE).collect();
            how += &format!("; on line {} cdb says {quote:?}", line.number);
        }
        format!("the recording of {depth} in client {client} {how}")
    }
}

#[derive(Default)]
pub struct Recording {
    runs: Vec<Run>,
    /// The line where a record began whose end is yet to come, and that record if it can be read.
    open: Option<(usize, Option<Record>)>,
    /// If any run was of that depth.
    pub counters: Option<Counters>,
    /// Likewise.
    pub roundings: Option<Roundings>,
    pub segments: Segments,
    pub setups: Setups,
    tick: Option<Tick>,
    calls: Calls,
    dropped_records: Tally,
    pub dropped_ticks: Tally,
    pub dropped_calls: Tally,
}

impl Recording {
    pub fn open(source: &Source) -> Result<Self> {
        Recording::read(Lines::new(source.open()?)).map_err(|error| error.in_file(source))
    }

    pub fn read(lines: impl Iterator<Item = Result<Line>>) -> Result<Self> {
        let mut recording = Recording::default();
        for line in lines {
            recording.add_line(line?)?;
        }
        recording.drop_unfinished();
        recording.interrupt();
        match recording.runs.last() {
            None => Err(Error::new(
                "this is not the log of a script from `oracle record`, or its start is missing: \
                 no line begins with \"#oracle start\"",
            )),
            Some(last) if recording.runs.iter().all(|run| run.refusal.is_some()) => {
                Err(Error::new(last.refusal.as_deref().unwrap_or_default()).at_line(last.line))
            }
            Some(_) => Ok(recording),
        }
    }

    /// The build of the last run that recorded anything.
    pub fn client(&self) -> Client {
        let recorded = self.runs.iter().rfind(|run| run.refusal.is_none());
        recorded.expect("a log without one is refused").client
    }

    pub fn ended_cleanly(&self) -> bool {
        self.runs.iter().all(Run::is_clean)
    }

    pub fn has_ticks(&self) -> bool {
        !self.segments.all.is_empty()
    }

    pub fn take_vectors(&mut self) -> Vec<Vectors> {
        let by_address = std::mem::take(&mut self.calls.by_address);
        by_address.into_values().collect()
    }

    /// The error of a log that gave no tick and no call.
    pub fn nothing_usable(&self) -> Error {
        if self.runs.iter().all(|run| run.depth == Depth::Counters) {
            return Error::new("this log holds only counters, which `oracle classify` reads");
        }
        if (self.runs.iter()).all(|run| matches!(run.depth, Depth::Counters | Depth::Roundings)) {
            return Error::new("this is a log of roundings, which `oracle classify` reads");
        }
        let notes = self.notes().join("; ");
        Error::new(format_args!("no tick or call can be used: {notes}"))
    }

    /// How each run ended, and all that was dropped.
    pub fn notes(&self) -> Vec<String> {
        let ending = |run: &Run| {
            let (ending, line) = (
                run.refusal.clone().unwrap_or_else(|| run.ending()),
                run.line,
            );
            match self.runs.len() {
                1 => ending,
                runs => format!("{runs} runs share this log; from line {line}, {ending}"),
            }
        };
        let mut notes: Vec<_> = self.runs.iter().map(ending).collect();
        notes.extend(self.dropped_records.notes("record"));
        notes.extend(self.dropped_ticks.notes("tick"));
        notes.extend(self.dropped_calls.notes("call"));
        notes
    }

    /// An echo of the script is passed over, since it has a prompt or a command before the mark.
    fn add_line(&mut self, line: Line) -> Result<()> {
        if starts_with_word(&line.text, MARK) {
            self.drop_unfinished();
            self.open = Some((line.number, Record::opened_by(&line)));
        } else if starts_with_word(&line.text, END) {
            let Some((_, Some(record))) = self.open.take_if(|open| open.1.is_some()) else {
                return Ok(());
            };
            if record.tag == Tag::Start {
                self.interrupt();
                self.runs.push(Run::begin(&record)?);
            }
            if let Err(flaw) = self.add_record(&record) {
                self.drop_record(flaw, record.line);
            }
        } else if let Some(run) = self.runs.last_mut().filter(|_| is_complaint(&line)) {
            run.complaint.get_or_insert(line);
        } else if let Some((_, Some(record))) = &mut self.open {
            record.add_dump(&line.text);
        }
        Ok(())
    }

    fn drop_unfinished(&mut self) {
        if let Some((line, _)) = self.open.take() {
            if let Some(run) = self.runs.last_mut() {
                run.next_record = run.next_record.wrapping_add(1);
            }
            self.drop_record(DAMAGED, line);
        }
    }

    fn add_record(&mut self, record: &Record) -> Result<(), Flaw> {
        let run = self.runs.last_mut();
        let run = run.ok_or("it comes before the recording's start")?;
        let (client, depth, expected) = (run.client, run.depth, run.next_record);
        run.next_record = record.number.wrapping_add(1);
        match record.tag {
            Tag::Update => run.updates += 1,
            Tag::Done => run.done = Some(record.words()?),
            _ => {}
        }
        if record.number != expected {
            let flaw = "the log lacks or repeats records just before this line";
            self.drop_record(flaw, record.line);
        }

        match (depth, record.tag) {
            (Depth::Counters, Tag::Start | Tag::Step | Tag::Landing) => {
                self.counters.get_or_insert_default().add(record)?;
            }
            (Depth::Ticks, Tag::Update) => self.end_tick(record)?,
            (Depth::Ticks, Tag::Tick) => {
                // A long update is several ticks, with nothing between them.
                self.end_tick(record)?;
                self.tick = Tick::begin(record, &mut self.setups)?;
            }
            (Depth::Ticks, Tag::Root | Tag::Cell | Tag::Object | Tag::TakeOff | Tag::Steered) => {
                if let Some(tick) = &mut self.tick {
                    tick.add(record, &mut self.setups)?;
                }
            }
            (Depth::Calls, Tag::Call) => {
                self.interrupt();
                self.calls.enter(record)?;
            }
            (Depth::Calls, Tag::Return) => self.calls.leave(record, client)?,
            (
                Depth::Roundings,
                Tag::Start | Tag::Play | Tag::Advance | Tag::Played | Tag::Jump | Tag::Rise,
            ) => {
                self.roundings.get_or_insert_default().add(record)?;
            }
            (_, Tag::Start | Tag::Done | Tag::Update) => self.interrupt(),
            _ => return Err(DAMAGED),
        }
        Ok(())
    }

    fn end_tick(&mut self, record: &Record) -> Result<(), Flaw> {
        let after = read_state(record)?;
        if let Some(tick) = self.tick.take() {
            let line = tick.line;
            if let Err(flaw) = self.segments.add(tick, after) {
                self.dropped_ticks.add(flaw, 1, line);
            }
        }
        Ok(())
    }

    fn drop_record(&mut self, flaw: Flaw, line: usize) {
        self.dropped_records.add(flaw, 1, line);
        self.interrupt();
    }

    /// Drops the tick or call that is under way, since what comes next may not belong to it.
    fn interrupt(&mut self) {
        self.segments.cut();
        if let Some(tick) = self.tick.take() {
            self.dropped_ticks.add(INCOMPLETE, 1, tick.line);
        }
        if let Some(line) = self.roundings.as_mut().and_then(Roundings::abandon) {
            self.dropped_ticks.add(INCOMPLETE, 1, line);
        }
        if let Some(line) = self.calls.abandon() {
            self.dropped_calls.add(INCOMPLETE, 1, line);
        }
    }
}

/// The counters of a log from `oracle record counters`, and notes on how the recording ended and
/// what was dropped.
///
/// # Errors
/// If it is no such log, is of another depth, or is of a script that met the wrong client.
pub fn read_counters(source: &Source) -> Result<(Counters, Vec<String>)> {
    let recording = Recording::open(source)?;
    let notes = recording.notes();
    let cause = "this log holds no counters: `oracle record counters` writes the script for them";
    let counters = recording
        .counters
        .ok_or_else(|| Error::new(cause).in_file(source))?;
    Ok((counters, notes))
}
