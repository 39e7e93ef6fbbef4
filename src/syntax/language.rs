//! The languages, and the signs that say which readers are worth trying on a text.
//!
//! A sign decides nothing. It spares a reader's work, and the page a download.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Source;

/// A language that tacflow recognises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum Language {
    /// Three-address code in any notation, quadruples, ILOC, GIMPLE and bare graphs included.
    Tac,
    /// Bril, as text or as JSON.
    Bril,
    /// Code with loops and branches: C, a Java method, pseudocode, WHILE or TIP.
    Structured,
    /// Python 3.
    Python,
}

/// What can be done with a language, and how its courses draw it.
#[derive(Debug)]
pub struct Manner {
    /// What it is called.
    pub name: &'static str,
    /// Whether it is known what each statement computes, and not just what it reads and writes.
    pub has_values: bool,
    /// Whether a tested variable is a truth value, and so is not compared with zero.
    pub has_boolean_tests: bool,
    /// What the false and the true edge of a test say, if not the condition that holds.
    pub outcomes: Option<[&'static str; 2]>,
    /// Whether a graph always starts at the function's signature, and ends at a filled node.
    pub draws_signature: bool,
    /// Whether the first function is a module's own code, which often only defines the others.
    pub has_module_code: bool,
}

impl Language {
    /// Every language.
    pub const ALL: [Self; 4] = [Self::Tac, Self::Structured, Self::Bril, Self::Python];

    /// What can be done with it.
    pub fn manner(self) -> &'static Manner {
        const LISTING: Manner = Manner {
            name: "Three-address code",
            has_values: true,
            has_boolean_tests: false,
            outcomes: None,
            draws_signature: false,
            has_module_code: false,
        };
        match self {
            Self::Tac => &LISTING,
            Self::Structured => &Manner { name: "Structured code", ..LISTING },
            Self::Bril => &Manner { name: "Bril", has_boolean_tests: true, ..LISTING },
            Self::Python => &Manner {
                name: "Python",
                has_values: false,
                has_boolean_tests: true,
                outcomes: Some(["False", "True"]),
                draws_signature: true,
                has_module_code: true,
            },
        }
    }
}

/// The text's lines, trimmed, apart from those that start inside `/* */`.
fn lines(source: &Source) -> impl Iterator<Item = &str> {
    let mut in_comment = false;
    source.lines().filter_map(move |span| {
        let (line, starts_in_comment) = (source.slice(span).trim(), in_comment);
        if in_comment || line.starts_with("/*") {
            in_comment = !line.contains("*/");
        }
        (!starts_in_comment).then_some(line)
    })
}

/// The same, but none if no line has `sign`, which is far quicker to find out.
fn lines_with<'a>(source: &'a Source, sign: &str) -> impl Iterator<Item = &'a str> {
    source.text().contains(sign).then(|| lines(source)).into_iter().flatten()
}

