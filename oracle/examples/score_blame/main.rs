//! Measures blame on faulty builds that are made by editing the source of `physics`.
//!
//! `score_blame [odd|even|holes|NUMBER...]` needs the `oracle` binary of the same profile. The
//! odd mutants are for tuning and the even ones for scoring. `holes` takes the mutants that no core
//! scenario notices, and holds them against the whole corpus.
//!
//! `score_blame port FOLDER` measures it on the traces of a real port instead.

mod mutants;
mod real_port;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use rayon::prelude::*;
use serde_json::Value;

use self::mutants::Mutant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A mutant that takes longer than this over the scenarios is taken to hang.
const PATIENCE: Duration = Duration::from_secs(60);

enum Fate {
    Broke,
    Unnoticed,
    /// The place of its function among the suspects, from 0, and the first suspect.
    Blamed(Option<usize>, String),
}

struct Bench {
    workspace: PathBuf,
    copy: PathBuf,
    oracle: PathBuf,
}

fn main() -> Result<()> {
    let words: Vec<String> = env::args().skip(1).collect();
    if let [word, folder] = &words[..]
        && word == "port"
    {
        return real_port::score(Path::new(folder));
    }
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let bench = Bench {
        copy: workspace.join("target/mutants"),
        oracle: env::current_exe()?
            .parent()
            .ok_or("no folder")?
            .join("../oracle"),
        workspace,
    };
    let all = mutants::list(&bench.workspace)?;
    // That feature turns the shortcuts off, which would go round some of the mutants.
    let tracer = "-p asheron-scenario --example trace_core --features asheron-physics/quirks";
    let viable = bench.build(all.iter().collect(), &tracer.split(' ').collect::<Vec<_>>())?;
    let sound = bench.trace(0)?.ok_or("the build fails with no mutant on")?;

    if words == ["holes"] {
        return bench.find_holes(viable, &sound);
    }
    let is_chosen = |mutant: &&Mutant| {
        let half = ["even", "odd"][mutant.number % 2];
        words.is_empty()
            || words
                .iter()
                .any(|w| w == half || *w == mutant.number.to_string())
    };
    let mut places = Vec::new();
    for mutant in viable.into_iter().filter(is_chosen) {
        let verdict = match bench.try_mutant(mutant, &sound)? {
            Fate::Broke => "crashes or hangs".to_owned(),
            Fate::Unnoticed => "unnoticed".to_owned(),
            Fate::Blamed(place, first) => {
                places.push((mutant.is_a_slip, place));
                format!("{}, first {first}", rank_in_words(place))
            }
        };
        println!(
            "{:3} {} {verdict}: {}",
            mutant.number, mutant.address, mutant.change
        );
    }
    for (name, kinds) in [
        ("slips", &[true][..]),
        ("operators", &[false]),
        ("all", &[true, false]),
    ] {
        let of_kind = places.iter().filter(|(kind, _)| kinds.contains(kind));
        print_score(name, &of_kind.map(|&(_, place)| place).collect::<Vec<_>>());
    }
    Ok(())
}

fn rank_in_words(place: Option<usize>) -> String {
    place.map_or("not named".to_owned(), |place| {
        format!("rank {}", place + 1)
    })
}

fn print_score(name: &str, places: &[Option<usize>]) {
    let within = |most| places.iter().flatten().filter(|&&p| p < most).count();
    let (all, first, five) = (places.len(), within(1), within(5));
    println!("{name}: of {all}, {first} first and {five} in the first five");
}

