//! The sparse bit set against the standard library's set.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use tacflow::dataflow::{Fact, Members, Values};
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

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn what_is_known_of_values_behaves_as_a_map(edits in prop::collection::vec((0..2_usize, prop_oneof![0..20_usize, 0..250_000_usize], prop::option::of(0..3_u8)), 0..60)) {
        let (mut tries, mut maps) = ([Values::default(), Values::default()], [BTreeMap::new(), BTreeMap::new()]);
        for (which, var, value) in edits {
            tries[which].set(VarId::new(var), value);
            maps[which].remove(&var);
            maps[which].extend(value.map(|value| (var, value)));
        }
        let listed = |trie: &Values<u8>| trie.ids().map(|var| (var, *trie.get(var.into()).unwrap())).collect::<Vec<_>>();
        let (common, own): (Vec<_>, Vec<_>) = maps[0].clone().into_iter().partition(|(var, value)| maps[1].get(var) == Some(value));
        let mut met = tries[0].clone();
        met.meet(&tries[1], |_, _| None);
        prop_assert_eq!((listed(&tries[0].without(&tries[1])), tries[0].count()), (own, maps[0].len()));
        prop_assert_eq!(met, common.into_iter().map(|(var, value)| (VarId::new(var), value)).collect());
    }
}
