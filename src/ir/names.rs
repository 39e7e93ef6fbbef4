//! What the spelling of a name says about it.

/// Whether `name` is the kind that listings give to blocks: `B1`, `BB12`.
pub fn is_block_name(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.len() < name.len() && ["B", "BB", "Block"].iter().any(|s| s.eq_ignore_ascii_case(stem))
}

/// Whether `name` looks like one that a compiler made up: `t1`, `T1`, `%t0`, `_tmp0`, `temp2`.
pub fn is_temporary(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let letters = stem.trim_matches(['_', '$', '%', '.']);
    // GCC's are `_1` and `D.1950`, and LLVM's are `%1`.
    let is_made_up = letters.is_empty()
        || stem == "D."
        || ["t", "tmp", "temp"].iter().any(|t| t.eq_ignore_ascii_case(letters));
    stem.len() < name.len() && is_made_up
}

/// Whether `name` is the kind that textbooks give to definitions: `d1`, `D12`.
pub fn is_definition_name(name: &str) -> bool {
    name.strip_prefix(['d', 'D']).is_some_and(|digits| digits.parse::<u32>().is_ok())
}
