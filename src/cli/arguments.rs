//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use tacflow::coverage::Criterion;
use tacflow::lesson::{Topic, registry};
use tacflow::limits;
use tacflow::practice::{Difficulty, Part};
use tacflow::registers::Method;
use tacflow::transform::ssa::SsaForm;

use crate::program::{Allocation, Analysis, Course, Program};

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
        #[arg(long, value_name = "NAME", value_parser = one_of(registry::analyses()))]
        #[arg(required_unless_present = "rules", conflicts_with = "rules")]
        analysis: Option<&'static Topic>,
        #[command(flatten)]
        output: SetsOutput,
        #[command(flatten)]
        program: Program,
        #[command(flatten)]
        how: Analysis,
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
        /// Which analysis to ask for
        #[arg(long, value_name = "NAME", value_parser = one_of(registry::analyses()))]
        #[arg(default_value = registry::LIVENESS.name, conflicts_with = "rules")]
        analysis: &'static Topic,
        /// Fill in the answers
        #[arg(long)]
        key: bool,
        /// Draw ENTRY and EXIT nodes
        #[arg(long)]
        entry_exit: bool,
        #[command(flatten)]
        program: Program,
        #[command(flatten)]
        how: Analysis,
    },
    /// Print a program to practise a topic on
    Exercise {
        /// The topic, or several separated by commas
        #[arg(long, alias = "topics", value_name = "NAME", value_delimiter = ',', value_parser = one_of(registry::practised()))]
        #[arg(default_value = registry::LIVENESS.name)]
        topic: Vec<&'static Topic>,
        #[command(flatten)]
        kind: Exercises,
    },
    /// Print a right answer file
    Key {
        /// The topic
        #[arg(long, value_name = "NAME", value_parser = one_of(registry::practised()))]
        #[arg(default_value = registry::LIVENESS.name, conflicts_with = "rules")]
        topic: &'static Topic,
        #[command(flatten)]
        program: Program,
        #[command(flatten)]
        how: Analysis,
    },
    /// Mark answer files for a program, or for the folder that assign wrote; exit with 1 if any answer is wrong
    Check {
        /// The topic, for a program
        #[arg(long, value_name = "NAME", value_parser = one_of(registry::practised()))]
        #[arg(default_value = registry::LIVENESS.name, conflicts_with = "rules")]
        topic: &'static Topic,
        #[command(flatten)]
        marking: Marking,
        #[command(flatten)]
        program: Program,
        /// The answer files, or folders of them
        #[arg(required = true)]
        answers: Vec<PathBuf>,
        #[command(flatten)]
        how: Analysis,
    },
    /// Write an exercise, a link, a sheet and a key for each student of a roster
    Assign(Assign),
    /// Print dominators, frontiers, loops, kinds of edge, control dependence and frequencies
    Structure {
        /// How to write them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        program: Program,
    },
    /// Print structured code as three-address code, which tacflow reads back
    Lower {
        #[command(flatten)]
        program: Program,
    },
    /// Print the program in SSA form, as text that tacflow reads back
    Ssa {
        /// Which phis to keep
        #[arg(long, value_enum, default_value_t)]
        form: SsaForm,
        #[command(flatten)]
        program: Program,
    },
    /// Rewrite the program, and print it as text that tacflow reads back
    Optimize {
        /// The passes to apply, in order, separated by commas
        #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = one_of(registry::passes()))]
        #[arg(default_values = registry::DEFAULT_PASSES)]
        passes: Vec<&'static Topic>,
        /// Repeat them until nothing changes
        #[arg(long)]
        repeat: bool,
        /// Give the reason for each step, in comments above the program
        #[arg(long)]
        trace: bool,
        #[command(flatten)]
        program: Program,
    },
    /// Print the DAG of each block
    Dag {
        /// How to write them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        program: Program,
    },
    /// Run two programs on the same inputs; exit with 1 if they differ on one
    Compare {
        /// How to write what was found
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        program: Program,
        /// The second program, such as an optimised form of the first
        other: PathBuf,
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
    /// Allocate registers, and print the program over R0, R1, … and spill[0], spill[1], …
    Allocate {
        /// How many registers there are
        #[arg(short, value_name = "N", value_parser = value_parser!(u32).range(1..))]
        k: u32,
        /// How to hand them out
        #[arg(long, value_enum, default_value_t)]
        method: Method,
        /// Give the reason for each step, in comments above the program
        #[arg(long)]
        trace: bool,
        /// With json, also each function's registers, spills, loads, stores and copies
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        program: Program,
        #[command(flatten)]
        rules: Allocation,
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
        /// With json, also what it returns and how much it does
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        program: Program,
        /// The function's arguments, and then values for its read statements
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// List paths, 1,000 at a time, and tests that cover them
    Paths {
        /// Which paths
        // With its full path, clap takes `Option` for the value, and not for a flag that may be missing.
        #[arg(long, value_parser = kind(), default_value = SIMPLE)]
        kind: std::option::Option<Criterion>,
        /// Say what a run on these inputs covers, as in --run "n=5 a=[3,1]"; not for simple paths
        #[arg(long, value_name = "INPUTS", allow_hyphen_values = true)]
        run: Vec<String>,
        /// How to write them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        /// Leave out the first N paths
        #[arg(long, value_name = "N", default_value_t)]
        skip: usize,
        #[command(flatten)]
        program: Program,
    },
    /// List the topics
    Topics {
        /// With json, also their titles and groups
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

/// What exercises are like.
#[derive(Debug, Args)]
pub struct Exercises {
    /// The same seed always gives the same exercise
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u32,
    /// How much there is to it
    #[arg(long, value_enum, default_value_t)]
    pub difficulty: Difficulty,
    /// Write structured code, and not a listing
    #[arg(long)]
    pub structured: bool,
}

#[derive(Debug, Args)]
pub struct Marking {
    /// Give no credit for a mistake that is carried forward, as for a program's output
    #[arg(long)]
    pub strict: bool,
    /// How to write the marks
    #[arg(long, value_enum, default_value_t)]
    pub format: MarksFormat,
    /// For a class, also write a file of feedback for each student into this folder
    #[arg(long, value_name = "DIR")]
    pub feedback: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Assign {
    /// A table with a column for an id, a name or an email address; or one student on each line
    pub roster: PathBuf,
    /// The topics, separated by commas
    #[arg(long, alias = "topic", required = true, value_name = "NAMES", value_delimiter = ',', value_parser = one_of(registry::practised()))]
    pub topics: Vec<&'static Topic>,
    /// The folder to write, which must not hold another class
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The address of the page, which the links start with
    #[arg(long, value_name = "URL", default_value = "")]
    pub site: String,
    /// The kinds of question that count, separated by commas [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    pub parts: Vec<Part>,
    /// Let the links check answers and give hints
    #[arg(long)]
    pub with_hints: bool,
    #[command(flatten)]
    pub kind: Exercises,
    #[command(flatten)]
    pub course: Course,
}

/// Takes the name of one of some topics.
fn one_of(
    topics: impl Iterator<Item = (&'static str, &'static Topic)>,
) -> impl TypedValueParser<Value = &'static Topic> {
    let topics: Vec<_> = topics.collect();
    let names = topics.iter().map(|(name, topic)| PossibleValue::new(name).help(topic.title));
    PossibleValuesParser::new(names)
        .try_map(move |name| registry::pick(topics.iter().copied(), &name))
}

/// What `--kind` calls the paths from the entry on which no block comes twice.
const SIMPLE: &str = "simple";

/// Takes the name of a criterion, or [`SIMPLE`] for none.
fn kind() -> impl TypedValueParser<Value = Option<Criterion>> {
    let simple =
        PossibleValue::new(SIMPLE).help("Every path from the entry on which no block comes twice");
    let criteria = Criterion::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    PossibleValuesParser::new([simple].into_iter().chain(criteria))
        .map(|name| Criterion::from_str(&name, false).ok())
}

impl Command {
    /// The program that it is about, if any.
    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Check { program, .. } if program.file.is_dir() => None,
            Self::Analyze { program }
            | Self::Key { program, .. }
            | Self::Liveness { program, .. }
            | Self::Dataflow { program, .. }
            | Self::Worksheet { program, .. }
            | Self::Check { program, .. }
            | Self::Cfg { program, .. }
            | Self::Structure { program, .. }
            | Self::Lower { program }
            | Self::Ssa { program, .. }
            | Self::Registers { program, .. }
            | Self::Allocate { program, .. }
            | Self::Run { program, .. }
            | Self::Optimize { program, .. }
            | Self::Dag { program, .. }
            | Self::Compare { program, .. }
            | Self::Paths { program, .. } => Some(program),
            Self::Topics { .. } | Self::Exercise { .. } | Self::Assign(_) => None,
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

#[derive(Clone, Copy, Debug, Args)]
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
    Junit,
    Gradescope,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}
