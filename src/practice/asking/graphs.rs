//! The shape of the graph.

use std::rc::Rc;

use super::Asker;
use crate::cfg::{self, DepthFirst, Edge, EdgeClass, EdgeId, Heuristic};
use crate::ir::{BlockId, BlockSet};
use crate::lesson::{Moment, Narration, Noun, Prose, heuristic_rule, prose, say};
use crate::practice::reading::{self, Members};
use crate::practice::{Fault, Part};
use crate::study::{Refusal, Study};

/// An estimate may be out by this share.
const TOLERANCE: f64 = 0.05;

pub fn search(asker: &mut Asker) -> Result<(), Refusal> {
    let (study, told) = (asker.study(), asker.told());
    let DepthFirst { pre, post, classes, .. } = DepthFirst::of(&study.cfg);
    asker.introduce();
    asker
        .ask_for("Number the blocks from 1: pre as they are found, and post as they are finished.");
    for (word, numbers, verb) in [("pre", pre, "is found as"), ("post", post, "is finished as")] {
        for (block, number) in
            numbers.iter_enumerated().filter_map(|(block, number)| Some((block, (*number)?)))
        {
            let told = told.clone();
            let why = move || {
                told(&|step| {
                    step.spotlight.current == Some(block) && step.text.to_string().contains(verb)
                })
            };
            asker.value(format!("{word}({})", study.name(block)), &(number + 1), &[], why).block =
                Some(block);
        }
    }
    asker.ask_for("An edge is tree, forward, back or cross.");
    for (id, edge) in first_edges(&study) {
        let (Some(class), told, name) = (classes[id], told.clone(), prose::edge(&study, id)) else {
            continue;
        };
        let why = move || told(&|step| step.title.ends_with(&format!(" edge {name}")));
        let name = format!("kind({})", reading::path(&study, &[edge.from, edge.to]));
        asker.value(name, &class.name(), &EdgeClass::ALL.map(EdgeClass::name), why).block =
            Some(edge.from);
    }
    Ok(())
}

/// The edges, with only the first of any that have the same ends.
fn first_edges(Study { cfg, .. }: &Study) -> impl Iterator<Item = (EdgeId, &Edge)> {
    cfg.edges.iter_enumerated().filter(|&(id, edge)| {
        cfg.blocks[edge.from].outgoing.iter().find(|&&other| cfg.edges[other].to == edge.to)
            == Some(&id)
    })
}

pub fn frontiers(asker: &mut Asker) -> Result<(), Refusal> {
    let frontiers = asker.study().frontiers()?;
    asker.ask_for("DF(B) has each block of which B dominates a predecessor, unless B strictly dominates that block.");
    asker.block_sets(
        "DF",
        |block| frontiers[block].iter().collect::<Vec<_>>(),
        |study, block, other, is_missing| {
            let dominators = study.dominators();
            match study.cfg.predecessors(other).find(|&from| dominators.dominates(block, from)) {
                Some(from) if is_missing => say!(
                    study,
                    "{} dominates {}, which leads to {}, and does not strictly dominate that.",
                    block,
                    from,
                    other
                ),
                Some(_) => say!(study, "{} strictly dominates {}.", block, other),
                None => say!(study, "{} dominates no predecessor of {}.", block, other),
            }
        },
    );
    Ok(())
}

pub fn post_dominators(asker: &mut Asker) -> Result<(), Refusal> {
    let post = asker.study().post_dominators();
    asker.ask_for("pdom(B) has B, and each block that lies on every path from B to an exit. It is empty if there is no such path.");
    asker.block_sets(
        "pdom",
        |block| post.set(block).iter().collect::<Vec<_>>(),
        |study, block, other, _| match cfg::path_avoiding(&study.cfg, block, other, |end| {
            study.cfg.blocks[end].can_exit()
        }) {
            _ if !study.post_dominators().has(block) => {
                say!(study, "No path from {} reaches an exit, so it has no post-dominator.", block)
            }
            Some(edges) => say!(
                study,
                "{} gets to an exit, and avoids {}.",
                Noun::path(study, block, &edges),
                other
            ),
            None => say!(study, "No path from {} gets to an exit without {}.", block, other),
        },
    );
    Ok(())
}

pub fn control_dependence(asker: &mut Asker) -> Result<(), Refusal> {
    let (study, control) = (asker.study(), asker.study().control_dependence()?);
    asker.introduce();
    asker.ask_for("CD(B) has each block on whose branch B depends.");
    let edges = Rc::clone(&control);
    asker.block_sets(
        "CD",
        |block| control.branches(&study.cfg, block).iter().collect::<Vec<_>>(),
        move |study, block, branch, _| match edges.edges[block]
            .iter()
            .find(|&edge| study.cfg.edges[edge].from == branch)
        {
            Some(edge) => say!(
                study,
                "{} is sure to run after {}, while another way out of {} can avoid it.",
                block,
                edge,
                branch
            ),
            None => say!(
                study,
                "{} has no way out that is sure to lead to {} while another can avoid it.",
                branch,
                block
            ),
        },
    );
    Ok(())
}

