//! The command line: a file for each command.
//!
//! Results go to standard output and everything else to standard error.

mod arguments;
mod balance;
mod check;
mod explain;
mod new;
mod output;
mod plan;
mod progress;
mod report;
mod roll;
mod run;
mod schema;
mod sensitivity;
mod serve;
mod solve;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::problem::Result;

/// Odds and balance reports for magic-item crafting in tabletop games.
#[derive(Parser)]
#[command(name = "craftodds", version, max_term_width = 100, after_help = START)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const START: &str = "\
To start:
  craftodds serve                       a page in the browser; no files needed
  craftodds new shadowrun/preparation   a scenario to edit
  craftodds run preparation.toml        its odds";

#[derive(Subcommand)]
enum Command {
    /// Show the odds of scenarios, and how those of one attempt differ
    Run(run::Run),
    /// Write the odds as CSV, JSON, charts, Markdown and one offline HTML page
    Report(report::Report),
    /// Play one attempt with real dice, and tell it step by step
    Roll(roll::Roll),
    /// List the attempts, describe one, or show the rules in force for a scenario
    Explain(explain::Explain),
    /// Write a commented scenario that runs as it is
    New(new::New),
    /// Say how to spend Edge, Willpower, Bennies or artha, and what each point is worth
    Plan(plan::Plan),
    /// Rank what one step of each number, and each other choice, is worth
    Sensitivity(sensitivity::Sensitivity),
    /// Find the values of some keys that meet a claim, or the best ones
    Solve(solve::Solve),
    /// Say whether homebrew is fairly priced, and what price would be
    Balance(balance::Balance),
    /// Hold scenarios to their checks and to a baseline; for CI
    Check(check::Check),
    /// Do all this live in a browser
    Serve(serve::Serve),
    /// Print a JSON Schema of scenario files, for editors
    Schema(schema::Schema),
    /// Print a script that completes commands in a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

/// How a command ended, short of an error.
#[derive(Clone, Copy)]
enum Exit {
    Fine = 0,
    /// A check failed or is undecided, or a target is out of reach.
    Unmet = 1,
    BadInput = 2,
}

fn dispatch(command: Command) -> Result<Exit> {
    match command {
        Command::Run(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Roll(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Plan(command) => command.run(),
        Command::Sensitivity(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Balance(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Schema(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "craftodds", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Fine)
        }
    }
}

/// Runs the `craftodds` command with this process's arguments.
pub fn main() -> ExitCode {
    // Windows shells leave `*.toml` for the program to expand.
    let exit = dispatch(Cli::parse_from(wild::args_os()).command).unwrap_or_else(|error| {
        output::complain(&error);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
