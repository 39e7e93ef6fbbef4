//! Reads a program that a student has written in place of another, in the ways that books write one.

use std::cell::LazyCell;
use std::rc::Rc;

use super::Fault;
use crate::study::Study;
use crate::syntax;

/// The ways in which books number the version that a variable has on entry.
const FIRST_VERSIONS: [&str; 4] = ["0", "_0", ".0", "₀"];

/// The function that `text` gives for the `original`, whose blocks are called as in `graph`; and a remark
/// to put before anything that names its lines.
pub fn read(original: &Study, graph: &Study, text: &str) -> Result<(Rc<Study>, String), Fault> {
    let read = |text: &str| {
        let theirs = original.counterpart(&syntax::read(text, None).into());
        theirs.map_err(|refusal| Fault::saying(format!("It cannot be read: {refusal}."), ""))
    };
    let mut text: String = text.lines().map(|line| in_order(graph, text, line) + "\n").collect();
    let (mut theirs, own) = (read(&text)?, &original.body.variables);
    let unset = LazyCell::new(|| theirs.liveness().map(|live| live.on_entry()).unwrap_or_default());
    let is_given = |name: &str| {
        own.named(name).is_none()
            && theirs.body.variables.named(name).is_some_and(|it| unset.contains(it))
    };
    let inputs: Vec<_> = (own.names.iter())
        .flat_map(|name| FIRST_VERSIONS.map(|end| (format!("{name}{end}"), name)))
        .filter(|(first, name)| is_given(first) && theirs.body.variables.named(name).is_none())
        .collect();
    if !inputs.is_empty() {
        let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
        let plain = |piece: &str| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
            let name =
                inputs.iter().find(|(first, _)| first == word).map_or(word, |(_, name)| name);
            format!("{name}{}", &piece[word.len()..])
        };
        text = words.map(plain).collect();
        theirs = read(&text)?;
    }
    if own.parameters.is_empty()
        || !theirs.body.variables.parameters.is_empty()
        || theirs.body.name == original.body.name
    {
        return Ok((theirs, String::new()));
    }
    let names: Vec<_> = own.parameters.iter().map(|&var| &own[var]).collect();
    let header = format!("func {}({}):", original.body.name, names.join(", "));
    Ok((
        read(&format!("{header}\n{text}"))?,
        format!("It is read with “{header}” as its first line. "),
    ))
}

/// A line with a phi whose operands name blocks of the graph that the `text` has no label for, with
/// those in order and without the names. Any other line stays as it is.
fn in_order(graph: &Study, text: &str, line: &str) -> String {
    let ordered = || {
        let (lead, rest) = line.split_once('(').filter(|(lead, _)| lead.contains('='))?;
        let (operands, tail) = rest.rsplit_once(')')?;
        let named = |operand: &str| {
            let (name, value) =
                operand.split_once(':').map(|(name, value)| (name.trim(), value))?;
            let place = graph.body.layout().position(|block| graph.name(block) == name)?;
            Some((place, name.to_string(), value.trim().to_string()))
        };
        let mut all = operands.split(',').map(named).collect::<Option<Vec<_>>>()?;
        let is_label = |name: &str| {
            text.lines().any(|it| it.split(':').next().is_some_and(|it| it.trim() == name))
        };
        all.sort();
        let values: Vec<_> = all.iter().map(|(.., value)| &**value).collect();
        (!all.iter().all(|(_, name, _)| is_label(name)))
            .then(|| format!("{lead}({}){tail}", values.join(", ")))
    };
    ordered().unwrap_or(line.into())
}
