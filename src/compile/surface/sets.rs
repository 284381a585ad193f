//! Union-find.

/// Disjoint sets, as the parent of each member.
#[derive(Clone)]
pub struct Sets(Vec<u32>);

impl Sets {
    /// Each member is alone.
    pub fn new(members: usize) -> Self {
        Self((0..members as u32).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn root(&mut self, member: u32) -> usize {
        let mut member = member as usize;
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
