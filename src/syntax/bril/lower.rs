//! What Bril's instructions mean. An opcode that is not listed here still reads its arguments,
//! writes its destination, and may jump to its labels.

use super::{Instruction, Item, Name, Routine};
use crate::ir::BinaryOp::{self, *};
use crate::ir::{
    Access, Action, Builtin, Constant, Expr, Flow, Listed, Listing, Place, Statement, StmtId, Tags,
    Target, Term, UnaryOp, Variables,
};
use crate::syntax::labels::Labels;
use crate::syntax::scope::Scope;
use crate::syntax::{Diagnostic, Source, phis};

pub fn function(routine: Routine, source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Listing {
    let mut scope = Scope::default();
    let parameters: Vec<_> =
        routine.parameters.iter().map(|(name, _)| scope.variable(&name.text)).collect();
    let typed = parameters.iter().zip(&routine.parameters);
    let [floats, integers] = ["float", "int"].map(|wanted| {
        typed.clone().filter(|(_, (_, name))| name == wanted).map(|(&var, _)| var).collect()
    });

    let mut labels = Labels::new(source);
    let mut end = routine.name.span.end();
    for (id, item) in routine.items.iter().enumerate() {
        let span = match item {
            Item::Label(Name { text, span }) => {
                diagnostics
                    .extend(labels.define(&format!(".{text}"), *span, StmtId::new(id)).err());
                *span
            }
            Item::Instruction(instruction) => instruction.span,
        };
        // Past the `;` or the `:`.
        end = source.text().ceil_char_boundary(span.end() + 1);
    }

    let (mut statements, mut written_phis) = (Vec::new(), Vec::new());
    for item in routine.items {
        let mut tags = Tags::default();
        let (action, flow, text, span) = match item {
            Item::Label(Name { text, span }) => {
                tags.label = Some(format!(".{text}").into());
                (Action::Label, Flow::Next, format!(".{text}"), span)
            }
            Item::Instruction(instruction) => {
                let (action, flow) = meaning(&instruction, &mut scope).unwrap_or_else(|message| {
                    diagnostics.push(Diagnostic::error(instruction.span, message));
                    (Action::Nothing, Flow::Next)
                });
                if matches!(action, Action::Phi(..)) {
                    let operand = |(label, name): (&Name, &Name)| {
                        (Some(format!(".{}", label.text)), Term::Var(scope.variable(&name.text)))
                    };
                    written_phis.push((
                        StmtId::new(statements.len()),
                        instruction
                            .labels
                            .iter()
                            .zip(&instruction.arguments)
                            .map(operand)
                            .collect(),
                    ));
                }
                let flow = flow.map(|Name { text, span }| {
                    let label = format!(".{text}");
                    labels.get(&label).map(Target::At).unwrap_or_else(|| {
                        diagnostics.push(labels.missing(&label, *span, end));
                        Target::Exit
                    })
                });
                (action, flow, instruction.text, instruction.span)
            }
        };
        let line = source.line_of(span.start());
        statements.push(Listed {
            made: None,
            code: Statement { action, flow },
            tags,
            text: text.into(),
            span,
            line,
        });
    }
    let variables = Variables { floats, integers, ..scope.finish(parameters) };
    let mut listing = Listing::new(routine.name.text, variables, statements);
    phis::connect(&mut listing, written_phis, diagnostics);
    listing
}

fn meaning<'a>(
    instruction: &'a Instruction,
    scope: &mut Scope,
) -> Result<(Action, Flow<&'a Name>), String> {
    let Instruction { opcode, arguments: names, labels, .. } = instruction;
    let destination = instruction.destination.as_ref().map(|name| scope.variable(&name.text));
    let arguments: Vec<Expr> =
        names.iter().map(|name| Term::Var(scope.variable(&name.text)).into()).collect();

    let flow = match (opcode.as_str(), destination, &arguments[..], &labels[..]) {
        ("jmp", None, [], [target]) => Flow::Goto(target),
        ("br", None, [test], [target, otherwise]) => {
            Flow::Branch { test: test.clone(), jump_on: true, target, otherwise: Some(otherwise) }
        }
        ("ret", None, [] | [_], []) => Flow::Return(arguments.first().cloned()),
        ("jmp", ..) => return Err("jmp takes one label: jmp .done".into()),
        ("br", ..) => return Err("br takes a variable and two labels: br c .then .else".into()),
        ("ret", ..) => return Err("ret takes at most one variable".into()),
        ("phi", Some(var), ..) if arguments.len() == labels.len() => {
            return Ok((Action::Phi(var, Vec::new()), Flow::Next));
        }
        ("speculate" | "guard" | "commit", ..) => {
            return Err(format!(
                "{opcode} is not supported: a guard that fails undoes writes, which no graph can \
                 show"
            ));
        }
        ("phi", ..) => return Err("phi takes a destination, and a label for each variable".into()),
        _ => {
            let flow = match labels[..] {
                [] => Flow::Next,
                _ => Flow::AnyOf { targets: labels.iter().collect(), or_next: true },
            };
            return Ok((action(instruction, destination.map(Place::Var), arguments)?, flow));
        }
    };
    Ok((Action::Nothing, flow))
}

