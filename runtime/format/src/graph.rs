//! Cycles in a directed graph, for types that hold each other and functions that call each other.

/// Calls `found` with each strongly connected component, after all the components that it leads to.
///
/// This is Tarjan's algorithm with its own stack, since a chain can be as long as the program.
pub fn strongly_connected(successors: &[Vec<u32>], mut found: impl FnMut(&[u32])) {
    const UNSEEN: usize = usize::MAX;
    const PLACED: usize = usize::MAX - 1;
    // The lowest position in `open` that each node is known to reach.
    let mut lowest = vec![UNSEEN; successors.len()];
    let mut open: Vec<u32> = Vec::new();
    // Node, its position in `open`, and how many of its edges are done.
    let mut path: Vec<(usize, usize, usize)> = Vec::new();
    for root in 0..successors.len() {
        if lowest[root] == UNSEEN {
            path.push((root, 0, 0));
        }
        while let Some((node, position, done)) = path.last_mut() {
            let node = *node;
            if lowest[node] == UNSEEN {
                lowest[node] = *position;
                open.push(node as u32);
            }
            match successors[node].get(*done).map(|&next| next as usize) {
                Some(next) if lowest[next] == UNSEEN => path.push((next, open.len(), 0)),
                Some(next) => {
                    lowest[node] = lowest[node].min(lowest[next]);
                    *done += 1;
                }
                None => {
                    if lowest[node] == *position {
                        found(&open[*position..]);
                        open.drain(*position..).for_each(|member| lowest[member as usize] = PLACED);
                    }
                    path.pop();
                }
            }
        }
    }
}

/// Whether the nodes of a strongly connected component lead back to themselves. One alone need not.
pub fn is_cycle(successors: &[Vec<u32>], component: &[u32]) -> bool {
    component.len() > 1 || successors[component[0] as usize].contains(&component[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_come_after_what_they_lead_to() {
        let mut components = Vec::new();
        let successors = [vec![1], vec![2, 3], vec![1], vec![3], vec![0]];
        strongly_connected(&successors, |component| components.push(component.to_vec()));
        assert_eq!(components, [vec![3], vec![1, 2], vec![0], vec![4]]);
        let cycles: Vec<bool> = components.iter().map(|component| is_cycle(&successors, component)).collect();
        assert_eq!(cycles, [true, true, false, false]);
    }
}
