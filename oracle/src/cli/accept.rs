use asheron_analysis::{Progress, acceptance};
use asheron_formats::{Error, Result};
use asheron_report::text::{Text, bold, printable};
use asheron_results::Cause;
use asheron_results::values::join;

use super::judging::threads;
use super::output::{Status, print};
use super::progress::RunBar;
use super::project::Project;
use super::question::Question;

/// Accept one of the causes that `diff` finds as a difference that you want, with a reason
#[derive(clap::Args)]
#[command(
    after_help = "It asks what `oracle diff` would, so give it the same inputs and flags.

Examples:
  oracle accept 2 --reason \"our stairs are easier to climb\"
  oracle accept CPhysicsObj::calc_friction --reason \"ice is slicker here\" --live \"myport serve\""
)]
pub struct Args {
    /// The cause's number, its function, or the name of its known bug
    cause: String,
    /// Why your port differs there
    #[arg(long, value_name = "TEXT", value_parser = reason)]
    reason: String,
    #[command(flatten)]
    question: Question,
}

fn reason(text: &str) -> Result<String, &'static str> {
    let text = Some(text.trim()).filter(|it| !it.is_empty());
    text.map(str::to_owned)
        .ok_or("say why, for whoever reads the file")
}

impl Args {
    pub(super) fn run(mut self, project: &Project) -> Result<Status> {
        self.question.prefer_stored_results(project);
        let question = &self.question;
        question.require_files("accept")?;
        let (options, library) = (question.options(project)?, question.judging.library()?);
        let sources = question.sources();
        let bar = RunBar::start(sources.len());
        let (tell, choose) = (
            |it: Progress<'_>| bar.show(it),
            |it: &[&Cause]| self.choose(it),
        );
        let entry = threads(question.jobs)?
            .install(|| acceptance(sources, &library, &options, tell, &self.reason, choose))?;
        drop(bar);

        let mut out = Text::default();
        out.line(format!(
            "Accepted {}: {}",
            bold(&entry.function),
            printable(&entry.difference)
        ));
        out.line(match entry.exact {
            true => "Your build is now held to retail with that one change, so any other bug still shows.",
            false => "No change to `physics` gives all of its frames, so any other bug in that function will pass with it, up to twice its error.",
        });
        let path = project.accept(entry)?;
        out.line(format!(
            "It is in {}: commit that. The other causes have new numbers.",
            path.display()
        ));
        print(out)?;
        Ok(Status::Clean)
    }

    fn choose(&self, causes: &[&Cause]) -> Result<usize> {
        let is_meant = |&(place, cause): &(usize, &&Cause)| {
            let first = &cause.suspects[0];
            let method = first.function.rsplit("::").next();
            let names = [
                Some(&*first.function),
                method,
                first.quirk.as_deref(),
                Some(&(place + 1).to_string()),
                Some(&first.address.to_string()),
            ]
            .map(|it| it.is_some_and(|it| it.eq_ignore_ascii_case(&self.cause)));
            names.contains(&true)
        };
        let meant = Vec::from_iter(causes.iter().enumerate().filter(is_meant));
        let listed = |(place, cause): (usize, &&Cause)| {
            format!("{}. {}", place + 1, cause.suspects[0].function)
        };
        let (name, all) = (&self.cause, join(causes.iter().enumerate().map(listed)));
        Err(Error::new(match meant[..] {
            [(only, _)] => return Ok(only),
            [] if causes.is_empty() => {
                "this run has no cause, so there is nothing to accept; a --baseline can hold frames that are unexplained".to_owned()
            }
            [] => format!("no cause is {name:?}. They are: {all}"),
            _ => format!("several causes are in {name}, so give a number: {all}"),
        }))
    }
}