/// Whether the text opens a JSON object that has a key.
pub(super) fn is_json(source: &Source) -> bool {
    let text = source.text()[source.line_span(1).start()..].trim_start();
    text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// JSON, a function header such as `@main {`, or a typed constant such as `x: int = const 1`.
pub(super) fn is_like_bril(source: &Source) -> bool {
    let is_header = |line: &str| {
        line.starts_with('@') && line.split_once('{').is_some_and(|(head, _)| !head.contains('='))
    };
    let is_constant = |line: &str| {
        line.split_once("= const ")
            .is_some_and(|(left, _)| left.contains(": ") && !left.contains('#'))
    };
    is_json(source)
        || lines_with(source, "@").any(is_header)
        || lines_with(source, "= const ").any(is_constant)
}

/// A line that starts with `@`.
pub(super) fn may_be_bril(source: &Source) -> bool {
    lines(source).any(|line| line.starts_with('@'))
}

/// DOT, or arrows or numbers with no assignment but one such as `E = {…}`.
pub(super) fn may_be_graph(source: &Source) -> bool {
    let text = source.text();
    let assigns = |line: &str| line.contains('=') && !line.contains('{');
    let has_pair = |line: &str| line.contains(['>', '→', '⟶', ',', ' ', '\t']);
    text.contains("digraph") || !lines(source).any(assigns) && lines(source).any(has_pair)
}

/// A function laid out as GCC does it, `int f (int a)` over `{`. One that returns a value also has
/// a name that GCC made up.
pub(super) fn is_like_gimple(source: &Source) -> bool {
    let text = source.text();
    let has_made_up_name = || {
        let is_numbered = |stem| {
            text.split(stem).skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        ["D.", "<bb ", " _"].into_iter().any(is_numbered) || text.contains("<retval>")
    };
    let (filled, mut last) = (lines(source).filter(|line| !line.is_empty()), "");
    let is_header =
        |line: &str| line.contains(" (") && line.trim_end_matches([' ', '{']).ends_with(')');
    text.contains('{')
        && filled
            .map(|next| (std::mem::replace(&mut last, next), next))
            .find(|&(line, next)| (next == "{" || line.ends_with('{')) && is_header(line))
            .is_some_and(|(header, next)| {
                header.starts_with("void ") && next == "{" || has_made_up_name()
            })
}

/// What a listing's reader might accept, and would get wrong: a function in braces, the input and
/// output of C, Java or TIP, or a loop where a `;` could start a comment. With `goto` it is a
/// listing, unless the two would differ on it.
pub(super) fn is_more_than_listing(source: &Source) -> bool {
    let text = source.text();
    let is_header = |line: &str| {
        let (word, rest) = first_word(line);
        ["int", "void", "static", "long", "double", "char", "unsigned", "float", "bool", "public"]
            .contains(&word)
            && (rest.contains('(') || rest.trim().is_empty())
            && !rest.ends_with(';')
            || line.contains("main(")
            || rest.starts_with('(')
                && word != "if"
                && (rest.contains(") {") || rest.contains("){"))
    };
    let differs = ["(void)", "#include", "#define", "#if", "static ", "^", "&&", "||"];
    let is_telling = |line: &str| {
        let code = line.split("//").next().unwrap_or(line);
        ["#define ", "#include", "scanf(", "System.out."].iter().any(|sign| code.starts_with(sign))
            || code.ends_with("= input;") && text.contains("output ")
            || code.split(';').skip(1).any(starts_body)
    };
    let is_python = |line: &str| line.starts_with("def ") && line.ends_with("):");
    !lines_with(source, "def ").any(is_python)
        && (lines_with(source, "{").any(is_header) || lines_with(source, ";").any(is_telling))
        && (!text.contains("goto") || differs.iter().any(|sign| text.contains(sign)))
}

/// Whether `code` starts with a word that a body follows.
fn starts_body(code: &str) -> bool {
    let (word, _) = first_word(code.trim_start());
    ["if", "while", "for", "repeat"].iter().any(|own| own.eq_ignore_ascii_case(word))
}

/// Anything but C with a macro, which a listing would take for a comment.
pub(super) fn may_be_listing(source: &Source) -> bool {
    !(lines_with(source, "#define ").any(|line| line.starts_with("#define "))
        && is_more_than_listing(source))
}

/// Something that no listing has, and that Python does not write in this way.
pub(super) fn is_like_structured(source: &Source) -> bool {
    lines(source).any(|line| {
        let (word, rest) = first_word(
            line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t.:()}".contains(c)),
        );
        let code = rest.split("//").next().unwrap_or(rest).trim_end();
        let is_keyword = |words: &[&str]| words.iter().any(|own| own.eq_ignore_ascii_case(word));
        is_keyword(&["if", "while", "for", "switch", "else", "do"])
            && !rest.contains("goto")
            && (code.ends_with(['{', ';']) || code.ends_with(" then") || code.ends_with(" do"))
    })
}

/// Something that structured code has, and a listing with a slip in it would not.
pub(super) fn may_be_structured(source: &Source) -> bool {
    const WORDS: [&str; 13] = [
        "when", "while", "for", "foreach", "do", "repeat", "switch", "then", "else", "begin", "fi",
        "od", "of",
    ];
    let is_alone = || lines(source).filter(|line| !line.is_empty()).count() == 1;
    lines(source).any(|line| {
        let code = line.split("//").next().unwrap_or(line).trim_end();
        let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_keyword = |word: &str| {
            WORDS.iter().any(|own| own.eq_ignore_ascii_case(word))
                || word.eq_ignore_ascii_case("if") && !code.contains("goto")
        };
        let is_c = code.ends_with(';')
            && (["?", "++", "--", "<<", ">>", "%=", "&=", "|=", "^="]
                .iter()
                .any(|sign| code.contains(sign))
                || code.matches('=').count() > 1);
        let is_expression = || {
            !code.contains('=')
                && code.contains(['+', '-', '*', '/', '&', '|', '<', '>', '['])
                && is_alone()
        };
        words.any(is_keyword)
            || code.contains('{')
            || code.starts_with('[')
            || code.starts_with("#define")
            || is_c
            || is_expression()
    })
}

/// The first word of a line, and what follows it.
fn first_word(line: &str) -> (&str, &str) {
    line.split_at(line.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(line.len()))
}

/// Whether a text calls `print(…)`, and has a `//` that is followed by an operand and not by prose.
fn has_floor_division(source: &Source) -> bool {
    if !source.text().contains("print(") {
        return false;
    }
    let first_words: HashSet<_> = lines(source).map(|line| first_word(line).0).collect();
    let divides = |(code, rest): (&str, &str)| {
        let (divisor, rest) = first_word(rest.trim_start_matches([' ', '(', '=']));
        let is_operand =
            divisor.parse::<u64>().is_ok() || !divisor.is_empty() && first_words.contains(divisor);
        let goes_on_as_code =
            rest.trim_start().chars().next().is_none_or(|c| ")+-*/%#".contains(c));
        !code.is_empty() && is_operand && goes_on_as_code
    };
    lines(source).filter_map(|line| line.split_once("//")).any(divides)
}

/// Something that only Python would write in this way.
pub(super) fn is_like_python(source: &Source) -> bool {
    let is_python = |line: &str| {
        let (keyword, rest) = first_word(line);
        let names_something = rest.starts_with(char::is_whitespace)
            && rest.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '_');
        let opens_block = || {
            let ends_in_colon = |code: &str| code.trim_end().ends_with(':');
            // `while:` alone is a label.
            !rest.trim_start().starts_with(':')
                && !rest.to_ascii_lowercase().contains("goto")
                && rest.split('#').any(ends_in_colon)
        };
        match keyword {
            "def" => names_something && rest.contains('('),
            "class" | "import" => names_something,
            "async" => rest.trim_start().starts_with("def "),
            "from" => rest.contains(" import "),
            "if" | "while" | "for" | "with" | "match" => opens_block(),
            "try" => rest.trim_start().starts_with(':'),
            _ => rest.trim() == "= None",
        }
    };
    lines(source).any(is_python) || has_floor_division(source)
}

