//! The sparse bit set against the standard library's set.

use std::collections::BTreeSet;

use proptest::prelude::*;
use tacflow::dataflow::Fact;
use tacflow::ir::{VarId, VarSet};

use crate::support::seeded;

fn sparse(set: &BTreeSet<usize>) -> VarSet {
    set.iter().rev().copied().map(VarId::new).collect()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_operation_agrees(
        a in prop::collection::btree_set(prop_oneof![0..70_usize, 0..700_usize], 0..20),
        b in prop::collection::btree_set(prop_oneof![0..70_usize, 0..700_usize], 0..20),
    ) {
        let apply = |operation: fn(&mut VarSet, &VarSet)| {
            let mut set = sparse(&a);
            operation(&mut set, &sparse(&b));
            set
        };
        prop_assert_eq!(apply(VarSet::union_with), sparse(&(&a | &b)));
        prop_assert_eq!(apply(VarSet::intersect_with), sparse(&(&a & &b)));
        prop_assert_eq!(apply(VarSet::difference_with), sparse(&(&a - &b)));
        prop_assert_eq!(apply(VarSet::toggle), sparse(&(&a ^ &b)));
        prop_assert_eq!(apply(|set, other| set.apply(&other.change_from(set))), sparse(&b));
        prop_assert!(sparse(&a).iter().eq(a.iter().copied()));
        prop_assert_eq!(sparse(&a).len(), a.len());
        prop_assert!(b.iter().all(|member| sparse(&a).contains(VarId::new(*member)) == a.contains(member)));
    }
}