pub fn loops(asker: &mut Asker) -> Result<(), Refusal> {
    let loops = asker.study().loops();
    asker.introduce();
    asker.ask_for("Give the back edges, as B3->B1.");
    edges_where(
        asker,
        "back edges",
        |study, edge| study.dominators().dominates(edge.to, edge.from),
        |study, edge, is_missing| match is_missing {
            true => {
                say!(study, "Every path from the entry to {} has {} on it.", edge.from, edge.to)
            }
            false => match cfg::path_avoiding(&study.cfg, study.cfg.entry(), edge.to, |block| {
                block == edge.from
            }) {
                Some(edges) => say!(
                    study,
                    "{} gets to its source, and avoids {}.",
                    Noun::path(study, study.cfg.entry(), &edges),
                    edge.to
                ),
                None => say!(study, "No path from the entry gets to {}.", edge.from),
            },
        },
    );
    asker.ask_for("loops(B) has the header of each natural loop that B is in.");
    let headers = |block: BlockId| {
        let around = std::iter::successors(loops.innermost[block], |&id| loops.natural[id].parent);
        around.map(|id| loops.natural[id].header).collect::<BlockSet>().iter().collect::<Vec<_>>()
    };

    asker.block_sets("loops", headers, in_loop);
    Ok(())
}

fn in_loop(study: &Study, block: BlockId, header: BlockId, is_in: bool) -> Prose {
    let (cfg, loops) = (&study.cfg, study.loops());
    let Some(id) = loops.headed_by(header) else {
        return say!(study, "No back edge goes to {}.", header);
    };
    let is_tail =
        |block| loops.natural[id].back_edges.iter().any(|&edge| cfg.edges[edge].from == block);
    match cfg::path_avoiding(cfg, block, header, is_tail) {
        _ if block == header => "A loop holds its own header.".into(),
        Some(edges) if is_in => say!(
            study,
            "{} gets to a back edge to {} without passing it.",
            Noun::path(study, block, &edges),
            header
        ),
        _ => say!(
            study,
            "From {} no path gets to a back edge to {} without passing it.",
            block,
            header
        ),
    }
}

pub fn critical_edges(asker: &mut Asker) -> Result<(), Refusal> {
    asker.ask_for(
        "Give each edge, as B1->B3, that leaves a block with several ways out and enters one with several ways \
         in. Entering the function is a way in, and leaving it a way out.",
    );
    let is_critical = |study: &Study, edge: &Edge| {
        study.cfg.blocks[edge.from].ways_out() > 1 && study.cfg.ways_in(edge.to) > 1
    };
    edges_where(asker, "critical edges", is_critical, |study, edge, _| {
        let [out, into] = [study.cfg.blocks[edge.from].ways_out(), study.cfg.ways_in(edge.to)]
            .map(|ways| Noun::count(ways, "way"));
        say!(study, "{} has {} out, and {} has {} in.", edge.from, out, edge.to, into)
    });
    Ok(())
}

/// Asks for the edges of which something `holds`.
fn edges_where(
    asker: &mut Asker,
    name: &str,
    holds: impl Fn(&Study, &Edge) -> bool,
    why: impl Fn(&Study, &Edge, bool) -> Prose + 'static,
) {
    let study = asker.study();
    let right = first_edges(&study)
        .filter(|(_, edge)| holds(&study, edge))
        .map(|(_, edge)| reading::path(&study, &[edge.from, edge.to]))
        .collect();
    asker.list(name, &Members::Paths, right, move |member, is_missing| {
        let blocks = reading::blocks(&study, member)?;
        Some(why(
            &study,
            study.cfg.edges.iter().find(|edge| [edge.from, edge.to] == blocks[..])?,
            is_missing,
        ))
    });
}

pub fn frequencies(asker: &mut Asker) -> Result<(), Refusal> {
    let (study, frequencies) = (asker.study(), asker.study().frequencies()?);
    asker.introduce();
    asker.ask_for("Give how often each block is expected to run, to within 5%.");
    let rule =
        |it: Heuristic| format!("{:.0}%  {}.\n", 100.0 * it.confidence(), heuristic_rule(it));
    let combining = "A branch with a back edge goes by that alone. Otherwise multiply the odds of all that apply.";
    asker.quiz.exhibit = Some(Heuristic::ALL.map(rule).concat() + combining);
    for block in study.body.layout().filter(|&block| study.cfg.blocks[block].reachable) {
        let (lesson, right) = (Rc::clone(&asker.lesson), frequencies.of_block[block]);
        let judge = move |text: &str| {
            let given =
                text.trim().replace(',', ".").parse::<f64>().ok().filter(|given| given.is_finite());
            let remark = match given {
                Some(given) if (given - right).abs() <= TOLERANCE * right => return None,
                Some(given) if given < right => "It is more than that.",
                Some(_) => "It is less than that.",
                None => return Some(Fault::saying("That is not a number.", "")),
            };
            let own = (0..lesson.phases().steps())
                .map(|step| lesson.narrate(&Moment::Step(step, None)))
                .rfind(|step: &Narration| step.spotlight.current == Some(block));
            Some(Fault::saying(remark, own.map(|step| step.text)))
        };
        asker
            .free(
                format!("frequency({})", study.name(block)),
                Part::Values,
                prose::estimate(right),
                judge,
            )
            .block = Some(block);
    }
    Ok(())
}
