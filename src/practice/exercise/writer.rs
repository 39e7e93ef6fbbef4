//! Writes an exercise, as structured code or as a listing. Its shape follows from its recipe alone, and
//! the seed picks its operands and operators.

use super::plants::{Coda, PLANTS, Plant};
use super::{Difficulty, Recipe};

const NAMES: [&str; 12] = ["u", "v", "w", "p", "q", "r", "c", "d", "e", "f", "g", "h"];

#[derive(Default)]
struct Planted {
    before: Vec<String>,
    body: Vec<String>,
    arm: Vec<String>,
    join: Vec<String>,
    codas: Vec<(Coda, Vec<String>)>,
    results: Vec<String>,
    last: Vec<String>,
}

struct Writer {
    random: fastrand::Rng,
    is_structured: bool,
    /// Whether an expression has two operators, to be split up.
    has_long_expressions: bool,
    text: String,
    depth: usize,
    /// The label that the next statement gets.
    label: Option<usize>,
    labels: usize,
    names: usize,
}

pub fn write(Recipe { topics, difficulty, structured }: &Recipe, seed: u32) -> String {
    let is_for = |name: &&str| topics.iter().any(|topic| topic == name);
    let (random, has_long_expressions) = (fastrand::Rng::with_seed(seed.into()), is_for(&"lower"));
    let is_structured = *structured || has_long_expressions;
    let mut writer = Writer {
        random,
        is_structured,
        has_long_expressions,
        text: String::new(),
        depth: 0,
        label: None,
        labels: 0,
        names: 0,
    };
    let plants: Vec<_> = PLANTS.iter().filter(|plant| plant.topics.iter().any(is_for)).collect();
    let mut planted = Planted::default();
    let times = if *difficulty == Difficulty::Hard && plants.len() == 1 { 2 } else { 1 };
    (0..times)
        .flat_map(|_| &plants)
        .for_each(|plant| writer.plant(plant, *difficulty, &mut planted));

    writer.assign("x", &["a", "b"]);
    writer.assign("y", &["a", "b", "x"]);
    writer.all(&planted.before);
    let has_loop = *difficulty != Difficulty::Easy || plants.iter().any(|plant| plant.needs_loop);
    let has_branch = *difficulty != Difficulty::Easy || !has_loop || !planted.arm.is_empty();
    let middle = |writer: &mut Writer| {
        writer.all(&planted.body);
        if *difficulty == Difficulty::Hard {
            writer.repeat("j", "m", &Writer::work);
        }
        if has_branch {
            writer.branch(&planted.arm, *difficulty == Difficulty::Hard);
        } else {
            writer.work();
        }
        writer.all(&planted.join);
    };
    if has_loop {
        writer.repeat("i", "n", &middle)
    } else {
        middle(&mut writer)
    }
    if *difficulty == Difficulty::Hard {
        writer.branch(&[], false);
    }
    planted.codas.iter().for_each(|(coda, statements)| writer.coda(*coda, statements));
    planted.results.retain(|names| !names.is_empty());
    planted.results.push("y".into());
    for names in [planted.results.join(", "), "x".into()] {
        writer.statement(&if is_structured {
            format!("print({names})")
        } else {
            format!("print {names}")
        });
    }
    writer.all(&planted.last);
    writer.text
}

