//! The conventions as people choose among them: one by one, or as a textbook's preset.

use serde::Serialize;
use tsify::Tsify;

use super::{Options, Words};
use crate::cfg::Leaders;
use crate::dataflow::{Def, Order, Stop, Top, Update, Widening};
use crate::registers::{Coalescing, Ties};
use crate::syntax::{
    Addressing, Branches, Conditions, Language, LoopTest, Results, Targets, Translation,
};

/// The conventions of one course or textbook.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Preset {
    /// What `--preset` calls it.
    pub name: &'static str,
    /// What the page calls it.
    pub title: &'static str,
    /// What it sets, in a sentence or two.
    pub description: &'static str,
    /// What it calls a block's local sets.
    pub words: Words,
    /// Whether it draws ENTRY and EXIT.
    pub entry_and_exit: bool,
    /// Its options.
    pub options: Conventions,
    /// The shape of its three-address code.
    pub translation: Translation,
}

/// The [`Options`] that a preset sets.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "`Options` has them all")]
pub struct Conventions {
    pub leaders: Leaders,
    #[tsify(type = "0 | 1")]
    pub first_block: u8,
    pub order: Option<Order>,
    pub def: Def,
    pub update: Update,
    pub stop: Stop,
}

const OWN: Preset = Preset {
    name: "tacflow",
    title: "tacflow's own",
    description: "From B0; every label starts a block; stop when no set changes. Says use and def.",
    words: Words::UseDef,
    entry_and_exit: false,
    options: Conventions {
        leaders: Leaders::Labels,
        first_block: 0,
        order: None,
        def: Def::Anywhere,
        update: Update::OutFirst,
        stop: Stop::AnyChange,
    },
    translation: Translation {
        conditions: Conditions::Jumps,
        branches: Branches::IfFalse,
        loop_test: LoopTest::Top,
        addressing: Addressing::Indices,
        targets: Targets::Labels,
        results: Results::Direct,
    },
};

/// Every preset. The first is the default.
pub const PRESETS: &[Preset] = &[
    OWN,
    Preset {
        name: "dragon",
        title: "Dragon Book style",
        description: "From B1, with ENTRY and EXIT; only jump targets start blocks; def is what is \
                      written before any read; liveness stops when no in changes. Says use and def.",
        entry_and_exit: true,
        options: Conventions {
            leaders: Leaders::Targets,
            first_block: 1,
            def: Def::BeforeUse,
            stop: Stop::InChange,
            ..OWN.options
        },
        translation: Translation {
            branches: Branches::Pair,
            addressing: Addressing::Bytes,
            targets: Targets::From100,
            results: Results::Temporary,
            ..OWN.translation
        },
        ..OWN
    },
    Preset {
        name: "appel",
        title: "Appel style",
        description: "One node per statement, from 1; first node first, and in liveness in before \
                      out. Says use and def.",
        options: Conventions {
            leaders: Leaders::Statements,
            first_block: 1,
            order: Some(Order::Forward),
            update: Update::InFirst,
            ..OWN.options
        },
        translation: Translation {
            branches: Branches::TwoWay,
            addressing: Addressing::Bytes,
            ..OWN.translation
        },
        ..OWN
    },
    Preset {
        name: "cooper",
        title: "Cooper and Torczon style",
        description: "From B0; every label starts a block; first block first. Says UEVar and VarKill.",
        words: Words::UeVar,
        options: Conventions { order: Some(Order::Forward), ..OWN.options },
        translation: Translation {
            conditions: Conditions::Values,
            branches: Branches::TwoWay,
            loop_test: LoopTest::Bottom,
            addressing: Addressing::Bytes,
            ..OWN.translation
        },
        ..OWN
    },
    Preset {
        name: "gen-kill",
        title: "Gen and kill",
        description: "From B1; only jump targets start blocks. Says gen and kill.",
        words: Words::GenKill,
        options: Conventions { leaders: Leaders::Targets, first_block: 1, ..OWN.options },
        ..OWN
    },
];

impl Preset {
    /// The one called `name`.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        PRESETS.iter().find(|preset| preset.name == name).ok_or_else(|| {
            let names: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
            format!("there is no preset {name}; there are: {}", names.join(", "))
        })
    }

    /// Its conventions, and the default of every other option.
    pub fn to_options(&self) -> Options {
        let Conventions { leaders, first_block, order, def, update, stop } = self.options;
        Options {
            leaders,
            first_block,
            order,
            def,
            update,
            stop,
            translation: self.translation,
            ..Options::default()
        }
    }
}

