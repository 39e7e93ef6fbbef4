//! The members of a set, as people type them.

use super::fold_name;

/// The members of a set that is typed with commas or with spaces, and with braces or without. `a + b`,
/// `(x, 3)` and `x = [0, 9]` are one member each, and come without their spaces.
pub fn members(text: &str) -> Vec<String> {
    let (mut members, mut member, mut depth, mut has_gap) = (Vec::new(), String::new(), 0, false);
    let plain = fold_name(text).replace('→', "->").replace('−', "-");
    for c in plain.chars().filter(|&c| !"{}∅Øø⌀\"".contains(c)) {
        let has_ended = member.ends_with(|c: char| c.is_alphanumeric() || ")]_⊤⊥".contains(c))
            || ["=+", "=*"].iter().any(|end| member.ends_with(end))
            || member.ends_with("=-") && !c.is_ascii_digit();
        let is_sign = ",;\n".contains(c) && depth <= 0;
        if is_sign
            || depth <= 0 && has_gap && has_ended && (c.is_alphanumeric() || "(_".contains(c))
        {
            members.push(std::mem::take(&mut member));
        }
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        has_gap = c.is_whitespace();
        member.extend(Some(c).filter(|_| !has_gap && !is_sign));
    }
    members.push(member);
    members.retain(|member| !["", "-", "–", "—"].contains(&member.as_str()));
    members
}