/// Something that Python has and a listing with a mistake in it would not. Without this, Python
/// would accept `L: x = y = 0`, and take the label for a variable.
pub(super) fn may_be_python(source: &Source) -> bool {
    const INSIDE: [&str; 15] = [
        "//=", "\"\"\"", "'''", "= [", "([", ", [", "return [", "= {", "return {", "lambda ",
        " for ", " else ", "f\"", "f'", "None",
    ];
    lines(source).any(|line| {
        let (keyword, rest) = first_word(line);
        let code = line.split('#').next().unwrap_or(line);
        let is_inside = |brackets: [char; 2], sign: char| {
            let inside =
                code.split(brackets[0]).skip(1).filter_map(|part| part.split_once(brackets[1]));
            !keyword.is_empty() && inside.into_iter().any(|(inside, _)| inside.contains(sign))
        };
        let unpacks = !keyword.is_empty() && rest.starts_with(',') && code.contains('=');
        match keyword {
            "if" | "while" | "for" | "with" | "match" => {
                rest.contains(':') || rest.matches('(').count() > rest.matches(')').count()
            }
            "del" | "pass" | "raise" | "assert" | "nonlocal" | "yield" | "await" => true,
            _ => {
                INSIDE.iter().any(|sign| code.contains(sign))
                    || unpacks
                    || is_inside(['[', ']'], ':')
                    || is_inside(['(', ')'], '=')
            }
        }
    })
}
