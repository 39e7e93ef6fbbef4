//! What a whole text shows about the way in which it is written.

use super::{Kind, Token};

/// Words that pseudocode may write in any letter case.
const KEYWORDS: &str = "algorithm and array begin boolean break by call case char const continue default dim div do done \
    downto each elif else elseif elsif end endcase enddo endfor endfunction endif endloop endprocedure endswitch endwhile \
    esac exit false fi for foreach forward from func function go goto halt if in input int integer let loop mod next \
    nil not null od of or otherwise output print println proc procedure program read readln real repeat return reverse \
    skip step stop string switch then to true type until var wend when while write writeln xor";

#[derive(Clone, Debug, Default)]
pub struct Style {
    /// Whether it has C's operators, so that `=` always assigns and `^` is exclusive or.
    pub is_c: bool,
    /// Whether its arrays are references that know their length.
    pub is_java: bool,
    /// Whether a `struct`'s tag is a type by itself.
    pub is_cpp: bool,
    pub has_braces: bool,
    /// Whether some braces plainly hold a body, so that none holds a comment.
    pub has_braced_bodies: bool,
    /// Whether it has `begin`, and so Pascal's comments.
    pub has_begin: bool,
    /// Whether indentation means nothing, so that a body without brackets is one statement.
    pub ignores_indentation: bool,
    /// Whether it has `writeln`, so that `write` does not end a line.
    pub is_pascal: bool,
    /// Whether it is Pascal or has `div` or a floor, so that `/` does not truncate.
    pub divides_exactly: bool,
    /// Whether it has `output x`, as TIP does, so that `input` is no variable.
    pub has_output_statement: bool,
    /// Whether a `goto` names a line by its number.
    pub jumps_to_numbers: bool,
    /// How many `if`s start a statement, and how many follow an `else` on its line.
    pub ifs: [usize; 2],
    pub loops: usize,
    /// How many words close an `if`, and how many a loop.
    pub closers: [usize; 2],
    /// How many times `end` stands alone, besides once for each `begin` and `case … of`.
    pub spare_ends: usize,
}

/// The keyword that a token spells in any letter case, or else its key.
pub fn lowered<'a>(token: &Token<'a>) -> &'a str {
    let has_capital = token.is_word() && token.key.starts_with(|c: char| c.is_ascii_uppercase());
    let keyword =
        has_capital.then(|| KEYWORDS.split(' ').find(|word| word.eq_ignore_ascii_case(token.text)));
    keyword.flatten().unwrap_or(token.key)
}

/// Whether `next` shows the word before it to be a variable's name.
pub fn follows_variable(next: &Token) -> bool {
    !next.starts_line
        && matches!(next.key, "=" | ":=" | "←" | "+=" | "-=" | "*=" | "/=" | "++" | "--" | "->")
}

/// What the tokens so far have shown.
#[derive(Default)]
struct Clues {
    style: Style,
    is_pseudocode: bool,
    /// Whether some `if` or loop is not written as in C.
    has_loose_header: bool,
    has_semicolons: bool,
    has_length: bool,
    has_struct: bool,
    /// Whether some body starts with `begin`.
    begins_bodies: bool,
    /// How many times `begin` or `case … of` asks for an `end`, and how many stand alone.
    opened: usize,
    ends: usize,
}

/// A token among its neighbours.
struct Spot<'t, 'a> {
    tokens: &'t [Token<'a>],
    at: usize,
    /// The next token, if that is on the same line.
    next: Option<&'t Token<'a>>,
    /// The keyword or key of the one before it, its own, and that of `next`.
    words: [&'a str; 3],
}

impl Clues {
    /// Takes note of a sign or a name that belongs to one family.
    fn note_sign(&mut self, &Spot { tokens, at, next, words: [before, word, after] }: &Spot) {
        const BEFORE_DO_IN_C: [&str; 8] = [")", ";", "{", "}", ":", "else", "do", "end"];
        let style = &mut self.style;
        match word {
            ":=" | "←" => self.is_pseudocode = true,
            "<" => {
                self.is_pseudocode |= is_arrow(tokens, at) && (at < 2 || tokens[at - 1].starts_line)
            }
            "[" => self.is_pseudocode |= matches!(before, "if" | "while"),
            "do" => {
                self.is_pseudocode |= !tokens[at].starts_line && !BEFORE_DO_IN_C.contains(&before)
            }
            "{" => {
                style.has_braces = true;
                style.has_braced_bodies |= matches!(before, ")" | "then" | "else" | "do")
                    && starts_code(&tokens[at + 1..]);
            }
            ";" => self.has_semicolons = true,
            "]" => style.is_java |= before == "[" && next.is_some_and(Token::is_word),
            "length" => self.has_length |= before == "." && after != "(",
            "⌊" | "⌈" => style.divides_exactly = true,
            "floor" | "ceil" => style.divides_exactly |= after == "(",
            "if" | "while" => self.has_loose_header |= after != "(" && before != "#",
            "struct" => self.has_struct = true,
            "System" => style.is_java = true,
            "cout" | "cin" | "namespace" | "::" | "nullptr" | "new" | "iostream" | "class" => {
                style.is_cpp = true
            }
            _ => {}
        }
    }