/// One value of a convention.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Choice<T> {
    value: T,
    label: &'static str,
    /// Its label in a forward analysis, where in and out swap roles.
    forward_label: Option<&'static str>,
    detail: Option<&'static str>,
}

/// The values of each convention. Where there is a default, it comes first.
#[derive(Debug, Serialize, Tsify)]
pub struct Choices {
    leaders: Vec<Choice<Leaders>>,
    order: Vec<Choice<Order>>,
    def: Vec<Choice<Def>>,
    update: Vec<Choice<Update>>,
    stop: Vec<Choice<Stop>>,
    words: Vec<Choice<Words>>,
    language: Vec<Choice<Language>>,
    conditions: Vec<Choice<Conditions>>,
    branches: Vec<Choice<Branches>>,
    #[serde(rename = "loopTest")]
    loop_test: Vec<Choice<LoopTest>>,
    addressing: Vec<Choice<Addressing>>,
    targets: Vec<Choice<Targets>>,
    results: Vec<Choice<Results>>,
    coalescing: Vec<Choice<Coalescing>>,
    ties: Vec<Choice<Ties>>,
    top: Vec<Choice<Top>>,
    widening: Vec<Choice<Widening>>,
}

impl Default for Choices {
    fn default() -> Self {
        fn of<T>(value: T, label: &'static str) -> Choice<T> {
            Choice { value, label, forward_label: None, detail: None }
        }
        fn sided<T>(value: T, backward: &'static str, forward: &'static str) -> Choice<T> {
            Choice { forward_label: Some(forward), ..of(value, backward) }
        }
        let explained = |order, label, detail| Choice { detail: Some(detail), ..of(order, label) };
        Self {
            leaders: vec![
                of(Leaders::Labels, "Labels and jump targets"),
                of(Leaders::Targets, "Jump targets only"),
                of(Leaders::Statements, "Every statement"),
            ],
            order: vec![
                of(Order::Backward, "Last block first"),
                of(Order::Forward, "First block first"),
                explained(
                    Order::Postorder,
                    "Postorder",
                    "Of a depth-first search from the entry, jumps first",
                ),
                of(Order::ReversePostorder, "Reverse postorder"),
                explained(
                    Order::Worklist,
                    "Worklist",
                    "Revisit only the blocks whose inputs changed",
                ),
            ],
            def: vec![
                of(Def::Anywhere, "Written anywhere"),
                of(Def::BeforeUse, "Written before any read"),
            ],
            update: vec![
                sided(Update::OutFirst, "out, then in", "in, then out"),
                sided(Update::InFirst, "in, then out", "out, then in"),
            ],
            stop: vec![
                of(Stop::AnyChange, "No set changes"),
                sided(Stop::InChange, "No in changes", "No out changes"),
            ],
            words: vec![
                of(Words::UseDef, "use, def"),
                of(Words::GenKill, "gen, kill"),
                of(Words::UeVar, "UEVar, VarKill"),
            ],
            language: Language::ALL.map(|language| of(language, language.manner().name)).into(),
            conditions: vec![
                of(Conditions::Jumps, "Jumping code"),
                of(Conditions::Values, "Truth values"),
            ],
            branches: vec![
                of(Branches::IfFalse, "One if or ifFalse"),
                of(Branches::Pair, "An if and a goto"),
                of(Branches::TwoWay, "One jump, two targets"),
            ],
            loop_test: vec![of(LoopTest::Top, "At the top"), of(LoopTest::Bottom, "At the bottom")],
            addressing: vec![
                of(Addressing::Indices, "Indices"),
                of(Addressing::Bytes, "Byte offsets"),
            ],
            targets: vec![
                of(Targets::Labels, "Labels"),
                of(Targets::From1, "Lines from 1"),
                of(Targets::From100, "Lines from 100"),
            ],
            results: vec![
                of(Results::Direct, "Into the variable"),
                of(Results::Temporary, "Into a temporary"),
            ],
            coalescing: vec![
                of(Coalescing::Either, "By either test"),
                of(Coalescing::Briggs, "By Briggs's test"),
                of(Coalescing::George, "By George's test"),
                of(Coalescing::None, "Never"),
            ],
            top: vec![of(Top::Unreached, "Not reached"), of(Top::Unknown, "Any value")],
            widening: vec![
                of(Widening::LoopHeads, "At loop heads"),
                of(Widening::Everywhere, "Everywhere"),
                of(Widening::Late, "Not until a set has climbed 100 times"),
            ],
            ties: vec![
                of(Ties::Appearance, "The first to appear"),
                of(Ties::Name, "The first by name"),
                of(Ties::Degree, "The one with fewest neighbours"),
            ],
        }
    }
}
