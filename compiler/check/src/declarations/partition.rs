//! Finds the nodes of a graph that cannot be told apart, as one does to minimise an automaton.

use std::collections::BTreeMap;

/// Splits groups until the members of each have successors in the same groups, in the same order.
///
/// `groups` has each node's group, a number below the count of nodes. A node is looked at again only when one of its
/// successors has moved, so a long chain costs no more than its length.
pub fn refine(mut groups: Vec<usize>, successors: &[Vec<usize>]) -> Vec<usize> {
    let mut sizes = vec![0; groups.len()];
    let mut predecessors = vec![Vec::new(); groups.len()];
    for (node, &group) in groups.iter().enumerate() {
        sizes[group] += 1;
        successors[node].iter().for_each(|&next| predecessors[next].push(node));
    }
    let mut doubted: Vec<usize> = (0..groups.len()).collect();
    while !doubted.is_empty() {
        let mut splits: BTreeMap<usize, BTreeMap<Vec<usize>, Vec<usize>>> = BTreeMap::new();
        for node in doubted.drain(..) {
            let leads_to = successors[node].iter().map(|&next| groups[next]).collect();
            splits.entry(groups[node]).or_default().entry(leads_to).or_default().push(node);
        }
        for (group, pieces) in splits {
            let mut pieces: Vec<Vec<usize>> = pieces.into_values().collect();
            // The members that were not in doubt keep the group. If there are none, the largest piece does.
            if pieces.iter().map(Vec::len).sum::<usize>() == sizes[group] {
                pieces.sort_by_key(Vec::len);
                pieces.pop();
            }
            for piece in pieces {
                for &node in &piece {
                    groups[node] = sizes.len();
                    doubted.extend(&predecessors[node]);
                }
                sizes[group] -= piece.len();
                sizes.push(piece.len());
            }
        }
        doubted.sort_unstable();
        doubted.dedup();
    }
    groups
}
