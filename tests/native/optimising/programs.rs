//! Random programs with plenty to optimise: few names, so that expressions recur, and counted loops.

use proptest::prelude::*;
use proptest::sample::select;

/// How often each comes up. `#` is a variable, `$` a value and `~` an operator.
const SIMPLE: [(usize, &str); 34] = [
    (6, "# = a + b"),
    (2, "# = b + a"),
    (6, "# = $ ~ $"),
    (3, "t1 = a * c"),
    (2, "t11 = t1 + 1"),
    (6, "# = #"),
    (4, "# = $"),
    (2, "# = (a + b) * c"),
    (1, "# = (a + b) ~ (a + b)"),
    (2, "# = a / c"),
    (1, "# = 1 / 0"),
    (3, "# = m[b]"),
    (2, "m[$] = $"),
    (1, "u[0] = $"),
    (1, "v[1] = $"),
    (2, "# = u[0]"),
    (1, "w = m"),
    (1, "w[1] = $"),
    (1, "g = $"),
    (1, "# = g + 1"),
    (1, "# = g + bump(a + b) + (g + 1)"),
    (1, "bump($)"),
    (5, "print $"),
    (1, "print a + b"),
    (1, "read #"),
    (4, "t1 = 4 * i"),
    (2, "t1 = i * c\nt11 = t1 + 2\nprint t11"),
    (2, "t11 = i + 1\nt1 = t11 * 2\n# = m[t1]"),
    (1, "t1 = 3 * j\nprint t1"),
    (1, "t1 = c * 2\n# = m[t1]"),
    (1, "c = c + 1"),
    (1, "if # < $ goto out"),
    (1, "if # == $ goto again"),
    (1, "return $"),
];

/// Each of these is in only some programs, since it changes what may be done in all of one.
const FLAVOURS: [&str; 8] = [
    "nop",
    "nop",
    "nop",
    "# = $ * -0.5",
    "stop($)",
    "# = a < b\nprintln(# * 1, # + 0)",
    "p = &#\n*p = $",
    "if $ < $ goto inside",
];

/// `@` is a body, and `^` a number for its labels.
const COMPOUND: [&str; 11] = [
    "t1 = !#\nif t1 goto E^\n@\nE^:",
    "ifFalse $ < $ goto E^\n@\nE^:",
    "if $ < $ goto T^\n@\ngoto E^\nT^:\n@\nE^:",
    "if # goto T^\ngoto E^\nT^:\n@\nE^:",
    "i = 0\nL^: if i >= 3 goto E^\n@\ni = i + 1\ngoto L^\nE^:",
    "i = 0\nL^:\n@\ni = i + 1\nif i < 3 goto L^",
    "i = 4\nL^:\n@\nt^9 = i - 2\ni = t^9\nt^8 = i > 0\nif t^8 goto L^",
    "j = 0\nL^: ifFalse j < x goto E^\nt^9 = a + 2\nifFalse j < t^9 goto E^\n@\nj = j + 1\ngoto L^\nE^:",
    "j = 1\ngoto T^\nL^:\n@\nj = j + 1\nT^: if j < c goto L^",
    "switch ($) case 0: goto T^, case 1, 2: goto E^\n@\nT^:\n@\nE^:",
    "L^:\n@\nx = x - 1\nif x > 0 goto L^",
];

const AROUND: &str = "global g
func bump(v):\ng = g + v\nreturn v + 1
func main():\nu = alloc 2\nv = alloc 2\nu[0] = 7\ni = 0\nj = 0\nt1 = 1\nagain:";

pub fn programs() -> impl Strategy<Value = String> {
    (select(&FLAVOURS[..]), any::<u64>()).prop_flat_map(|(flavour, seed)| {
        let forms =
            SIMPLE.into_iter().chain([(4, flavour)]).flat_map(|(weight, form)| vec![form; weight]);
        let simple = select(forms.collect::<Vec<_>>()).prop_map(String::from);
        let statement = simple.prop_recursive(2, 10, 3, |inner| {
            let bodies = prop::collection::vec(prop::collection::vec(inner, 1..4), 2);
            (select(&COMPOUND[..]), bodies).prop_map(|(form, bodies)| {
                bodies.iter().fold(format!("{{{form}}}"), |form, body| {
                    form.replacen('@', &body.join("\n"), 1)
                })
            })
        });
        prop::collection::vec(statement, 2..7).prop_map(move |lines| {
            // A jump into the first loop makes the graph irreducible.
            let body = fill(&lines.join("\n"), seed);
            let body = match body.find("i = i + 1") {
                Some(at) => format!("{}inside: {}", &body[..at], &body[at..]),
                None => format!("{body}\ninside:"),
            };
            let stop = if body.contains("stop(") {
                "func stop(v):\nif v goto L\nhalt\nL: return\n"
            } else {
                ""
            };
            format!("{AROUND}\n{body}\nout: print a, b\n{stop}")
        })
    })
}

fn fill(form: &str, seed: u64) -> String {
    let (mut random, mut numbers, mut count) = (fastrand::Rng::with_seed(seed), Vec::new(), 1);
    let mut pick = |among: &[&'static str]| random.choice(among).unwrap().to_string();
    let pieces = form.chars().map(|sign| match sign {
        '#' => pick(&["a", "b", "c", "x", "x", "t1", "t11"]),
        '$' => pick(&["a", "b", "c", "x", "t1", "0", "1", "2"]),
        '~' => pick(&["+", "-", "*", "*", "<"]),
        '^' => format!("{}", numbers.last().unwrap()),
        '{' => {
            count += 1;
            numbers.push(count);
            String::new()
        }
        '}' => numbers.pop().map(|_| String::new()).unwrap(),
        _ => sign.to_string(),
    });
    pieces.collect()
}
