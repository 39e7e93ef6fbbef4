//! What is known of the value of each variable.
//!
//! Neighbouring points differ in few variables, however many are known. So the map is a trie whose
//! copies share all that they have in common, and comparing two passes over what they share.

use std::array;
use std::rc::Rc;

use super::{Fact, Members};
use crate::ir::VarId;

/// A level of the trie takes so many bits of a variable's number, and all take 24.
const BITS: usize = 3;
const LEVELS: usize = 8;

/// Something of type `V` for each variable of which anything is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values<V> {
    is_unreached: bool,
    root: Trie<V>,
}

/// No node is empty, so equal maps have equal tries.
type Trie<V> = Option<Rc<Node<V>>>;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node<V> {
    Leaf(V),
    /// How many leaves are under it, and its children.
    Branch(usize, [Trie<V>; 1 << BITS]),
}

impl<V> Default for Values<V> {
    fn default() -> Self {
        Self { is_unreached: false, root: None }
    }
}

impl<V: Clone + Eq> Values<V> {
    /// No path has reached the point yet.
    pub const UNREACHED: Self = Self { is_unreached: true, root: None };

    /// What is known of `var`.
    pub fn get(&self, var: VarId) -> Option<&V> {
        let mut node = self.root.as_deref()?;
        for level in (0..LEVELS).rev() {
            node = node.children()[digit(var, level)].as_deref()?;
        }
        node.value()
    }

    /// Each variable of which anything is known, with that.
    pub fn iter(&self) -> impl Iterator<Item = (VarId, &V)> {
        self.ids().map(VarId::new).filter_map(|var| Some((var, self.get(var)?)))
    }

    /// Says what is known of `var`, which may be nothing.
    pub fn set(&mut self, var: VarId, value: Option<V>) {
        if self.get(var) != value.as_ref() {
            self.root = with(&self.root, var, LEVELS, value);
        }
    }

    /// Combines what two paths say. One that is not reached says nothing, and `meet` combines two
    /// different values.
    pub fn meet(&mut self, other: &Self, meet: impl Fn(&V, &V) -> Option<V>) {
        if self.is_unreached {
            self.clone_from(other);
        } else if !other.is_unreached {
            self.root = combine(&self.root, &other.root, Keep::Common, &meet);
        }
    }
}

/// What [`combine`] keeps of its first trie as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keep {
    /// What the second has too.
    Common,
    /// What the second has nothing for.
    Unmatched,
}

fn combine<V: Eq>(
    a: &Trie<V>,
    b: &Trie<V>,
    keep: Keep,
    differing: &impl Fn(&V, &V) -> Option<V>,
) -> Trie<V> {
    let kept = |part: Keep| a.clone().filter(|_| keep == part);
    let (ours, Some(theirs)) = (a.as_ref()?, b) else { return kept(Keep::Unmatched) };
    match (&**ours, &**theirs) {
        _ if Rc::ptr_eq(ours, theirs) => kept(Keep::Common),
        (Node::Leaf(x), Node::Leaf(y)) if x == y => kept(Keep::Common),
        (Node::Leaf(x), Node::Leaf(y)) => differing(x, y).map(|value| Node::Leaf(value).into()),
        _ => {
            let children = array::from_fn(|at| {
                combine(&ours.children()[at], &theirs.children()[at], keep, differing)
            });
            if children == ours.children() { a.clone() } else { branch(children) }
        }
    }
}

fn with<V>(trie: &Trie<V>, var: VarId, levels: usize, value: Option<V>) -> Trie<V> {
    let Some(level) = levels.checked_sub(1) else {
        return value.map(|value| Node::Leaf(value).into());
    };
    let mut children: [Trie<V>; _] = array::from_fn(|at| trie.as_ref()?.children()[at].clone());
    let child = &mut children[digit(var, level)];
    *child = with(child, var, level, value);
    branch(children)
}

fn digit(var: VarId, level: usize) -> usize {
    (var.index() >> (BITS * level)) % (1 << BITS)
}

fn branch<V>(children: [Trie<V>; 1 << BITS]) -> Trie<V> {
    let leaves = children.iter().flatten().map(|child| child.leaves()).sum();
    (leaves > 0).then(|| Node::Branch(leaves, children).into())
}

impl<V> Node<V> {
    fn children(&self) -> &[Trie<V>] {
        if let Self::Branch(_, children) = self { children } else { &[] }
    }

    fn value(&self) -> Option<&V> {
        if let Self::Leaf(value) = self { Some(value) } else { None }
    }

    fn leaves(&self) -> usize {
        if let Self::Branch(leaves, _) = self { *leaves } else { 1 }
    }
}

fn unshared_bytes<V>(trie: &Trie<V>) -> usize {
    let Some(node) = trie.as_ref().filter(|node| Rc::strong_count(node) == 1) else { return 0 };
    size_of::<(Node<V>, [usize; 2])>() + node.children().iter().map(unshared_bytes).sum::<usize>()
}

impl<V: Clone + Eq> Fact for Values<V> {
    fn heap_bytes(&self) -> usize {
        unshared_bytes(&self.root)
    }
}

/// A member is a variable with what is known of it, and has that variable's number.
impl<V: Clone + Eq> Members for Values<V> {
    fn ids(&self) -> impl Iterator<Item = usize> {
        let mut waiting = Vec::from_iter(self.root.as_deref().map(|root| (0, root)));
        std::iter::from_fn(move || {
            loop {
                let (prefix, node) = waiting.pop()?;
                if node.value().is_some() {
                    return Some(prefix);
                }
                let children = node.children().iter().enumerate().rev();
                waiting.extend(
                    children
                        .filter_map(|(at, child)| Some((prefix << BITS | at, child.as_deref()?))),
                );
            }
        })
    }

    fn has(&self, id: usize) -> bool {
        self.get(VarId::new(id)).is_some()
    }

    fn count(&self) -> usize {
        self.root.as_deref().map_or(0, Node::leaves)
    }

    fn without(&self, other: &Self) -> Self {
        let root = combine(&self.root, &other.root, Keep::Unmatched, &|ours, _| Some(ours.clone()));
        Self { is_unreached: self.is_unreached && !other.is_unreached, root }
    }

    fn only(&self, id: usize) -> Self {
        self.get(VarId::new(id)).map(|value| (VarId::new(id), value.clone())).into_iter().collect()
    }

    fn is_unreached(&self) -> bool {
        self.is_unreached
    }
}

impl<V: Clone + Eq> FromIterator<(VarId, V)> for Values<V> {
    fn from_iter<T: IntoIterator<Item = (VarId, V)>>(known: T) -> Self {
        let mut values = Self::default();
        known.into_iter().for_each(|(var, value)| values.set(var, Some(value)));
        values
    }
}
