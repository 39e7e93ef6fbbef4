//! The listings for leaders, live variables and dominators.

use super::Difficulty;

const RESULTS: [&str; 3] = ["x", "y", "z"];

struct Writer {
    random: fastrand::Rng,
    lines: Vec<String>,
    /// The label that the next statement gets.
    label: Option<usize>,
    labels: usize,
    /// The variables that have a value on every path to here.
    set: Vec<&'static str>,
    has_array: bool,
}

/// The exercise for `seed`.
pub fn exercise(seed: u32, difficulty: Difficulty) -> String {
    let random = fastrand::Rng::with_seed(seed.into());
    let mut writer = Writer {
        random,
        lines: Vec::new(),
        label: None,
        labels: 0,
        set: vec!["a", "b"],
        has_array: difficulty == Difficulty::Hard,
    };
    writer.assign("x");
    writer.assign("y");
    match difficulty {
        Difficulty::Easy => writer.branch(),
        Difficulty::Medium => writer.repeat("i", Writer::branch),
        Difficulty::Hard => writer.repeat("i", |writer| {
            writer.repeat("j", Writer::work);
            writer.branch();
        }),
    }
    let result = writer.pick(&RESULTS[..2]);
    writer.line(&format!("print {result}"));
    format!(
        "// Exercise {seed}, {}\n{}\n",
        format!("{difficulty:?}").to_lowercase(),
        writer.lines.join("\n")
    )
}

impl Writer {
    /// Not `usize`, whose width would make the browser's exercise differ from the command's.
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn line(&mut self, statement: &str) {
        let label = self.label.take().map(|label| format!("L{label}:")).unwrap_or_default();
        self.lines.push(format!("{label:4}{statement}"));
    }

    fn new_label(&mut self) -> usize {
        self.labels += 1;
        self.labels
    }

    fn two_operands(&mut self) -> (&'static str, &'static str) {
        let first = self.pick(&self.set.clone());
        (
            first,
            self.pick(
                &self.set.iter().copied().filter(|&other| other != first).collect::<Vec<_>>(),
            ),
        )
    }

    fn assign(&mut self, target: &'static str) {
        let ((first, second), sign) = (self.two_operands(), self.pick(&["+", "-", "*"]));
        let second = self.pick(&[second, second, "2", "3"]);
        self.line(&format!("{target} = {first} {sign} {second}"));
        self.set.extend((!self.set.contains(&target)).then_some(target));
    }

    fn work(&mut self) {
        if std::mem::take(&mut self.has_array) {
            let (value, _) = self.two_operands();
            self.line(&format!("m[j] = {value}"));
        }
        let first = self.pick(&[0, 1, 2]);
        for target in (first..first + self.pick(&[1, 2])).map(|at| RESULTS[at % RESULTS.len()]) {
            self.assign(target);
        }
    }

    fn branch(&mut self) {
        let ((left, right), sign, before) =
            (self.two_operands(), self.pick(&["<", ">", "=="]), self.set.clone());
        let mut skip = self.new_label();
        self.line(&format!("if {left} {sign} {right} goto L{skip}"));
        self.work();
        if self.random.bool() {
            let end = self.new_label();
            self.line(&format!("goto L{end}"));
            (self.label, skip) = (Some(skip), end);
            self.set.clone_from(&before);
            self.work();
        }
        (self.label, self.set) = (Some(skip), before);
    }

    fn repeat(&mut self, counter: &'static str, body: fn(&mut Self)) {
        let (before, top, end, bound) =
            (self.set.clone(), self.new_label(), self.new_label(), self.pick(&["a", "b", "n"]));
        self.line(&format!("{counter} = 0"));
        self.label = Some(top);
        self.line(&format!("if {counter} >= {bound} goto L{end}"));
        self.set.push(counter);
        body(self);
        self.line(&format!("{counter} = {counter} + 1"));
        self.line(&format!("goto L{top}"));
        (self.label, self.set) = (Some(end), before);
    }
}
