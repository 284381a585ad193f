//! A set of clusters, one bit for each.

#[derive(Clone)]
pub struct Row(Vec<u64>);

impl Row {
    pub fn empty(clusters: usize) -> Self {
        Self(vec![0; clusters.div_ceil(64)])
    }

    #[inline]
    pub fn has(&self, cluster: usize) -> bool {
        self.0[cluster / 64] >> (cluster % 64) & 1 == 1
    }

    #[inline]
    pub fn add(&mut self, cluster: usize) {
        self.0[cluster / 64] |= 1 << (cluster % 64);
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    #[inline]
    pub fn remove(&mut self, cluster: usize) {
        self.0[cluster / 64] &= !(1 << (cluster % 64));
    }

    pub fn remove_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= !other);
    }

    /// Whether the two have a cluster in common.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(own, other)| own & other != 0)
    }

    /// As it is stored: each run of zero bytes is one zero and a count.
    pub fn compressed(&self, clusters: usize) -> Vec<u8> {
        let bytes: Vec<_> =
            self.0.iter().flat_map(|word| word.to_le_bytes()).take(clusters.div_ceil(8)).collect();
        let mut stored = Vec::new();
        for run in bytes.chunk_by(|a, b| a | b == 0).flat_map(|run| run.chunks(u8::MAX.into())) {
            match run[0] {
                0 => stored.extend([0, run.len() as u8]),
                byte => stored.push(byte),
            }
        }
        stored
    }
}
