//! Random programs with all that a pass can get wrong: calls, division, memory, globals, input and operations that are not understood.

use proptest::prelude::*;
use proptest::sample::select;

use crate::model::NAMES;

/// How often each comes up. `#` is a variable, `$` a value, `~` an operator and `^` a line.
const STATEMENTS: [(u32, &str); 38] = [
    (14, "# = $"),
    (16, "# = $ ~ $"),
    (3, "# = ($ ~ $) ~ -$"),
    (2, "# = $ / $"),
    (1, "# = $ % $"),
    (1, "# = !$ ~ ~$"),
    (1, "# = (int) ($ * 1.5)"),
    (3, "# = m[$]"),
    (3, "m[$] = $"),
    (2, "p = &#"),
    (1, "p = &m[$]"),
    (1, "p = alloc 2; *p = $"),
    (2, "# = *p"),
    (2, "*p = $"),
    (3, "g = $"),
    (3, "# = g"),
    (2, "# = bump($)"),
    (1, "# = g + bump(#) + g"),
    (1, "poke(&#)"),
    (1, "poke(p)"),
    (1, "param $; # = call bump, 1"),
    (2, "read #"),
    (1, "read #, #"),
    (8, "print $"),
    (1, "print #, \"a b\""),
    (3, "goto ^"),
    (12, "if $ < $ goto ^"),
    (3, "ifFalse # goto ^"),
    (2, "if $ == $ goto ^ else goto ^"),
    (1, "if bump($) > # goto ^"),
    (2, "return $"),
    (1, "return"),
    (1, "exit($)"),
    (1, "halt"),
    (1, "nop"),
    (0, "# = new T"),
    (0, "# = abs #"),
    (0, "use(#, &#)"),
];
const FUNCTIONS: &str =
    "func bump(v):\ng = g + v\nprint g\nreturn v + 1\nfunc poke(q):\n*q = *q + 1\n";

/// A program whose `main` has numbered lines.
pub fn programs() -> impl Strategy<Value = String> {
    // An operation that is not understood stops a run, so most programs have none.
    prop_oneof![3 => Just(0), 1 => Just(3)].prop_flat_map(|opaque| {
        let weighted = STATEMENTS.iter().flat_map(|&(weight, form)| {
            vec![form; if weight == 0 { opaque } else { weight as usize }]
        });
        let statement = (select(weighted.collect::<Vec<_>>()), any::<[u8; 8]>());
        prop::collection::vec(statement, 1..20).prop_map(|statements| {
            let line = |(number, (form, picks)): (usize, &(&str, [u8; 8]))| {
                format!("{number}: {}\n", fill(form, picks, statements.len()))
            };
            format!(
                "global g\n{FUNCTIONS}func main():\np = &m[1]\n{}",
                (1..).zip(&statements).map(line).collect::<String>()
            )
        })
    })
}

fn fill(form: &str, picks: &[u8], lines: usize) -> String {
    let mut picks = picks.iter().map(|&pick| usize::from(pick)).cycle();
    let mut pick = |count: usize| picks.next().unwrap() % count;
    let pieces = form.char_indices().map(|(at, sign)| match sign {
        '#' => NAMES[pick(NAMES.len())].into(),
        '$' => [&NAMES[..], &["0", "1", "2"]].concat()[pick(NAMES.len() + 3)].into(),
        '~' if form[at..].starts_with("~ ") => {
            ["+", "+", "-", "*", "<", "==", "&", "&&"][pick(8)].into()
        }
        '^' => (1 + pick(lines + 1)).to_string(),
        _ => sign.to_string(),
    });
    pieces.collect()
}
