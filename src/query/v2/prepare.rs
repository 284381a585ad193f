//! Preparing a level for the fast path.

use super::bvh;
use super::masked::Masked;
use crate::bvh::InstructionSet;
use crate::format::{ContentFlags, ModelId};
use crate::level::prepared::PreparedModel;
use crate::query::prepared::build;
use crate::{Level, Rule};

/// What [`Level::prepare`] made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preparation {
    /// The memory that it takes.
    pub bytes: usize,
    /// The models that have only their trees, and are as fast as before: those with no surface, those
    /// past the [limits](crate::query::TooIntricate), and those whose largest coordinate is under
    /// 10⁻⁶ or over 10⁹. In a file that has the warning `bvh-cover`, that is all of them.
    pub left_out: Vec<ModelId>,
}

impl Level<'_> {
    /// Builds a BVH in memory for each model. From then on, every [`Collider`](super::Collider) that is
    /// made of this level gives the same answers to rays, sweeps and overlaps, sooner. Only where two things
    /// are touched at once may it name the other.
    ///
    /// Its time and memory are about linear in the level. It may be called while other threads make
    /// queries, and a second call builds nothing. A later clone shares what was built.
    ///
    /// ```
    /// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
    /// let level = absp::Level::from_bytes(bytes)?;
    /// let shoot = || level.world().cast_ray([32.0, 60.0, 24.0], [288.0, 70.0, 20.0]);
    /// let before = shoot();
    /// level.prepare();
    /// assert_eq!(shoot(), before);
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn prepare(&self) -> Preparation {
        self.prepare_for(InstructionSet::default())
    }

    /// For tests: the same, for instructions other than the widest that this processor has.
    #[doc(hidden)]
    pub fn prepare_for(&self, instructions: InstructionSet) -> Preparation {
        let ids = || (0..self.models().len() as u32).map(ModelId);
        let models = self.prepared.0.get_or_init(|| {
            // The fast path would find polygons that the stored hierarchies hide from the tree.
            let is_covered =
                self.as_raw().check().iter().all(|fault| fault.rule() != Rule::BvhCover);
            ids()
                .map(|id| is_covered.then(|| self.prepare_model(id, instructions).map(Box::new))?)
                .collect()
        });
        let bytes = |model: &PreparedModel| {
            size_of_val(model)
                + model.bvh.bytes()
                + size_of_val(&model.patches[..])
                + size_of_val(&model.grid.links[..])
        };
        Preparation {
            bytes: size_of_val(&**models)
                + models.iter().flatten().map(|model| bytes(model)).sum::<usize>(),
            left_out: ids().filter(|id| models[id.index()].is_none()).collect(),
        }
    }

    fn prepare_model(&self, id: ModelId, instructions: InstructionSet) -> Option<PreparedModel> {
        let view = Masked::new(self, id, ContentFlags::ALL)?;
        let listed = [view.model.faces, view.model.sheets].map(|root| {
            let mut polygons = Vec::new();
            bvh::visit_all(&view.raw.bvh, root, |id| polygons.push(id));
            polygons
        });
        build(&view, view.raw, &listed, instructions)
    }
}
