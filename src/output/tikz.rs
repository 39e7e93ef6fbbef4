//! A picture for LaTeX, which needs only `\usepackage{tikz}`.

use super::picture::{Ink, Picture, Shape};
use crate::view::layout::Point;

/// Points to a pixel.
const SCALE: f64 = 0.7;
/// The room for a picture in a plain `article`, in points.
const PAGE: [f64; 2] = [325.0, 540.0];
/// TeX has no length beyond this many points.
const LONGEST: f64 = 16_000.0;

/// Text for a typewriter font, which pdfLaTeX takes without any package.
pub fn escape(text: &str) -> String {
    let spell = |c: char| match c {
        ' ' => "\\ ".into(),
        '\\' | '{' | '}' | '$' | '&' | '#' | '^' | '_' | '%' | '~' | '"' | '`' | '[' | '*' => {
            format!("\\symbol{{{}}}", u32::from(c))
        }
        '≤' => "$\\leq$".into(),
        '≥' => "$\\geq$".into(),
        '≠' => "$\\neq$".into(),
        '←' => "$\\leftarrow$".into(),
        '×' => "$\\times$".into(),
        '▸' => "$\\triangleright$".into(),
        '⊤' => "$\\top$".into(),
        '⊕' => "$\\oplus$".into(),
        '→' => "$\\rightarrow$".into(),
        '●' => "$\\bullet$".into(),
        '○' => "$\\circ$".into(),
        _ if let Some(letter) = greek(c) => format!("${letter}$"),
        '₀'..='₉' => format!("$_{}$", u32::from(c) - u32::from('₀')),
        '−' | '–' => "-".into(),
        '…' => "...".into(),
        'Ð' | 'Þ' | 'ð' | 'þ' | '÷' => format!("<U+{:04X}>", u32::from(c)),
        '!'..='~' | 'À'..='ÿ' => c.into(),
        _ => format!("<U+{:04X}>", u32::from(c)),
    };
    text.chars().map(spell).collect()
}

/// A Greek letter, for math mode. TeX has no names for those that look like Latin ones.
fn greek(letter: char) -> Option<&'static str> {
    const SMALL: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda
        \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega";
    const CAPITAL: &str = r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T
        \Upsilon \Phi X \Psi \Omega";
    let nth = |names: &'static str, first: char| {
        names.split_whitespace().nth(letter as usize - first as usize)
    };
    match letter {
        'α'..='ω' => nth(SMALL, 'α'),
        'Α'..='Ω' => nth(CAPITAL, 'Α'),
        'ϕ' => Some(r"\phi"),
        'µ' => Some(r"\mu"),
        _ => None,
    }
}

pub fn write(Picture { bounds, shapes }: &Picture) -> Option<String> {
    let at = |Point { x, y }| {
        format!("({:.1}pt,{:.1}pt)", SCALE * (x - bounds.x), SCALE * (bounds.y - y))
    };
    let pen =
        |ink: Ink| format!("tacflow{}, line width={:.1}pt", ink.colour(), SCALE * ink.width());
    let mut inks = Vec::new();
    let shape = |shape: &Shape| {
        let (ink, command) = match shape {
            Shape::Frame(rect, ink) => {
                let corners =
                    [Point { x: rect.x, y: rect.y }, Point { x: rect.right(), y: rect.bottom() }]
                        .map(at);
                (
                    ink,
                    format!(
                        "\\draw[{}, rounded corners=4pt] {} rectangle {};",
                        pen(*ink),
                        corners[0],
                        corners[1]
                    ),
                )
            }
            Shape::Text { at: start, size, text, ink } => {
                let font =
                    format!("\\ttfamily\\fontsize{{{0:.0}}}{{{0:.0}}}\\selectfont", SCALE * size);
                let baseline = at(Point { y: start.y + 0.3 * size, ..*start });
                (
                    ink,
                    format!(
                        "\\node[tacflow{}, anchor=base west, inner sep=0, font={font}] at \
                         {baseline} {{{}}};",
                        ink.colour(),
                        escape(text)
                    ),
                )
            }
            Shape::Arrow { points, is_curved, is_dashed, ink } => {
                let points: Vec<_> = points.iter().copied().map(at).collect();
                let curves = || {
                    points[1..].chunks_exact(3).map(|next| {
                        format!(" .. controls {} and {} .. {}", next[0], next[1], next[2])
                    })
                };
                let path = if *is_curved {
                    points[0].clone() + &curves().collect::<String>()
                } else {
                    points.join(" -- ")
                };
                (
                    ink,
                    format!(
                        "\\draw[{}, -stealth{}] {path};",
                        pen(*ink),
                        if *is_dashed { ", dashed" } else { "" }
                    ),
                )
            }
        };
        inks.extend((!inks.contains(ink)).then_some(*ink));
        format!("  {command}\n")
    };
    let body: String = shapes.iter().map(shape).collect();
    let colours: String = inks
        .iter()
        .map(|ink| format!("  \\definecolor{{tacflow{0}}}{{HTML}}{{{0}}}\n", ink.colour()))
        .collect();
    let [width, height] = [bounds.width, bounds.height].map(|pixels| SCALE * pixels);
    let fit = (100.0 * (PAGE[0] / width).min(PAGE[1] / height).min(1.0)).floor() / 100.0;
    (width.max(height) < LONGEST).then(|| {
        format!(
            "% Needs \\usepackage{{tikz}}. The scale fits it to a page.\n\
             \\begin{{tikzpicture}}[scale={fit}, transform shape]\n{colours}{body}\\end{{tikzpicture}}\n"
        )
    })
}
