//! A whole program, and each function in it.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bodies::Construct;
use super::scopes::Meaning;
use super::type_names::Declarator;
use super::{Outcome, Parser, unsupported};
use crate::ir::print::Role;
use crate::ir::{INITIALISER, Span};
use crate::syntax::Diagnostic;
use crate::syntax::labels::Labels;
use crate::syntax::structured::tokens::Token;
use crate::syntax::structured::tree::{
    Ending, Function, Node, Origin, Shape, Signature, Statement, Storage, Symbol, Type,
};

/// A function that is being read.
#[derive(Default)]
pub struct Draft {
    pub function: Function,
    pub result: Type,
    is_mentioned: FxHashSet<Symbol>,
    pub undeclared: FxHashMap<String, Symbol>,
    /// Each label by name, with its number.
    labels: FxHashMap<String, usize>,
    pub defined: Vec<(String, Span)>,
    pub jumps: Vec<(String, Span)>,
    /// The loops and switches that are open, the innermost last.
    pub exits: Vec<Exits>,
    /// How many arms of an `if` or a `case` are open.
    pub open_arms: usize,
    /// How many of its statements are declarations.
    pub declarations: usize,
    /// Whether it has `var`, as TIP does.
    pub has_var: bool,
}

/// Where `break` and `continue` go.
pub struct Exits {
    /// The label in front of the loop.
    pub name: Option<String>,
    pub out: usize,
    /// A switch has none.
    pub round: Option<usize>,
    /// What a switch compares its cases as.
    pub compared: Type,
}

impl Draft {
    /// Takes note of a variable, and returns whether that is new.
    pub fn mention(&mut self, symbol: Symbol) -> bool {
        let is_new = self.is_mentioned.insert(symbol);
        self.function.mentioned.extend(is_new.then_some(symbol));
        is_new
    }

    /// Forgets all but the first so many variables that it has mentioned.
    pub fn forget_since(&mut self, count: usize) {
        self.function
            .mentioned
            .drain(count..)
            .for_each(|symbol| _ = self.is_mentioned.remove(&symbol));
    }

    pub fn new_label(&mut self) -> usize {
        self.function.labels += 1;
        self.function.labels - 1
    }

    pub fn label(&mut self, name: &str) -> usize {
        let label = self.labels.get(name).copied().unwrap_or_else(|| self.new_label());
        *self.labels.entry(name.into()).or_insert(label)
    }
}

impl<'a> Parser<'a> {
    pub(super) fn program(&mut self) {
        let mut body = Vec::new();
        while !self.next().is_end() {
            self.statements(&mut body, |_| false);
            if !self.next().is_end() {
                let closer = self.keyword();
                let is_last = closer.key == "end" && self.ahead(1).is_end();
                if is_last && (self.next().is_end() || !self.next().starts_line) {
                    self.keyword();
                } else if !self.is_broken {
                    self.report(Diagnostic::error(
                        closer.span,
                        format!("this {} belongs to nothing above it", closer.text),
                    ));
                }
            }
        }
        let is_only_declarations = body.len() == self.draft.declarations;
        if !is_only_declarations {
            self.check_bare_headers();
        }
        let mut outside = self.finish(body);
        if self.unit.functions.is_empty() {
            for variable in self
                .unit
                .variables
                .iter_mut()
                .filter(|variable| variable.storage == Storage::Global)
            {
                variable.storage = Storage::Local;
            }
        } else if is_only_declarations {
            self.first_values.splice(..0, mem::take(&mut outside.body));
        }
        if !outside.body.is_empty() {
            let name = if self.scopes.is_defined("main") { "<top level>" } else { "main" };
            self.unit.functions.insert(0, Function { name: name.into(), ..outside });
        }
        self.gather_first_values();
        let mut names = Labels::new(self.source);
        let twice = self
            .unit
            .functions
            .iter()
            .filter_map(|function| names.define(&function.name, function.span, ()).err());
        self.diagnostics.extend(twice);
    }

