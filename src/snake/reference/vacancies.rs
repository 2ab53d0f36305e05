//! Finds the k-th free cell in logarithmic time, so that filling a board with food is not quadratic.

/// A Fenwick tree: node `n` counts the free cells among the last `span(n)` before cell `n`.
pub(crate) struct Vacancies(Vec<u32>);

fn span(node: usize) -> usize {
    node & node.wrapping_neg()
}

impl Vacancies {
    /// From whether each cell is free, in reading order, or from the count in each run of cells.
    pub fn new(free: impl Iterator<Item = impl Into<u32>>) -> Self {
        let mut nodes = Vec::from_iter([0].into_iter().chain(free.map(Into::into)));
        for node in 1..nodes.len() {
            if node + span(node) < nodes.len() {
                nodes[node + span(node)] += nodes[node];
            }
        }
        Self(nodes)
    }

    pub fn occupy(&mut self, index: u32) {
        let mut node = index as usize + 1;
        while let Some(free) = self.0.get_mut(node) {
            *free -= 1;
            node += span(node);
        }
    }

    /// The index of the free cell that has `rank` free cells before it, and its rank in its run.
    pub fn nth(&self, mut rank: u32) -> (u32, u32) {
        let mut index = 0;
        for bit in (0..=self.0.len().ilog2()).rev() {
            if let Some(free) = self.0.get(index + (1 << bit)).filter(|&&free| free <= rank) {
                (index, rank) = (index + (1 << bit), rank - free);
            }
        }
        (index as u32, rank)
    }
}