fn action(
    instruction: &Instruction,
    destination: Option<Place>,
    mut arguments: Vec<Expr>,
) -> Result<Action, String> {
    let Instruction { opcode, functions, .. } = instruction;
    let name_of = |name: &Name| Term::Constant(Constant::Text(name.text.as_str().into())).into();
    let value = match (opcode.as_str(), arguments.len(), &functions[..], &destination) {
        ("nop", 0, [], None) => return Ok(Action::Nothing),
        ("print", _, [], None) => return Ok(Action::Print(arguments.into(), true)),
        ("store", 2, [], None) => {
            let value = arguments.remove(1);
            return Ok(Action::Assign(
                Place::Memory(Expr::apply(Term::Load(Access::Pointer), arguments)),
                value,
            ));
        }
        // `set x y` hands y to a later `get`, and x only names the hand-over.
        ("set", 2, [], None) => {
            let operands = [name_of(&instruction.arguments[0]), arguments.remove(1)];
            Expr::apply(Term::Builtin(Builtin::HandOver), operands)
        }
        ("get", 0, [], _) if let Some(name) = &instruction.destination => {
            Expr::apply(Term::Builtin(Builtin::TakeOver), [name_of(name)])
        }
        ("const", ..) => {
            Term::Constant(constant(instruction).ok_or("const takes one literal: const 1")?).into()
        }
        ("id", 1, [], _) => arguments.remove(0),
        ("not", 1, [], _) => Expr::apply(Term::Unary(UnaryOp::Not), arguments),
        ("load", 1, [], _) => Expr::apply(Term::Load(Access::Pointer), arguments),
        ("call", count, [callee], _) => Expr::apply(Term::call(&callee.text, count), arguments),
        (_, count, ..) if let Some(op) = binary(opcode) => match count {
            2 => Expr::apply(Term::Binary(op), arguments),
            _ => return Err(format!("{opcode} takes two variables")),
        },
        (_, count, ..) => {
            let name = opcode.replace(|c: char| !c.is_alphanumeric(), "_");
            Expr::apply(Term::operation(&name, count), arguments)
        }
    };
    Ok(match destination {
        Some(place) => Action::Assign(place, value),
        None => Action::Evaluate(value),
    })
}

/// A constant has its destination's type, however it is written.
fn constant(instruction: &Instruction) -> Option<Constant> {
    Some(match (instruction.value.clone()?, instruction.type_name.as_deref()) {
        (Constant::Integer(whole), Some("float")) => Constant::Float(whole as f64),
        (value, _) => value,
    })
}

fn binary(opcode: &str) -> Option<BinaryOp> {
    Some(match opcode {
        "add" | "fadd" | "ptradd" => Add,
        "sub" | "fsub" => Subtract,
        "mul" | "fmul" => Multiply,
        "div" | "fdiv" => Divide,
        "eq" | "feq" | "ceq" => Equal,
        "lt" | "flt" | "clt" => Less,
        "le" | "fle" | "cle" => LessOrEqual,
        "gt" | "fgt" | "cgt" => Greater,
        "ge" | "fge" | "cge" => GreaterOrEqual,
        "and" => And,
        "or" => Or,
        _ => return None,
    })
}
