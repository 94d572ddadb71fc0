//! The ways to fill one row or column.

/// Pieces in a line, as masks of its cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrangement {
    pub(super) covered: u8,
    pub(super) corners: u8,
}

impl Arrangement {
    /// The cells just before its pieces that they do not cover themselves.
    pub(super) fn gaps_before(self) -> u8 {
        self.corners >> 1 & !self.covered
    }
}

/// An ordered list of piece lengths, with all of its arrangements.
#[derive(Clone, Debug)]
pub(super) struct Sequence {
    pub(super) lengths: Vec<usize>,
    pub(super) arrangements: Vec<Arrangement>,
}

/// Every sequence of pieces of length 2 or 3 that leaves a cell of the line free, the empty one too.
pub(super) fn sequences(size: usize) -> Vec<Sequence> {
    let mut all =
        vec![Sequence { lengths: Vec::new(), arrangements: vec![Arrangement { covered: 0, corners: 0 }] }];
    let mut next = 0;
    while let Some(shorter) = all.get(next).cloned() {
        for length in
            [2, 3].into_iter().filter(|length| shorter.lengths.iter().sum::<usize>() + length < size)
        {
            let extend = |&Arrangement { covered, corners }: &Arrangement| {
                (8 - covered.leading_zeros() as usize..=size - length).map(move |at| Arrangement {
                    covered: covered | ((1 << length) - 1) << at,
                    corners: corners | 1 << at,
                })
            };
            let lengths = [&shorter.lengths[..], &[length]].concat();
            all.push(Sequence {
                lengths,
                arrangements: shorter.arrangements.iter().flat_map(extend).collect(),
            });
        }
        next += 1;
    }
    all
}
