//! What is put into an exercise so that a topic has something to find there.

/// Some statements, by where they go. `U`, `V` and `W` become new variables, `A` and `B` the inputs, `K` a
/// number and `~` an operator. Without a loop, those of the `body` go `before`.
pub struct Plant {
    pub topics: &'static [&'static str],
    pub needs_loop: bool,
    pub before: &'static [&'static str],
    pub body: &'static [&'static str],
    /// In one arm of the branch.
    pub arm: &'static [&'static str],
    /// After the arms meet.
    pub join: &'static [&'static str],
    /// Small loops and branches that come next. An easy exercise has only the first.
    pub codas: &'static [(Coda, &'static [&'static str])],
    /// The variables that are printed in the end, separated by commas.
    pub results: &'static str,
    /// What comes after that.
    pub last: &'static [&'static str],
}

/// What is around some statements.
#[derive(Clone, Copy)]
pub enum Coda {
    If,
    While,
    DoWhile,
}

const NOTHING: Plant = Plant {
    topics: &[],
    needs_loop: false,
    before: &[],
    body: &[],
    arm: &[],
    join: &[],
    codas: &[],
    results: "",
    last: &[],
};

pub const PLANTS: [Plant; 16] = [
    Plant {
        topics: &["loops", "frequencies", "search", "primePaths", "intervals", "duPaths", "unssa"],
        needs_loop: true,
        ..NOTHING
    },
    Plant {
        topics: &["available", "cse", "pipeline"],
        before: &["U = A ~ K", "W = B ~ K", "V = 0"],
        arm: &["V = B ~ K"],
        join: &["W = A ~ K"],
        results: "U, V, W",
        ..NOTHING
    },
    Plant {
        topics: &["cse"],
        before: &["U = A ~ K", "V = U + B", "W = A ~ K"],
        results: "V, W",
        ..NOTHING
    },
    Plant {
        topics: &["busy", "anticipated", "willBeAvailable", "postponable", "used", "pre"],
        before: &["U = 0", "V = 0"],
        arm: &["U = B ~ K"],
        join: &["V = B ~ K"],
        results: "U, V",
        ..NOTHING
    },
    Plant {
        topics: &["pre"],
        before: &["U = 0", "V = 0"],
        arm: &["U = A ~ K"],
        join: &["V = A ~ K"],
        results: "U, V",
        ..NOTHING
    },
    Plant {
        topics: &["lvn", "nextUse", "operations"],
        before: &["U = A + K", "V = U * B", "W = K + A", "U = W * B"],
        results: "U, V",
        ..NOTHING
    },
    Plant {
        topics: &["copies", "copy", "pipeline"],
        before: &["U = A", "V = U"],
        arm: &["V = B"],
        join: &["x = x + U", "y = y - V"],
        ..NOTHING
    },
    Plant {
        topics: &["constants", "signs", "parity", "intervals", "fold", "sccp", "pipeline"],
        before: &["U = K", "V = U + 2", "W = 1"],
        arm: &["W = V * U"],
        join: &["x = x + V"],
        results: "W",
        ..NOTHING
    },
    Plant {
        topics: &["deadStores", "faint", "prunedSsa"],
        before: &["U = A * K", "V = U + 1", "W = 0", "U = B - K"],
        arm: &["W = W + V"],
        results: "U",
        ..NOTHING
    },
    Plant {
        topics: &["slice"],
        before: &["U = A * K", "V = B + K", "W = 0"],
        arm: &["U = U + 1", "W = W + V"],
        join: &["x = x + U"],
        results: "W",
        ..NOTHING
    },
    Plant {
        topics: &["licm"],
        before: &["V = 0"],
        codas: &[(Coda::DoWhile, &["U = A * K", "W = U + B", "V = V + W"])],
        results: "V",
        ..NOTHING
    },
    Plant {
        topics: &["rotate"],
        codas: &[(Coda::While, &["x = x + K"]), (Coda::While, &["y = y ~ A"])],
        ..NOTHING
    },
    Plant {
        topics: &["criticalEdges", "paths", "basisPaths"],
        codas: &[(Coda::If, &["x = x + K"]), (Coda::DoWhile, &["y = y ~ A"])],
        ..NOTHING
    },
    Plant {
        topics: &["strength"],
        needs_loop: true,
        before: &["V = 0"],
        body: &["U = K * i", "V = V + U", "W = 3 * i", "V = V - W"],
        results: "V",
        ..NOTHING
    },
    Plant { topics: &["strength"], body: &["U = i * K", "y = y + U"], ..NOTHING },
    Plant {
        topics: &["cleanup"],
        codas: &[(Coda::If, &[]), (Coda::If, &[])],
        last: &["return", "x = K"],
        ..NOTHING
    },
];
