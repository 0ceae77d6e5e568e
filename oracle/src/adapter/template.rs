//! The files of a new adapter.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use asheron_formats::{Error, Result};
use tempfile::NamedTempFile;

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
    pub run: &'static str,
}

pub const CSHARP: Template = Template {
    fixed: &[
        ("Adapter.csproj", text!("csharp/Adapter.csproj")),
        ("Json.cs", text!("csharp/Json.cs")),
        ("Messages.cs", text!("csharp/Messages.cs")),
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
        ("src/protocol.rs", text!("rust/protocol.rs")),
    ],
    port: "src/my_port.rs",
    blank: text!("rust/my_port.rs"),
    example: text!("rust/example.rs"),
    build: "cargo build",
    run: "target/debug/adapter",
};

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Written,
    Unchanged,
    /// It was there, with other contents.
    Kept,
}

impl Template {
    /// Writes the files that `folder` lacks, and touches no other.
    pub fn write(&self, folder: &Path, example: bool) -> Result<Vec<(PathBuf, Fate)>> {
        let port = (self.port, if example { self.example } else { self.blank });
        let write =
            |&(name, text): &(&str, &str)| {
                let path = folder.join(name);
                match write_new(&path, text) {
                    Ok(fate) => Ok((path, fate)),
                    Err(error) => Err(Error::new(format_args!("cannot be written: {error}"))
                        .in_file(path.display())),
                }
            };
        self.fixed.iter().chain([&port]).map(write).collect()
    }
}

fn write_new(path: &Path, text: &str) -> io::Result<Fate> {
    match fs::read(path) {
        Ok(bytes) if bytes == text.as_bytes() => return Ok(Fate::Unchanged),
        Ok(_) => return Ok(Fate::Kept),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let folder = path.parent().expect("the path was joined to a folder");
    fs::create_dir_all(folder)?;
    // Made as any other file is, since a temporary one would be private to its owner.
    let mut file: NamedTempFile =
        tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.persist_noclobber(path)?;
    Ok(Fate::Written)
}
