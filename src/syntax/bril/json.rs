//! Bril's JSON form. Each instruction is shown as the text form would write it.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Instruction, Item, Name, Routine};
use crate::ir::{Constant, Span};
use crate::syntax::{Diagnostic, Parsed, Source};

// Functions and instructions are first taken as raw text, which tells where they are.
#[derive(Deserialize)]
struct Program<'a> {
    #[serde(borrow)]
    functions: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct JsonFunction<'a> {
    name: String,
    #[serde(default)]
    args: Vec<JsonParameter>,
    #[serde(default, borrow)]
    instrs: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct JsonParameter {
    name: String,
    #[serde(default)]
    r#type: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonItem {
    label: Option<String>,
    op: Option<String>,
    dest: Option<String>,
    r#type: Option<Value>,
    value: Option<Value>,
    funcs: Vec<String>,
    args: Vec<String>,
    labels: Vec<String>,
}

pub fn read(source: &Source, parsed: &mut Parsed) -> Result<Vec<Routine>, Diagnostic> {
    let program: Program = decode(source, &source.text()[source.line_span(1).start()..])?;
    let mut routines = Vec::new();
    for raw in program.functions {
        let function: JsonFunction = decode(source, raw.get())?;
        let start = span_in(source, raw.get()).start();
        let name = |text| Name { text, span: Span::new(start, start + 1) };
        let items = function
            .instrs
            .iter()
            .map(|raw| item(decode(source, raw.get())?, span_in(source, raw.get())));
        routines.push(Routine {
            name: name(function.name),
            parameters: function
                .args
                .into_iter()
                .map(|each| (name(each.name), type_name(&each.r#type)))
                .collect(),
            items: items
                .filter_map(|item| item.map_err(|error| parsed.diagnostics.push(error)).ok())
                .collect(),
        });
    }
    Ok(routines)
}

/// Where `part`, which is a slice of the source, lies in it.
fn span_in(source: &Source, part: &str) -> Span {
    let start = part.as_ptr().addr() - source.text().as_ptr().addr();
    Span::new(start, start + part.len())
}

fn decode<'a, T: Deserialize<'a>>(source: &Source, part: &'a str) -> Result<T, Diagnostic> {
    serde_json::from_str(part).map_err(|error| {
        let lines_before = part.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let at = span_in(source, part).start() + part.floor_char_boundary(offset);
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
        let span = Span::new(at, source.text().ceil_char_boundary(at + 1));
        Diagnostic::error(span, format!("this is not a Bril program in JSON: {cause}"))
    })
}

fn item(json: JsonItem, span: Span) -> Result<Item, Diagnostic> {
    let name = |text| Name { text, span };
    let opcode = match (json.op, json.label) {
        (Some(opcode), None) => opcode,
        (None, Some(label)) => return Ok(Item::Label(name(label))),
        _ => {
            return Err(Diagnostic::error(
                span,
                "an instruction has an \"op\" or a \"label\", and not both",
            ));
        }
    };
    let type_name = json.r#type.as_ref().map(type_name);

    let mut words = Vec::new();
    words.extend(json.dest.iter().map(|dest| match &type_name {
        Some(type_name) => format!("{dest}: {type_name} ="),
        None => format!("{dest} ="),
    }));
    words.push(opcode.clone());
    words.extend(json.value.iter().map(Value::to_string));
    words.extend(json.funcs.iter().map(|function| format!("@{function}")));
    words.extend(json.args.iter().cloned());
    words.extend(json.labels.iter().map(|label| format!(".{label}")));

    let names = |texts: Vec<String>| texts.into_iter().map(name).collect();
    Ok(Item::Instruction(Box::new(Instruction {
        opcode,
        destination: json.dest.map(name),
        type_name,
        functions: names(json.funcs),
        arguments: names(json.args),
        labels: names(json.labels),
        value: json.value.and_then(constant),
        text: words.join(" "),
        span,
    })))
}

/// `"int"` is `int`, and `{"ptr": "int"}` is `ptr<int>`. The JSON parser bounds the depth.
fn type_name(json: &Value) -> String {
    match json {
        Value::String(name) => name.clone(),
        Value::Object(parts) => {
            parts.iter().map(|(outer, inner)| format!("{outer}<{}>", type_name(inner))).collect()
        }
        other => other.to_string(),
    }
}

fn constant(json: Value) -> Option<Constant> {
    match json {
        Value::Bool(value) => Some(Constant::Boolean(value)),
        Value::Number(number) => {
            number.as_i64().map(Constant::Integer).or(number.as_f64().map(Constant::Float))
        }
        Value::String(text) => Some(Constant::Text(text.into())),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}
