//! Random C programs that end, and whose meaning the language defines.

use proptest::prelude::*;

/// What each capital letter can stand for. The first choice of each leads to no other.
///
/// `P` has no effect. `E` has some, but only with a sequence point between them, and none on `r`.
/// Values stay small, so that no width of integer matters.
const GRAMMAR: [(char, &[&str]); 6] = [
    ('N', &["1", "0", "2", "3", "7", "-4", "'a'", "TEN", "TWO"]),
    ('V', &["a", "b", "c", "g"]),
    ('L', &["a", "V", "V", "*p", "m[P & 3]", "*(m + (P & 3))", "w[P & 1][P & 1]", "s.x", "q->y"]),
    (
        'P',
        &[
            "b",
            "N",
            "L",
            "L",
            "i",
            "r",
            "(P + P)",
            "(P - P)",
            "(P % 9 * (P % 9))",
            "(P ^ P)",
            "(P | P & P)",
            "(P >> 1)",
            "-(P)",
            "~P",
            "!P",
            "(P < P)",
            "(P == P)",
            "(P >= P != 0)",
            "(c != 0 && P / c > 1)",
            "(!a || P % a)",
            "(P ? P : P)",
            "(int) (P * 0.5)",
            "(char) P",
            "gap(P, P)",
        ],
    ),
    (
        'E',
        &[
            "a",
            "P",
            "P",
            "(L)++",
            "--L",
            "(V = P % 50)",
            "(L += P % 9)",
            "m[k++ & 3]",
            "bump(P)",
            "poke(&V, P)",
            "(E && E)",
            "(E || E)",
            "!E",
            "(E ? E : E)",
            "(E, E)",
            "(E > N)",
        ],
    ),
    (
        'S',
        &[
            "b++;",
            "L = P % 99;",
            "L -= P % 9;",
            "V = N;",
            "r = E % 99;",
            "m[k++ & 3] = P % 99;",
            "w[0][0] = w[1][1] = P % 99;",
            "E;",
            "p = P ? &V : &m[P & 3];",
            "printf(\"%d \", E);",
            "if (E) {\nS\n}",
            "if (E) {\nS\nS\n} else {\nS\n}",
            "if (E) {\nS\n} else if (E) {\nS\n} else {\nS\n}",
            "if (E) break;",
            "if (E) continue;",
            "if (E) goto out;",
            "if (P == 7) return 3;",
            "while (fuel-- > 0 && E) {\nS\nS\n}",
            "do {\nS\nS\n} while (E && fuel-- > 0);",
            "for (int i = 0; i < 3; i++) {\nS\nS\n}",
            "for (;;) {\nif (fuel-- < 0) break;\nS\n}",
            "switch (E % 4) {\ncase 0: S\ncase 1: case -1: S\nbreak;\ncase TWO: S\n}",
            "switch (P) {\ncase 1: S\nbreak;\ndefault: S\ncase 3: S\n}",
            "{\nint b = a + N;\nS\nS\nc = b % 99;\n}",
        ],
    ),
];

const FRAME: &str = r#"#include <stdio.h>
#define TEN 10
enum { ONE = 1, TWO };
struct pair { int x; long y; };
int g = 5, fuel = 12;
int gap(int u, int v) { return u > v ? gap(v, u) : (v - u) % 99; }
int bump(int by) { static int calls; g = (g + by) % 99; return ++calls % 3; }
int poke(int *at, int value) { int old = *at; *at = value % 99; return old; }
int main(void) {
int a = 2, b = -3, c = 0, r = 1, k = 0;
int m[4] = {4, 0, 6}, w[2][2] = {{1, 2}, {3, 4}};
struct pair s = {8, 9}, *q = &s;
int *p = m;
for (int i = 0; i < 2; i++) {
@
}
printf("end ");
out:
printf("%d %d %d %d %d %d %d %ld\n", a, b, c, g, r, k, s.x, s.y);
for (int i = 0; i < 4; i++) printf("%d %d ", m[i], w[i / 2][i % 2]);
return fuel & 7;
}
"#;

/// A whole program, whose `main` has up to `most` random statements in a loop.
pub fn programs(most: usize) -> impl Strategy<Value = String> {
    let statement = prop::collection::vec(any::<u8>(), 1..60)
        .prop_map(|choices| expand("S", 6, &mut choices.into_iter()));
    prop::collection::vec(statement, 1..=most)
        .prop_map(|statements| FRAME.replace('@', &statements.join("\n")))
}

fn expand(form: &str, depth: usize, choices: &mut impl Iterator<Item = u8>) -> String {
    let mut text = String::new();
    for word in form.split_inclusive(|c: char| !c.is_ascii_uppercase()) {
        let (symbol, rest) =
            word.split_at(word.find(|c: char| !c.is_uppercase()).unwrap_or(word.len()));
        match GRAMMAR.iter().find(|(name, _)| symbol.chars().eq([*name])) {
            Some((_, forms)) => {
                let choice = choices.next().filter(|_| depth > 0).map_or(0, usize::from);
                text += &expand(forms[choice % forms.len()], depth.saturating_sub(1), choices);
                text += rest;
            }
            None => text += word,
        }
    }
    text
}