impl Writer {
    /// Not `usize`, whose width would make the browser's exercise differ from the command's.
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn two(&mut self, choices: &[&'static str]) -> [&'static str; 2] {
        let first = self.pick(choices);
        [
            first,
            self.pick(&choices.iter().copied().filter(|&other| other != first).collect::<Vec<_>>()),
        ]
    }

    fn plant(&mut self, plant: &Plant, difficulty: Difficulty, planted: &mut Planted) {
        let ([a, b], sign) = (self.two(&["a", "b"]), self.pick(&["+", "-", "*"]));
        // No two plants have the same number, and none has one that other statements do.
        let number = 4 + self.names + self.pick(&[0, 1, 2]);
        let mut parts = vec![
            ('A', a.to_string()),
            ('B', b.into()),
            ('K', number.to_string()),
            ('~', sign.into()),
        ];
        for letter in ['U', 'V', 'W'] {
            let round = self.names / NAMES.len();
            parts.push((
                letter,
                format!(
                    "{}{}",
                    NAMES[self.names % NAMES.len()],
                    if round > 0 { round.to_string() } else { String::new() }
                ),
            ));
            self.names += 1;
        }
        let filled = |text: &&str| {
            parts.iter().fold(text.to_string(), |text, (letter, part)| text.replace(*letter, part))
        };
        let Planted { before, body, arm, join, codas, results, last } = planted;
        let own =
            plant.codas.iter().take(if difficulty == Difficulty::Easy { 1 } else { usize::MAX });
        codas.extend(own.map(|&(coda, all)| (coda, all.iter().map(filled).collect())));
        for (all, own) in [
            (before, plant.before),
            (body, plant.body),
            (arm, plant.arm),
            (join, plant.join),
            (results, &[plant.results]),
            (last, plant.last),
        ] {
            all.extend(own.iter().map(filled));
        }
    }

    fn line(&mut self, text: &str) {
        let label = self.label.take().map(|label| format!("L{label}:")).unwrap_or_default();
        self.text +=
            &format!("{label:0$}{text}\n", if self.is_structured { 2 * self.depth } else { 4 });
    }

    fn statement(&mut self, text: &str) {
        self.line(&format!("{text}{}", if self.is_structured { ";" } else { "" }));
    }

    fn all(&mut self, statements: &[String]) {
        statements.iter().for_each(|text| self.statement(text));
    }

    fn assign(&mut self, target: &str, operands: &[&'static str]) {
        let ([first, second], sign) = (self.two(operands), self.pick(&["+", "-", "*"]));
        let second = self.pick(&[second, second, second, "2", "3"]);
        let more = if self.has_long_expressions {
            format!(" * {}", self.pick(operands))
        } else {
            String::new()
        };
        self.statement(&format!("{target} = {first} {sign} {second}{more}"));
    }

    fn work(&mut self) {
        let target = self.pick(&["x", "y"]);
        self.assign(target, &["a", "b", "x", "y"]);
    }

    fn new_label(&mut self) -> usize {
        self.labels += 1;
        self.labels
    }

    /// Opens a block of structured code, or else jumps to a new label unless the test holds.
    fn open(&mut self, word: &str, [left, right]: [&str; 2], [holds, fails]: [&str; 2]) -> usize {
        let label = self.new_label();
        self.line(&if self.is_structured {
            format!("{word} ({left} {holds} {right}) {{")
        } else {
            format!("if {left} {fails} {right} goto L{label}")
        });
        self.depth += 1;
        label
    }

    fn close(&mut self, brace: &str, jump: Option<usize>, label: usize) {
        self.depth -= 1;
        if self.is_structured {
            return self.line(brace);
        }
        jump.into_iter().for_each(|target| self.line(&format!("goto L{target}")));
        self.label = Some(label);
    }

    fn open_if(&mut self) -> usize {
        let (operands, signs) =
            (self.two(&["a", "b", "x", "y"]), self.pick(&[["<", ">="], [">", "<="], ["!=", "=="]]));
        self.open("if", operands, signs)
    }

    fn coda(&mut self, coda: Coda, statements: &[String]) {
        match coda {
            Coda::If => {
                let label = self.open_if();
                self.all(statements);
                self.close("}", None, label);
            }
            Coda::While => self.repeat("k", "n", &|writer| writer.all(statements)),
            Coda::DoWhile => {
                self.statement("k = 0");
                let top = self.new_label();
                if self.is_structured {
                    self.line("do {")
                } else {
                    self.label = Some(top)
                }
                self.depth += 1;
                self.all(statements);
                self.statement("k = k + 1");
                self.depth -= 1;
                self.line(&if self.is_structured {
                    "} while (k < n);".into()
                } else {
                    format!("if k < n goto L{top}")
                });
            }
        }
    }

    fn branch(&mut self, planted: &[String], has_else: bool) {
        let mut label = self.open_if();
        self.work();
        self.all(planted);
        if has_else {
            let end = self.new_label();
            self.close("} else {", Some(end), label);
            (self.depth, label) = (self.depth + 1, end);
            self.work();
        }
        self.close("}", None, label);
    }

    fn repeat(&mut self, counter: &str, bound: &str, body: &dyn Fn(&mut Self)) {
        self.statement(&format!("{counter} = 0"));
        let top = self.new_label();
        self.label = Some(top).filter(|_| !self.is_structured);
        let end = self.open("while", [counter, bound], ["<", ">="]);
        body(self);
        self.statement(&format!("{counter} = {counter} + 1"));
        self.close("}", Some(top), end);
    }
}
