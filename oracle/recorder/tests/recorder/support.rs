use asheron_formats::{Library, Source, WorldLoader};
use asheron_physics::quirks::Quirks;
use asheron_recorder::{Depth, RecordedScenario, RecordedScenarios, Recording, Script, Signature};

pub use asheron_testkit::cdb::*;
use asheron_testkit::{Folder, conforming, exact};
use serde_json::Value;

pub fn faithful(name: &str) -> Session {
    Session::of(name, Quirks::NONE)
}

/// The log of a whole session, and its world.
pub struct Log {
    pub text: String,
    folder: Folder,
    library: Library,
}

impl Log {
    pub fn record(session: &Session, build: Build, depth: Depth, functions: &[u32]) -> Self {
        let script = Script {
            client: asheron_recorder::Client::with_checksum(build.checksum).unwrap(),
            depth,
            functions: functions
                .iter()
                .map(|&it| Signature::at(it).unwrap())
                .collect(),
            updates: session.frames.len() as u32,
        };
        let folder = Folder::new();
        folder.write(
            "world.json",
            serde_json::to_vec(&session.case.world.file).unwrap(),
        );
        let loader = WorldLoader::new(&[folder.path("world.json")], None).unwrap();
        Log {
            text: Debugger::run(&script.to_string(), &mut Client::new(build, session)),
            folder,
            library: Library::default().with_loader(loader),
        }
    }

    pub fn of_ticks(session: &Session, build: Build) -> Self {
        Log::record(session, build, Depth::Ticks, &[])
    }

    pub fn source(&self) -> Source {
        Source::Disk(self.folder.write("run.log", &self.text).path("run.log"))
    }

    pub fn read(&self) -> Recording {
        Recording::open(&self.source()).unwrap()
    }

    pub fn scenarios(&self) -> (Recording, Vec<RecordedScenario>) {
        let mut recording = self.read();
        let recorded = RecordedScenarios::new(&mut recording, "run", self.library.loader());
        (recording, recorded.unwrap().scenarios)
    }

    /// The `result/1` of a comparison with `physics`, in which nothing differs in any bit.
    #[track_caller]
    pub fn diff(&self) -> Value {
        let path = self.folder.write("run.log", &self.text).path("run.log");
        conforming(&path, &self.library, &exact())
    }

    /// So many ticks or calls are checked, and none is skipped.
    #[track_caller]
    pub fn assert_exact(&self, count: usize) {
        let result = self.diff();
        let summary = &result["summary"];
        assert_eq!(
            [&summary["exact"], &summary["skipped"]],
            [count, 0],
            "{result:#}"
        );
        assert_eq!(result["inputs"][0]["checks"][0]["expected"], "retail");
    }
}

pub fn ticks_in(scenarios: &[RecordedScenario]) -> usize {
    scenarios.iter().map(|it| it.frames.len()).sum()
}