    /// Amid other code, `whlie (n) { … }` is a slip and no function, unless something calls it.
    fn check_bare_headers(&mut self) {
        let mut mentions: FxHashMap<_, _> =
            self.bare_headers.iter().map(|name| (name.text, 0)).collect();
        for token in self.tokens {
            mentions.entry(token.text).and_modify(|count| *count += 1);
        }
        let uncalled =
            self.bare_headers.iter().filter(|name| mentions[name.text] == 1 && name.text != "main");
        self.diagnostics
            .extend(uncalled.map(|name| Diagnostic::false_header(name.span, name.text)));
    }

    /// Makes the function that gives the globals and the statics their first values.
    fn gather_first_values(&mut self) {
        let mut given = mem::take(&mut self.first_values);
        let mut draft = Draft::default();
        let mut nodes: Vec<&Node> = given
            .iter()
            .rev()
            .filter_map(
                |each| if let Statement::Simple(node, _) = each { node.as_ref() } else { None },
            )
            .collect();
        let mut has_value = FxHashSet::default();
        while let Some(node) = nodes.pop() {
            match &node.shape {
                Shape::Variable(symbol) => _ = draft.mention(*symbol),
                Shape::Assign(assignment)
                    if let Shape::Variable(symbol) = assignment.place.shape =>
                {
                    _ = has_value.insert(symbol)
                }
                _ => {}
            }
            nodes.extend(node.shape.children());
        }
        let variables = self.unit.variables.iter_enumerated();
        let lasting = variables.filter(|(_, variable)| {
            matches!(variable.storage, Storage::Global | Storage::Static) && variable.starts_unset
        });
        let zeroed = lasting
            .filter(|(symbol, variable)| {
                !has_value.contains(symbol) && variable.ty.size().is_some()
            })
            .map(|(symbol, variable)| {
                draft.mention(symbol);
                Statement::Simple(
                    Some(self.zeroed(symbol, variable.span)),
                    Origin { span: variable.span, ..Origin::default() },
                )
            });
        given.splice(..0, zeroed.collect::<Vec<_>>());
        self.unit.initialiser = (!given.is_empty()).then(|| Function {
            name: INITIALISER.into(),
            body: given,
            ending: Ending::Return,
            ..draft.function
        });
    }

    /// The body of a function, whose header has been read.
    pub(super) fn function(
        &mut self,
        name: String,
        span: Span,
        parameters: Vec<Declarator<'a>>,
        result: Type,
    ) -> Outcome {
        if !self.scopes.is_outermost() && !self.is_broken {
            self.report(unsupported(span, "a function within another"));
        }
        let header =
            self.tokens[..self.at].iter().rfind(|token| token.starts_line).unwrap_or(self.next());
        let signature = Signature {
            result: result.clone(),
            parameters: parameters.iter().map(|each| each.ty.clone()).collect(),
        };
        self.scopes.declare(&name, Meaning::Function(signature.into()));
        self.scopes.define(&name);
        let ending = if name == "main" && matches!(result, Type::Integer(..)) {
            Ending::ReturnZero
        } else {
            Ending::Return
        };
        let draft = Draft {
            function: Function { name, span, ending, ..Function::default() },
            result,
            ..Draft::default()
        };
        let outside = mem::replace(&mut self.draft, draft);
        let body = self.scoped(|this| {
            for Declarator { name, ty, .. } in parameters {
                let symbol = match name {
                    Some(name) => this.declare_variable(name, ty, Storage::Parameter),
                    None => this.new_variable("_", span, ty, Storage::Parameter),
                };
                this.draft.mention(symbol);
                this.draft.function.parameters.push(symbol);
            }
            this.nested(|this| this.function_body(header))
        });
        let (body, outcome) =
            body.map_or_else(|error| (Vec::new(), Err(error)), |body| (body, Ok(())));
        let function = self.finish(body);
        self.unit.functions.push(function);
        self.draft = outside;
        outcome
    }

    fn function_body(&mut self, header: &'a Token<'a>) -> Outcome<Vec<Statement>> {
        let mut body = Vec::new();
        if self.style.is_c && !self.is_at("{") {
            return Err(self.missing("a ; or a {"));
        }
        self.eat_any(&[";", ":", "is"]);
        while self.is_at("var") || self.is_at("const") {
            self.section()?;
        }
        body.extend(self.body(header, Construct::Function)?);
        self.close(header, Construct::Function)?;
        if let Some(&symbol) = self.draft.undeclared.get(&self.draft.function.name) {
            self.draft.function.ending = Ending::ReturnNamed(symbol);
            self.unit.variables[symbol].storage = Storage::Local;
        }
        Ok(body)
    }

