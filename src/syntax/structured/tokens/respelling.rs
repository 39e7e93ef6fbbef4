//! Gives each keyword and sign the one key that the parser knows it by.

use super::Token;
use super::style::{is_arrow, lowered};

/// Keywords that an editor may have capitalised, or that a text has in capitals throughout.
pub fn c(tokens: &mut [Token]) {
    const KEYWORDS: [&str; 7] = ["if", "else", "while", "for", "do", "until", "return"];
    let has_plain = tokens.iter().any(|token| KEYWORDS.contains(&token.key));
    for token in tokens {
        let key = lowered(token);
        if KEYWORDS.contains(&key) && (!has_plain || token.text[1..] == key[1..]) {
            token.key = key;
        }
    }
}

/// Keywords in any letter case, `<-` where it assigns, and the loops of BASIC.
pub fn pseudocode(tokens: &mut Vec<Token>) {
    // How many `do while` are open, and the line of a loop's header that has not had its `do`.
    let (mut awaits_loop, mut header, mut line) = (0, None, 0);
    for at in 0..tokens.len() {
        let (word, after) =
            (lowered(&tokens[at]), tokens.get(at + 1).filter(|next| !next.starts_line));
        let is_joined = at > 0 && tokens[at - 1].is_end();
        let (after, starts_line) = (after.map_or("", lowered), tokens[at].starts_line);
        tokens[at].key = word;
        line += usize::from(starts_line && !is_joined);
        let ends_header = word == "do" && header.take().is_some_and(|header| header + 1 >= line);
        let key = match (word, after) {
            _ if is_joined => continue,
            _ if is_arrow(tokens, at) => "←",
            ("do", "while") if starts_line && !ends_header => {
                awaits_loop += 1;
                "while"
            }
            ("loop", "until" | "while") if starts_line => after,
            ("loop", "") if starts_line && awaits_loop > 0 => {
                awaits_loop -= 1;
                tokens[at].key = "enddo";
                continue;
            }
            ("for" | "while", _) => {
                header = Some(line);
                continue;
            }
            _ => continue,
        };
        // The two tokens become one.
        tokens[at + 1] = Token {
            key,
            text: key,
            span: tokens[at].span.to(tokens[at + 1].span),
            ..tokens[at].clone()
        };
        tokens[at].key = "";
    }
    tokens.retain(|token| !token.is_end());
}
