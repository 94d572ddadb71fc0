use redcar::search::Stop;
use redcar::strategy::{Core, Entry, OptionInfo, Searcher, with_core};
use redcar::{Outcome, Verdict};

pub const LAYERS: Entry = Entry::new("layers", "Breadth-first search, in slices.", |spec| {
    with_core(spec, Layers { slice: spec.number(&SLICE) })
})
.with_options(&[SLICE, OptionInfo::PRUNE]);

const SLICE: OptionInfo = OptionInfo::whole("slice", "1024", "The states expanded at once.", 1..=1_000_000);

struct Layers {
    slice: usize,
}

impl Searcher for Layers {
    fn search<C: Core>(&self, core: &C) -> Result<Outcome, Stop> {
        let (control, mut layer, mut depth) = (core.control(), vec![core.node(&core.start())], 0);
        let mut memory = control.lease(0)?;
        while !layer.is_empty() {
            depth += 1;
            control.raise_bound(depth);
            let mut next = Vec::new();
            for nodes in layer.chunks(self.slice) {
                if let Some(goal) = core.expand(nodes, depth, &mut next)? {
                    return Ok(control.conclude(core.path_to(&goal, depth).map(Verdict::Solved)));
                }
                memory.hold((layer.capacity() + next.capacity()) * size_of::<C::Node>())?;
            }
            layer = next;
        }
        Ok(control.conclude(Ok(Verdict::Unsolvable)))
    }
}
