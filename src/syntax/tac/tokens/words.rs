//! The words that courses use, in lower case. None is reserved: where a word stands decides
//! whether it is a keyword, a variable or a label.

use super::token::Token;

pub type Words = &'static [&'static str];

pub const GOTO: Words = &["goto", "jump", "jmp"];
pub const IF_TRUE: Words = &["if", "ifnz", "iftrue", "if_true"];
pub const IF_FALSE: Words = &["iffalse", "if_false", "ifz", "ifn", "ifnot", "if_not"];
pub const RETURN: Words = &["return", "ret"];
pub const HALT: Words = &["halt", "exit", "stop"];
pub const END: Words = &[
    "end",
    "endfunc",
    "end_func",
    "func_end",
    "endfunction",
    "end_function",
    "function_end",
    "endproc",
    "end_proc",
    "proc_end",
];
pub const PRINT: Words = &["print", "println", "write", "writeln", "output"];
pub const READ: Words = &["read", "receive", "input"];
pub const ARGUMENT: Words = &["param", "arg", "pushparam"];
pub const CALL: Words = &["call", "lcall", "acall"];
pub const NOTHING: Words = &["nop", "noop", "skip"];
pub const FUNCTION: Words = &[
    "function",
    "func",
    "procedure",
    "proc",
    "func_begin",
    "function_begin",
    "begin_function",
    "proc_begin",
    "begin_proc",
];
pub const BEGIN: Words = &["beginfunc", "begin_func", "begin"];
pub const OTHER: Words = &["label", "popparams", "dec"];

/// Words of languages whose loops and branches have bodies.
pub const STRUCTURED: Words = &[
    "while", "for", "do", "repeat", "until", "switch", "case", "else", "elif", "then", "endif",
    "endwhile", "fi", "od", "break", "continue",
];

/// More words that close or steer a construct, which a listing may not pass over.
pub const CLOSING: Words =
    &["endfor", "endloop", "endcase", "wend", "done", "next", "loop", "default", "throw", "leave"];

/// Words that say who can name a variable.
pub const GLOBAL: Words = &["global", "extern"];
pub const LOCAL: Words = &["local", "decl", "declare"];

/// Words that a declaration or a cast is made of.
pub const TYPE: Words = &[
    "int", "integer", "long", "short", "char", "float", "double", "real", "bool", "_bool",
    "boolean", "string", "void", "unsigned", "signed", "const", "static", "struct", "size_t",
    "sizetype", "var",
];

/// Targets that mean "leave the function" when no label has that name.
pub const EXIT_TARGET: Words = &["end", "exit", "done", "next", "lnext", "calling program"];

/// Whether `token` is a word that can start a statement.
pub fn starts_statement(token: &Token) -> bool {
    [GOTO, IF_TRUE, IF_FALSE, RETURN, HALT, END, PRINT, READ, ARGUMENT, CALL, NOTHING, OTHER]
        .iter()
        .any(|words| token.is_word(words))
}

/// Whether `token` is a word that can start a line without being a variable or a label.
pub fn is_keyword(token: &Token) -> bool {
    starts_statement(token) || [STRUCTURED, TYPE, FUNCTION, BEGIN].iter().any(|w| token.is_word(w))
}

/// Whether `name` is what GCC calls an operation, as in `MAX_EXPR <a, b>`.
pub fn is_tree_code(name: &str) -> bool {
    name.ends_with("_EXPR") || name.ends_with("_REF")
}
