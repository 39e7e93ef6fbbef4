//! Helpers for all the tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use serde_json::{Value, json};
use tacflow::ir::{BlockId, Body, StmtId, VarSet};
use tacflow::output::report::{DiagnosticReport, Report};
use tacflow::{Options, Refusal, Study, syntax};

/// Every function starts here, unless a pass has added a block above it.
pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);

/// The same cases on every run. `PROPTEST_RNG_SEED` picks others.
pub fn seeded(cases: u32) -> Config {
    let default = Config::default();
    let rng_seed =
        if default.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { default.rng_seed };
    Config { cases, rng_seed, failure_persistence: None, ..default }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files in `folder` whose names end in `.extension`. There must be some.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|e| e == extension)).collect();
    assert!(!paths.is_empty(), "no .{extension} files in {folder:?}");
    paths.sort();
    paths
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

pub fn options(json: &Value) -> Options {
    Options::deserialize(json).unwrap()
}

pub fn study_with(text: &str, json: &Value) -> Rc<Study> {
    tacflow::analyze(text, &options(json))
        .unwrap_or_else(|refusal| panic!("{refusal:?} in:\n{text}"))
}

pub fn study(text: &str) -> Rc<Study> {
    study_with(text, &json!({}))
}

/// What `analyze` returns.
pub fn report_with(text: &str, json: &Value) -> Value {
    serde_json::to_value(Report::of(&study_with(text, json)).unwrap()).unwrap()
}

pub fn report(text: &str) -> Value {
    report_with(text, &json!({}))
}

/// The errors in a text that must have some.
pub fn errors(text: &str) -> Vec<DiagnosticReport> {
    let reading = syntax::read(text, None).into();
    let Err(Refusal::Program(diagnostics)) = Study::of(&reading, &Options::default()) else {
        panic!("this was accepted:\n{text}");
    };
    diagnostics
        .iter()
        .filter(|d| d.is_error())
        .map(|d| DiagnosticReport::of(d, &reading.source))
        .collect()
}

/// One field of each item of a list.
pub fn pluck(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The same value with every list of names sorted.
pub fn sort_names(mut value: Value) -> Value {
    match &mut value {
        Value::Array(items) if items.iter().all(Value::is_string) => {
            items.sort_by_key(Value::to_string)
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = sort_names(item.take())),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| *field = sort_names(field.take()))
        }
        _ => {}
    }
    value
}

/// The part of a report that does not depend on how the program was spelled.
pub fn essence(report: &Value) -> Value {
    let blocks =
        ["name", "reachable", "exits", "use", "def"].map(|field| pluck(&report["blocks"], field));
    let edges = report["edges"].as_array().unwrap().iter();
    let mut edges: Vec<_> =
        edges.map(|edge| json!([edge["from"], edge["to"], edge["kind"]])).collect();
    edges.sort_by_key(Value::to_string);
    let [names, reachable, exits, uses, defs] = blocks;
    let passes = &report["liveness"]["passes"];
    json!({
        "names": names.to_string(), "reachable": reachable, "exits": exits, "use": uses, "def": defs,
        "edges": edges, "in": pluck(passes, "in"), "out": pluck(passes, "out"),
    })
}

/// Short ways to ask for one of a statement's effects.
pub trait Touches {
    fn named_reads(&self, id: StmtId) -> VarSet;
    fn reads(&self, id: StmtId) -> VarSet;
    fn writes(&self, id: StmtId) -> VarSet;
    fn possible_writes(&self, id: StmtId) -> VarSet;
}

impl Touches for Body {
    fn named_reads(&self, id: StmtId) -> VarSet {
        self.effects(id).named
    }

    fn reads(&self, id: StmtId) -> VarSet {
        self.effects(id).reads
    }

    fn writes(&self, id: StmtId) -> VarSet {
        self.effects(id).writes
    }

    fn possible_writes(&self, id: StmtId) -> VarSet {
        self.effects(id).may_write
    }
}
