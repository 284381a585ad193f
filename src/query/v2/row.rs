//! Reading a cluster's compressed row, where it lies in the file.

use crate::format::ClusterId;

/// The bytes of a valid row that are not zero, each with its place in the expanded row.
#[derive(Clone)]
pub(super) struct Row<'l> {
    rest: &'l [u8],
    place: u32,
}

impl<'l> Row<'l> {
    pub(super) fn new(stored: &'l [u8]) -> Self {
        Self { rest: stored, place: 0 }
    }

    /// Whether a cluster's bit is set. The row is read forward only, so ask in rising order.
    pub(super) fn seek(&mut self, cluster: ClusterId) -> bool {
        self.skip_zeros();
        while self.place < cluster.0 / 8 && self.next().is_some() {
            self.skip_zeros();
        }
        self.place == cluster.0 / 8
            && self.rest.first().is_some_and(|byte| byte >> (cluster.0 % 8) & 1 == 1)
    }

    fn skip_zeros(&mut self) {
        while let [0, zeros, rest @ ..] = self.rest {
            (self.rest, self.place) = (rest, self.place + u32::from(*zeros));
        }
    }

    pub(super) fn clusters(self) -> impl Iterator<Item = ClusterId> {
        self.flat_map(|(place, byte)| {
            (0..8)
                .filter(move |bit| byte >> bit & 1 == 1)
                .map(move |bit| ClusterId(8 * place + bit))
        })
    }
}

impl Iterator for Row<'_> {
    type Item = (u32, u8);

    fn next(&mut self) -> Option<(u32, u8)> {
        self.skip_zeros();
        let (&byte, rest) = self.rest.split_first()?;
        (self.rest, self.place) = (rest, self.place + 1);
        Some((self.place - 1, byte))
    }
}