    /// The function of the draft, once each of its jumps is known to have somewhere to go.
    fn finish(&mut self, body: Vec<Statement>) -> Function {
        let Draft { function, defined, jumps, .. } = mem::take(&mut self.draft);
        let mut labels = Labels::new(self.source);
        self.diagnostics
            .extend(defined.iter().filter_map(|(name, span)| labels.define(name, *span, ()).err()));
        for (name, span) in &jumps {
            if labels.get(name).is_none() {
                let mut error = labels.missing(name, *span, span.end());
                // A label at the end of the text would be outside the function.
                error.fixes.pop();
                self.diagnostics.push(error);
            }
        }
        Function { body, ..function }
    }

    /// Whether a function's header that has no keyword and no type is next: `f(a) {`, or a line such
    /// as `INSERTION-SORT(A)` over lines that are numbered or indented.
    pub(super) fn starts_bare_header(&self) -> bool {
        let open = (1..8).step_by(2).find(|&at| self.ahead(at).key != "-").unwrap_or(1);
        let after = (self.next().is_word()
            && self.ahead(open).key == "("
            && self.scopes.is_outermost()
            && self.depth == 0)
            .then(|| self.past_bracket(open));
        after.flatten().map(|after| self.ahead(after)).is_some_and(|below| {
            let is_over_body = below.column > self.next().column
                || below.number.is_some() && self.next().number.is_none();
            below.key == "{"
                || !self.style.is_c
                    && self.next().starts_line
                    && below.starts_line
                    && !below.is_end()
                    && is_over_body
        })
    }

    /// A function that has such a header.
    pub(super) fn bare_function(&mut self) -> Outcome {
        let (name, inside) =
            (self.next(), self.at + 2..self.at + self.past_bracket(1).unwrap_or(2));
        let is_test =
            |token: &Token| token.infix(false).is_some() && !matches!(token.key, "*" | "&");
        if self.ahead(1).key == "(" && self.tokens[inside].iter().any(is_test) {
            return Err(Diagnostic::false_header(name.span, name.text));
        }
        self.bare_headers.push(name);
        self.named_function()
    }

    /// A function whose header is a name and its parameters, after any keyword.
    pub(super) fn named_function(&mut self) -> Outcome {
        let start = self.at;
        let mut name = self.name(Role::Plain)?.name().into_owned();
        while self.goes_on_with("-") && self.ahead(1).is_word() {
            self.keyword();
            name = format!("{name}_{}", self.take(Role::Plain).name());
        }
        let span = self.span_from(start);
        let parameters = match self.is_at("(") {
            true if self.style.is_c => self.parameters()?,
            true => self.bracketed(")", Self::pascal_parameters)?,
            false => Vec::new(),
        };
        let has_type = self.is_at(":") && !self.ahead(1).starts_line || self.is_at("returns");
        let result =
            if has_type && !self.keyword().is_end() { self.pascal_type()? } else { Type::Unknown };
        if self.is_at(";") && self.ahead(1).key == "forward" {
            self.keyword();
            self.skip_statement();
            return Ok(());
        }
        self.function(name, span, parameters, result)
    }

    /// A class, whose fields are taken for globals and whose methods for functions.
    pub(super) fn class(&mut self, out: &mut Vec<Statement>) -> Outcome {
        while !self.is_at("{") && !self.next().is_end() {
            self.keyword();
        }
        self.expect("{")?;
        self.nested(|this| {
            this.statements(out, |_| false);
            Ok(())
        })?;
        self.eat("}");
        Ok(())
    }

    /// How far ahead the bracket that is so far ahead has been closed.
    pub(super) fn past_bracket(&self, open: usize) -> Option<usize> {
        /// A longer one is not looked for.
        const LONGEST: usize = 2000;
        let mut depth = 0;
        let closes = |&at: &usize| {
            depth += i32::from(matches!(self.ahead(at).key, "(" | "["))
                - i32::from(matches!(self.ahead(at).key, ")" | "]"));
            depth == 0
        };
        (open..open + LONGEST)
            .take_while(|&at| !self.ahead(at).is_end())
            .find(closes)
            .map(|close| close + 1)
    }
}
