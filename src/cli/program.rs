//! What every command takes: a program, and the conventions to work it under.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use tacflow::cfg::Leaders;
use tacflow::dataflow::{Abstraction, Def, Order, Stop, Top, Update, Widening};
use tacflow::registers::{Coalescing, Rules, Ties};
use tacflow::study::{LiveOut, Options, PRESETS, Preset, VariableKind};
use tacflow::syntax::{
    Addressing, Branches, Conditions, Language, LoopTest, Results, Targets, Translation,
};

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
    pub course: Course,
}

/// The conventions, whatever the program.
#[derive(Debug, Args)]
pub struct Course {
    #[command(flatten)]
    conventions: Conventions,
    #[command(flatten)]
    shape: Shape,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Three-address code from structured code")]
struct Shape {
    /// Analyse that, and not the code as it is written
    #[arg(long)]
    lowered: bool,
    /// What a condition becomes [default: jumps]
    #[arg(long)]
    conditions: Option<Conditions>,
    /// How a test jumps [default: if-false]
    #[arg(long)]
    branches: Option<Branches>,
    /// Where a loop has its test [default: top]
    #[arg(long)]
    loop_test: Option<LoopTest>,
    /// What is between an array's brackets [default: indices]
    #[arg(long)]
    addressing: Option<Addressing>,
    /// What a jump names [default: labels]
    #[arg(long)]
    targets: Option<Targets>,
    /// Where the last operator of an assignment puts its result [default: direct]
    #[arg(long)]
    results: Option<Results>,
}

impl Shape {
    fn over(&self, preset: Translation) -> Translation {
        Translation {
            conditions: self.conditions.unwrap_or(preset.conditions),
            branches: self.branches.unwrap_or(preset.branches),
            loop_test: self.loop_test.unwrap_or(preset.loop_test),
            addressing: self.addressing.unwrap_or(preset.addressing),
            targets: self.targets.unwrap_or(preset.targets),
            results: self.results.unwrap_or(preset.results),
        }
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Conventions")]
struct Conventions {
    /// A textbook's conventions, which the flags below override
    #[arg(long, value_name = "NAME", value_parser = preset(), default_value = PRESETS[0].name)]
    preset: &'static Preset,
    /// Which statements start a block [default: labels]
    #[arg(long)]
    leaders: Option<Leaders>,
    /// Give each test a block of its own
    #[arg(long)]
    separate_conditions: bool,
    /// The number of the first block [default: 0]
    #[arg(long, value_name = "0|1", value_parser = value_parser!(u8).range(0..=1))]
    first_block: Option<u8>,
    /// The order in which blocks are visited [default: the way that facts travel]
    #[arg(long)]
    order: Option<Order>,
    /// Which written variables are in def [default: anywhere]
    #[arg(long)]
    def: Option<Def>,
    /// Which set a visit updates first [default: out-first]
    #[arg(long)]
    update: Option<Update>,
    /// What ends the passes [default: any-change]
    #[arg(long)]
    stop: Option<Stop>,
    /// What is live at exit: names separated by commas, all, or non-temporaries
    #[arg(long, value_name = "NAMES", value_parser = live_out)]
    live_out: Option<LiveOut>,
    /// Names to leave out of the sets, separated by commas
    #[arg(long, value_name = "NAMES")]
    ignore: Vec<String>,
    /// Let passes take every input to be an integer, too small for anything to overflow
    #[arg(long)]
    small_integers: bool,
    /// Give each back edge a natural loop of its own
    #[arg(long)]
    loop_per_edge: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Analyses")]
pub struct Analysis {
    /// A file of rules for an analysis of your own
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// What ⊤ stands for [default: unreached for constants, and else unknown]
    #[arg(long)]
    top: Option<Top>,
    /// Learn nothing from the conditions of branches
    #[arg(long)]
    ignore_conditions: bool,
    /// Where intervals are widened
    #[arg(long, value_enum, default_value_t)]
    widening: Widening,
    /// Widen to the function's constants before infinity
    #[arg(long)]
    to_constants: bool,
    /// Do not narrow after widening
    #[arg(long)]
    no_narrowing: bool,
}

impl Analysis {
    pub fn abstraction(&self) -> Abstraction {
        let &Self { top, ignore_conditions, widening, to_constants, no_narrowing, .. } = self;
        Abstraction { top, ignore_conditions, widening, to_constants, no_narrowing }
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Allocation")]
pub struct Allocation {
    /// Allocate each web of a variable on its own
    #[arg(long)]
    by_web: bool,
    /// When the two ends of a copy are merged
    #[arg(long, value_enum, default_value_t)]
    coalescing: Coalescing,
    /// Spill whatever is picked to, as Chaitin does
    #[arg(long)]
    pessimistic: bool,
    /// Which node goes first, where several can
    #[arg(long, value_enum, default_value_t)]
    ties: Ties,
    /// The names that are registers already, separated by commas
    #[arg(long, value_name = "NAMES", alias = "precolored")]
    precoloured: Vec<String>,
    /// The registers that a call overwrites, separated by commas
    #[arg(long, value_name = "NAMES")]
    clobbered: Vec<String>,
}

impl Allocation {
    pub fn rules(&self) -> Rules {
        let &Self { by_web, coalescing, pessimistic, ties, .. } = self;
        let [precoloured, clobbered] =
            [&self.precoloured, &self.clobbered].map(|lists| names(&lists.join(",")));
        Rules { by_web, coalescing, pessimistic, ties, precoloured, clobbered }
    }
}

impl Program {
    pub fn options(&self) -> Options {
        let language = self.language.or(language_of(&self.file));
        Options { function: self.function.clone(), language, ..self.course.options() }
    }
}

impl Course {
    pub fn preset(&self) -> &'static Preset {
        self.conventions.preset
    }

    pub fn options(&self) -> Options {
        let (given, preset) = (&self.conventions, self.preset().options);
        Options {
            leaders: given.leaders.unwrap_or(preset.leaders),
            separate_conditions: given.separate_conditions,
            first_block: given.first_block.unwrap_or(preset.first_block),
            order: given.order.or(preset.order),
            def: given.def.unwrap_or(preset.def),
            update: given.update.unwrap_or(preset.update),
            stop: given.stop.unwrap_or(preset.stop),
            live_out: given.live_out.clone(),
            ignore: given.ignore.iter().flat_map(|list| names(list)).collect(),
            function: None,
            language: None,
            small_integers: given.small_integers,
            lowered: self.shape.lowered,
            allocation: Rules::default(),
            values: Abstraction::default(),
            loop_per_edge: given.loop_per_edge,
            translation: self.shape.over(self.preset().translation),
        }
    }
}

/// The language that a file's name gives away.
pub fn language_of(file: &Path) -> Option<Language> {
    match file.extension()?.to_str()? {
        "py" => Some(Language::Python),
        "c" | "cpp" | "java" | "pas" | "tip" => Some(Language::Structured),
        _ => None,
    }
}

fn preset() -> impl TypedValueParser<Value = &'static Preset> {
    let names =
        PRESETS.iter().map(|preset| PossibleValue::new(preset.name).help(preset.description));
    PossibleValuesParser::new(names).try_map(|name| Preset::named(&name))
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