impl Bench {
    /// Builds the mutants into the copy, less those that do not compile. Returns the rest.
    fn build<'a>(&self, mut mutants: Vec<&'a Mutant>, target: &[&str]) -> Result<Vec<&'a Mutant>> {
        let unviable = self.copy.join("unviable.txt");
        let mut known = fs::read_to_string(&unviable).unwrap_or_default();
        loop {
            mutants.retain(|mutant| !known.lines().any(|line| line == mutant.change));
            mutants::write_schema(&self.workspace, &self.copy, &mutants)?;
            let mut cargo = Command::new(env!("CARGO"));
            cargo
                .args(["build", "--message-format", "short"])
                .args(target);
            let output = cargo
                .current_dir(&self.copy)
                .env_remove("CARGO_TARGET_DIR")
                .output()?;
            if output.status.success() {
                return Ok(mutants);
            }
            let log = String::from_utf8_lossy(&output.stderr);
            let failed: Vec<usize> = log
                .lines()
                .filter_map(|line| self.mutant_in(line))
                .collect();
            if failed.is_empty() {
                return Err(log.into());
            }
            for mutant in mutants
                .iter()
                .filter(|mutant| failed.contains(&mutant.number))
            {
                eprintln!("{} does not compile: {}", mutant.number, mutant.change);
                known += &format!("{}\n", mutant.change);
            }
            fs::write(&unviable, &known)?;
        }
    }

    /// The mutant that a line of the compiler's finds an error in.
    fn mutant_in(&self, message: &str) -> Option<usize> {
        let mut place = message.split_once(": error")?.0.split(':');
        let source = fs::read_to_string(self.copy.join(place.next()?)).ok()?;
        let line = source
            .lines()
            .nth(place.next()?.parse::<usize>().ok()? - 1)?;
        line.rsplit_once("// ")?.1.parse().ok()
    }

    /// Runs a program of the copy with a mutant on, and gives its exit status unless it hangs.
    fn run(&self, number: usize, command: &mut Command) -> Result<Option<i32>> {
        command
            .env("MUTANT", number.to_string())
            .stderr(Stdio::null());
        let (mut child, started) = (command.spawn()?, Instant::now());
        while started.elapsed() < PATIENCE {
            if let Some(status) = child.try_wait()? {
                return Ok(status.code());
            }
            thread::sleep(Duration::from_millis(20));
        }
        child.kill()?;
        child.wait()?;
        Ok(None)
    }

    fn trace_file(&self, number: usize) -> PathBuf {
        self.copy.join(format!("target/{number}.jsonl"))
    }

    /// The traces of all core scenarios.
    fn trace(&self, number: usize) -> Result<Option<Vec<u8>>> {
        let mut command = Command::new(self.copy.join("target/debug/examples/trace_core"));
        command.stdout(File::create(self.trace_file(number))?);
        let has_ended = self.run(number, &mut command)? == Some(0);
        Ok(has_ended
            .then(|| fs::read(self.trace_file(number)))
            .transpose()?)
    }

    fn try_mutant(&self, mutant: &Mutant, sound: &[u8]) -> Result<Fate> {
        let file = self.trace_file(mutant.number);
        let fate = match self.trace(mutant.number)? {
            None => Fate::Broke,
            Some(traces) if traces == sound => Fate::Unnoticed,
            Some(_) => {
                let mut diff = Command::new(&self.oracle);
                let output = diff
                    .args(["diff", "--exact", "--format", "json"])
                    .arg(&file)
                    .output()?;
                fs::write(file.with_extension("json"), &output.stdout)?;
                let result: Value = serde_json::from_slice(&output.stdout)?;
                let suspects = result["suspects"].as_array().ok_or("no suspects")?;
                let place = suspects.iter().position(|s| s["address"] == mutant.address);
                Fate::Blamed(place, result["suspects"][0]["function"].to_string())
            }
        };
        fs::remove_file(file)?;
        Ok(fate)
    }

    fn find_holes(&self, viable: Vec<&Mutant>, sound: &[u8]) -> Result<()> {
        let is_unnoticed = |mutant: &&Mutant| {
            let traces = self.trace(mutant.number).ok().flatten();
            fs::remove_file(self.trace_file(mutant.number)).is_ok()
                && traces.as_deref() == Some(sound)
        };
        let unnoticed = viable.into_par_iter().filter(is_unnoticed).collect();
        for mutant in self.build(unnoticed, &["-p", "asheron-oracle"])? {
            let mut diff = Command::new(self.copy.join("target/debug/oracle"));
            diff.args(["diff", "--exact", "--no-blame"])
                .stdout(Stdio::null());
            let verdict = match self.run(mutant.number, &mut diff)? {
                Some(0) => "A HOLE",
                Some(_) => "noticed by the rest of the corpus",
                None => "too slow to tell",
            };
            println!(
                "{:3} {} {verdict}: {}",
                mutant.number, mutant.address, mutant.change
            );
        }
        Ok(())
    }
}
