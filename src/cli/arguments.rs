//! The command line.

use std::convert::Infallible;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use tacflow::cfg::Leaders;
use tacflow::dataflow::{Def, Order, Stop, Update};
use tacflow::options::{LiveOut, VariableKind};
use tacflow::solved::AnalysisName;
use tacflow::ssa::Form;
use tacflow::syntax::Language;
use tacflow::{Options, limits};

#[derive(Debug, Parser)]
#[command(version, about)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print the blocks, the edges and every liveness pass as JSON
    Analyze {
        #[command(flatten)]
        program: Program,
    },
    /// Print each block's use, def, in and out
    Liveness {
        #[command(flatten)]
        output: SetsOutput,
        #[command(flatten)]
        program: Program,
    },
    /// Print the sets of another analysis, as liveness does
    Dataflow {
        /// Which analysis
        #[arg(long, value_name = "NAME")]
        analysis: AnalysisName,
        #[command(flatten)]
        output: SetsOutput,
        #[command(flatten)]
        program: Program,
    },
    /// Print the control-flow graph
    Cfg {
        #[command(flatten)]
        output: GraphOutput,
        #[command(flatten)]
        program: Program,
    },
    /// Print a worksheet, as a web page
    Worksheet {
        /// Ask for this analysis, and not for liveness
        #[arg(long, value_name = "NAME")]
        analysis: Option<AnalysisName>,
        /// Fill in the answers
        #[arg(long)]
        key: bool,
        /// Draw ENTRY and EXIT nodes
        #[arg(long)]
        entry_exit: bool,
        #[command(flatten)]
        program: Program,
    },
    /// Mark answer files, written as liveness prints; exit with 1 if any set is wrong
    Check {
        /// How to write the marks
        #[arg(long, value_enum, default_value_t)]
        format: MarksFormat,
        #[command(flatten)]
        program: Program,
        /// The answer files
        #[arg(required = true)]
        answers: Vec<PathBuf>,
    },
    /// Print dominators, frontiers, loops, critical edges and frequencies
    Structure {
        /// How to write them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        program: Program,
    },
    /// Print the program in SSA form, as text that tacflow reads back
    Ssa {
        /// Which phis to keep
        #[arg(long, value_enum, default_value_t)]
        form: Form,
        #[command(flatten)]
        program: Program,
    },
    /// Print dead stores, interference and an assignment of registers
    Registers {
        /// How many registers there are
        #[arg(short, value_name = "N", value_parser = value_parser!(u32).range(1..))]
        k: u32,
        /// How to write them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        program: Program,
    },
    /// Run the program, and print what it prints
    Run {
        /// An input: n=5, n=5,7 for several reads, or a=[3,1,4] for an array
        #[arg(long, value_name = "NAME=VALUE")]
        set: Vec<String>,
        /// Stop after this many statements
        #[arg(long, value_name = "N", default_value_t = limits::RUN_STEPS)]
        #[arg(value_parser = value_parser!(u64).range(..=limits::RUN_STEPS))]
        max_steps: u64,
        #[command(flatten)]
        program: Program,
        /// The function's arguments, and then values for its read statements
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// List the paths from the entry, 1,000 at a time
    Paths {
        /// How to write them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        /// Leave out the first N paths
        #[arg(long, value_name = "N", default_value_t)]
        skip: usize,
        #[command(flatten)]
        program: Program,
    },
}

impl Command {
    pub fn program(&self) -> &Program {
        match self {
            Self::Analyze { program }
            | Self::Liveness { program, .. }
            | Self::Dataflow { program, .. }
            | Self::Worksheet { program, .. }
            | Self::Check { program, .. }
            | Self::Cfg { program, .. }
            | Self::Structure { program, .. }
            | Self::Ssa { program, .. }
            | Self::Registers { program, .. }
            | Self::Run { program, .. }
            | Self::Paths { program, .. } => program,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum GraphFormat {
    #[default]
    Text,
    Dot,
    Svg,
    Tikz,
}

#[derive(Debug, Args)]
pub struct GraphOutput {
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    pub format: GraphFormat,
    /// Draw ENTRY and EXIT nodes
    #[arg(long)]
    pub entry_exit: bool,
    /// Open each block into its data-flow graph (with --format dot)
    #[arg(long, conflicts_with_all = ["entry_exit", "step"])]
    pub dataflow: bool,
    /// Show the live sets at this step of the Data flow lesson; past the last step is the answer
    #[arg(long, value_name = "N")]
    pub step: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum SetsFormat {
    #[default]
    Text,
    Json,
    Markdown,
    Latex,
    Csv,
}

#[derive(Debug, Args)]
pub struct SetsOutput {
    /// Print every pass first, as the other formats always do
    #[arg(long)]
    pub trace: bool,
    /// How to write them
    #[arg(long, value_enum, default_value_t)]
    pub format: SetsFormat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum MarksFormat {
    #[default]
    Text,
    Csv,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

// What every command takes.
#[derive(Debug, Args)]
pub struct Program {
    /// The program, or - for standard input
    pub file: PathBuf,
    /// The function to analyse [default: main, or else the first]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// The language of the program [default: recognised]
    #[arg(long)]
    language: Option<Language>,
    #[command(flatten)]
    conventions: Conventions,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Conventions")]
struct Conventions {
    /// Which statements start a block
    #[arg(long, value_enum, default_value_t)]
    leaders: Leaders,
    /// Give each test a block of its own
    #[arg(long)]
    separate_conditions: bool,
    /// The number of the first block
    #[arg(long, value_name = "0|1", default_value_t, value_parser = value_parser!(u8).range(0..=1))]
    first_block: u8,
    /// The order in which blocks are visited [default: the way that facts travel]
    #[arg(long)]
    order: Option<Order>,
    /// Which written variables are in def
    #[arg(long, value_enum, default_value_t)]
    def: Def,
    /// Which set a visit updates first
    #[arg(long, value_enum, default_value_t)]
    update: Update,
    /// What ends the passes
    #[arg(long, value_enum, default_value_t)]
    stop: Stop,
    /// What is live at exit: names separated by commas, all, or non-temporaries
    #[arg(long, value_name = "NAMES", value_parser = live_out)]
    live_out: Option<LiveOut>,
    /// Names to leave out of the sets, separated by commas
    #[arg(long, value_name = "NAMES")]
    ignore: Vec<String>,
}

impl Program {
    pub fn options(&self) -> Options {
        let Conventions {
            leaders, separate_conditions, first_block, order, def, update, stop, ..
        } = self.conventions;
        Options {
            leaders,
            separate_conditions,
            first_block,
            order,
            def,
            update,
            stop,
            live_out: self.conventions.live_out.clone(),
            ignore: self.conventions.ignore.iter().flat_map(|list| names(list)).collect(),
            function: self.function.clone(),
            language: self.language.or(self
                .file
                .extension()
                .is_some_and(|extension| extension == "py")
                .then_some(Language::Python)),
        }
    }
}

fn live_out(text: &str) -> Result<LiveOut, Infallible> {
    Ok(match text {
        "all" => LiveOut::Kind(VariableKind::All),
        "non-temporaries" | "nonTemporaries" => LiveOut::Kind(VariableKind::NonTemporaries),
        _ => LiveOut::Names(names(text)),
    })
}

fn names(list: &str) -> Vec<String> {
    list.split([',', ' ']).filter(|name| !name.is_empty()).map(String::from).collect()
}