    /// Takes note of a keyword, unless it is plainly a variable's name.
    fn note_keyword(&mut self, &Spot { tokens, at, next, words: [before, word, after] }: &Spot) {
        const BEFORE_OPERAND: [&str; 15] =
            ["=", ":=", "←", "<", "<=", "+", "-", "(", "[", ",", ".", "to", "not", "return", "!"];
        let (style, starts_line) = (&mut self.style, tokens[at].starts_line);
        let is_name = || next.is_some_and(follows_variable) || BEFORE_OPERAND.contains(&before);
        let stands_apart = (starts_line || before == ";") && matches!(after, "" | ";" | ".");
        let follows = |earlier| before == earlier && !starts_line;
        match word {
            "if" if follows("end") => style.closers[0] += 1,
            "while" | "for" | "loop" | "do" if follows("end") => style.closers[1] += 1,
            "if" => style.ifs[usize::from(follows("else"))] += 1,
            "while" => style.loops += 1,
            _ if !tokens[at].is_word() || is_name() => {}
            "then" => self.is_pseudocode = true,
            "output" => {
                style.has_output_statement |= next.is_some_and(|next| next.kind != Kind::Symbol)
            }
            "goto" => {
                style.jumps_to_numbers |=
                    after == "(" || next.is_some_and(|next| next.kind == Kind::Number)
            }
            "div" => style.divides_exactly |= after != "(",
            "writeln" => (style.is_pascal, style.divides_exactly) = (true, true),
            "repeat" | "until" => self.has_loose_header |= after != "(" || word == "until",
            "begin" if next.is_none_or(Token::is_word) => {
                (style.has_begin, self.is_pseudocode) = (true, true);
                self.opened += 1;
                self.begins_bodies |= matches!(before, "then" | "do" | "else");
            }
            "case" if tokens[at..].iter().take(12).any(|token| lowered(token) == "of") => {
                self.opened += 1
            }
            "for" | "foreach" => style.loops += 1,
            "loop" if stands_apart => style.loops += 1,
            "fi" | "endif" if before != "#" => style.closers[0] += 1,
            "od" | "endwhile" | "endfor" | "endloop" | "enddo" | "wend" => style.closers[1] += 1,
            "done" if stands_apart || before == ";" => style.closers[1] += 1,
            "next" if starts_line && next.is_none_or(Token::is_word) => style.closers[1] += 1,
            "end" if !next.is_some_and(Token::is_word) || matches!(after, "else" | "end") => {
                self.ends += 1
            }
            _ => {}
        }
    }
}

impl Style {
    pub fn of(tokens: &[Token]) -> Self {
        let (mut clues, mut before) = (Clues::default(), "");
        for (at, token) in tokens.iter().enumerate() {
            let next = tokens.get(at + 1).filter(|next| !next.starts_line);
            let spot = Spot {
                tokens,
                at,
                next,
                words: [before, lowered(token), next.map_or("", lowered)],
            };
            clues.note_sign(&spot);
            clues.note_keyword(&spot);
            before = spot.words[1];
        }
        let Clues { mut style, has_semicolons, begins_bodies, .. } = clues;
        let is_loose = clues.has_loose_header || style.closers != [0, 0];
        style.is_c = (has_semicolons && !is_loose || style.has_braces) && !clues.is_pseudocode;
        style.is_java |= clues.has_length && !clues.has_struct;
        style.spare_ends = clues.ends.saturating_sub(clues.opened);
        if style.is_c && style.has_braces {
            (style.closers, style.spare_ends) = Default::default();
        }
        style.ignores_indentation =
            has_semicolons && (begins_bodies || style.has_braces || style.is_c);
        style
    }

    /// Whether even the `if` of an `else if` has a closing word of its own.
    pub fn closes_every_if(&self) -> bool {
        let for_ifs = self.spare_ends.saturating_sub(self.loops.saturating_sub(self.closers[1]));
        self.closers[0] + for_ifs >= self.ifs[0] + self.ifs[1]
    }
}

/// Whether some tokens start as a statement does, and as no sentence would.
fn starts_code(tokens: &[Token]) -> bool {
    matches!(tokens, [first, second, ..] if follows_variable(second) || first.touches(second) && matches!(second.key, "(" | "[") || matches!(first.key, "if" | "while" | "for") && second.key == "(")
}

/// Whether the token `at` starts a `<-` that follows the first name of a statement, or its element.
pub fn is_arrow(tokens: &[Token], at: usize) -> bool {
    /// An element is looked for so many tokens back.
    const LONGEST: usize = 40;
    if tokens[at].key != "<"
        || tokens.get(at + 1).is_none_or(|dash| dash.key != "-" || !tokens[at].touches(dash))
    {
        return false;
    }
    let mut depth = 0;
    let is_name = |&start: &usize| {
        depth += i32::from(tokens[start].key == "]") - i32::from(tokens[start].key == "[");
        depth == 0 && tokens[start].is_word() && (start == 0 || tokens[start - 1].key != ".")
    };
    (at.saturating_sub(LONGEST)..at).rev().find(is_name).is_some_and(|start| {
        tokens[start].starts_line
            || matches!(
                lowered(&tokens[start - 1]),
                ";" | ":" | "{" | "then" | "do" | "else" | "for" | "begin" | "repeat"
            )
    })
}
