//! The files of a new adapter.

use std::fs;
use std::path::{Path, PathBuf};

use asheron_formats::{Result, write_files};

macro_rules! text {
    ($path:literal) => {
        include_str!(concat!("../../templates/", $path))
    };
}

pub struct Template {
    /// By their paths in the adapter's folder.
    fixed: &'static [(&'static str, &'static str)],
    /// The path of the porter's own file.
    pub port: &'static str,
    blank: &'static str,
    example: &'static str,
    /// The commands that build and run it, in its folder.
    pub build: &'static str,
    run: &'static str,
}

pub const CPP: Template = Template {
    fixed: &[
        ("CMakeLists.txt", text!("cpp/CMakeLists.txt")),
        ("json.cpp", text!("cpp/json.cpp")),
        ("json.hpp", text!("cpp/json.hpp")),
        ("messages.hpp", text!("cpp/messages.hpp")),
        ("motion.hpp", text!("cpp/motion.hpp")),
        ("protocol.cpp", text!("cpp/protocol.cpp")),
        ("protocol.hpp", text!("cpp/protocol.hpp")),
        ("replies.hpp", text!("cpp/replies.hpp")),
        ("requests.hpp", text!("cpp/requests.hpp")),
        ("resolver.hpp", text!("cpp/resolver.hpp")),
        ("scenario.hpp", text!("cpp/scenario.hpp")),
    ],
    port: "my_port.cpp",
    blank: text!("cpp/my_port.cpp"),
    example: text!("cpp/example.cpp"),
    build: "g++ -std=c++17 *.cpp -o adapter",
    run: "./adapter",
};
pub const CSHARP: Template = Template {
    fixed: &[
        ("Adapter.csproj", text!("csharp/Adapter.csproj")),
        ("Json.cs", text!("csharp/Json.cs")),
        ("Messages.cs", text!("csharp/Messages.cs")),
        ("Motion.cs", text!("csharp/Motion.cs")),
        ("Program.cs", text!("csharp/Program.cs")),
        ("Protocol.cs", text!("csharp/Protocol.cs")),
    ],
    port: "MyPort.cs",
    blank: text!("csharp/MyPort.cs"),
    example: text!("csharp/Example.cs"),
    build: "dotnet build -o out",
    run: "dotnet out/Adapter.dll",
};
pub const RUST: Template = Template {
    fixed: &[
        // Under its own name, it would make `cargo package` leave its folder out.
        ("Cargo.toml", text!("rust/Cargo.toml.in")),
        ("src/main.rs", text!("rust/main.rs")),
        ("src/messages.rs", text!("rust/messages.rs")),
        ("src/motion.rs", text!("rust/motion.rs")),
        ("src/protocol.rs", text!("rust/protocol.rs")),
        ("src/resolver.rs", text!("rust/resolver.rs")),
    ],
    port: "src/my_port.rs",
    blank: text!("rust/my_port.rs"),
    example: text!("rust/example.rs"),
    build: "cargo build",
    run: "target/debug/adapter",
};

#[derive(Clone, Copy, PartialEq)]
pub enum FileStatus {
    Written,
    Unchanged,
    /// It was there, with other contents.
    Kept,
}

impl Template {
    /// Writes the files that `folder` lacks, and touches no other.
    pub fn write(&self, folder: &Path, example: bool) -> Result<Vec<(PathBuf, FileStatus)>> {
        let port = (self.port, if example { self.example } else { self.blank });
        let project = text!("oracle.toml.in").replace("{run}", self.run);
        let (mut statuses, mut absent) = (Vec::new(), Vec::new());
        for &(name, text) in self
            .fixed
            .iter()
            .chain([&port, &("oracle.toml", &*project)])
        {
            let path = folder.join(name);
            let status = match fs::read(&path) {
                Ok(there) if there == text.as_bytes() => FileStatus::Unchanged,
                _ if path.is_file() || path.is_symlink() => FileStatus::Kept,
                _ => FileStatus::Written,
            };
            absent.extend((status == FileStatus::Written).then(|| (path.clone(), text)));
            statuses.push((path, status));
        }
        write_files(&absent)?;
        Ok(statuses)
    }
}
