//! What a run is given from outside.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use crate::ir::Value;

/// One thing that is given.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Given {
    Value(Value<'static>),
    Array(Rc<BTreeMap<i64, Value<'static>>>),
}

/// Values for a run's variables, parameters and `read` statements.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The first of each is the variable's value on entry. Each `read` of it takes the next.
    pub(super) named: BTreeMap<String, Vec<Given>>,
    /// These go to the parameters, and what is left to `read` statements.
    pub(super) positional: Vec<Given>,
}

/// `n=5 a=[3, 1]`, after any arguments without names. `-` gives nothing.
impl std::str::FromStr for Inputs {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let is_gap = |c: char| c.is_whitespace() || ",;".contains(c);
        let (mut inputs, mut name, mut pieces) =
            (Self::default(), None, line.split('=').peekable());
        while let Some(piece) = pieces.next() {
            // The last word before an equals sign is the next name.
            let (value, next) = match pieces.peek() {
                Some(_) => piece.trim_end().rsplit_once(is_gap).unwrap_or(("", piece.trim_end())),
                None => (piece, ""),
            };
            match (name.replace(next), value.trim_matches(is_gap)) {
                (None, "" | "-") => {}
                (None, arguments) => inputs.positional = parse(arguments)?,
                (Some(name), value) => {
                    inputs.set(name, value).map_err(|cause| format!("for {name}, {cause}"))?
                }
            }
        }
        Ok(inputs)
    }
}

impl Inputs {
    /// Gives `name` a value, `5`; several for its `read`s, `5,7`; or an array, `[5,7]` or
    /// `[4:5,8:7]`.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        self.named.entry(name.into()).or_default().extend(parse(text)?);
        Ok(())
    }

    /// Gives the next argument.
    pub fn push(&mut self, text: &str) -> Result<(), String> {
        // Bril takes a character without its quotation marks.
        let character = text.parse().ok().filter(|c: &char| !c.is_ascii_digit());
        match character {
            Some(character) => self.positional.push(Given::Value(Value::Character(character))),
            None => self.positional.extend(parse(text)?),
        }
        Ok(())
    }

    /// How many arrays there are.
    pub fn arrays(&self) -> usize {
        let all = self.named.values().flatten().chain(&self.positional);
        all.filter(|given| matches!(given, Given::Array(_))).count()
    }

    /// Each name with what [`Self::set`] takes for it, and then each argument with no name.
    pub fn listed(&self) -> impl Iterator<Item = (Option<&str>, String)> {
        let joined = |all: &[Given]| all.iter().map(Given::to_string).collect::<Vec<_>>().join(",");
        let named = self.named.iter().map(move |(name, all)| (Some(&**name), joined(all)));
        named.chain(self.positional.iter().map(|given| (None, given.to_string())))
    }
}

/// `5`, `[3,1,4]`, `[4:5,8:7]`
impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let elements = match self {
            Self::Value(Value::Character(character)) => return write!(f, "'{character}'"),
            Self::Value(Value::Boolean(truth)) => return truth.fmt(f),
            Self::Value(value) => return value.fmt(f),
            Self::Array(elements) => (0..).zip(elements.iter()),
        };
        let element = |(position, (&index, value)): (i64, (&i64, &Value))| match index == position {
            true => value.to_string(),
            false => format!("{index}:{value}"),
        };
        write!(f, "[{}]", elements.map(element).collect::<Vec<_>>().join(","))
    }
}

fn parse(text: &str) -> Result<Vec<Given>, String> {
    let text = text.trim().replace(": ", ":").replace('−', "-");
    let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let items = inside.unwrap_or(&text).split([',', ' ']).filter(|item| !item.is_empty());
    let given = if inside.is_some() {
        let element = |(position, item): (i64, &str)| match item.split_once(':') {
            Some((index, item)) => Some((index.parse().ok()?, value(item)?)),
            None => Some((position, value(item)?)),
        };
        (0..)
            .zip(items)
            .map(element)
            .collect::<Option<BTreeMap<_, _>>>()
            .map(|elements| vec![Given::Array(elements.into())])
    } else {
        items.map(|item| value(item).map(Given::Value)).collect()
    };
    given.ok_or_else(|| {
        format!("{text} is not a number, true, false, a character such as 'a', or an array such as [3, 1, 4]")
    })
}

fn value(text: &str) -> Option<Value<'static>> {
    let float = || text.parse().ok().filter(|_| text.contains(['.', 'e'])).map(Value::Float);
    text.parse()
        .ok()
        .map(Value::Integer)
        .or_else(|| text.parse().ok().map(Value::Boolean))
        .or_else(float)
        .or_else(|| text.strip_prefix('\'')?.strip_suffix('\'')?.parse().ok().map(Value::Character))
}
