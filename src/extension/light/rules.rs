use crate::container::{Allowed, Found, Location, Placement, Rule, Rules, Sink, report_unused};
use crate::extension::{Declared, check_count};
use crate::format::light::{Back, Chart, Grid, Layer, LightVertex, Probe, Style};
use crate::format::light::{Page, RawLight};
use crate::format::v2::{Blob, RawLevel, Triangle};
use crate::format::{ExtensionKind, Lump};
use crate::v2::{At, Cursor, Flow, Report, at};

/// No texel is read, so the time does not depend on what the lightmaps weigh.
impl<'a> Rules<'a> for RawLight<'a> {
    fn errors(&self, placement: &Placement, sink: Sink<'_>) -> Flow {
        let (report, bytes) = (&mut Report { placement, sink }, &mut Cursor::over(&self.bytes));
        self.check_vertices(report)?;
        self.check_charts(report)?;
        for (number, &Page { size, texels }) in self.pages.iter().enumerate() {
            inside(
                [[0; 2], size],
                [[0; 2], [Page::MAX_SIDE; 2]],
                at!(Pages[number], Page.size),
                report,
            )?;
            check_texels(size, texels, at!(Pages[number], Page.texels), bytes, report)?;
        }
        for (number, &Layer { style, size, texels, .. }) in self.layers.iter().enumerate() {
            report.index(Rule::StyleNumber, at!(Layers[number], Layer.style), style, 1, 256)?;
            inside(
                [[0; 2], size],
                [[0; 2], [u16::MAX; 2]],
                at!(Layers[number], Layer.size),
                report,
            )?;
            check_texels(size, texels, at!(Layers[number], Layer.texels), bytes, report)?;
        }
        self.check_styles(bytes, report)?;
        self.check_grid(report)
    }

    fn warnings(&self, placement: &Placement, sink: Sink<'_>) -> Flow {
        let (fronts, backs) = (
            self.triangles.iter().map(|one| one.corners),
            self.backs.iter().map(|one| one.corners),
        );
        let mut corners = fronts.chain(backs).flatten().map(|corner| corner as usize);
        report_unused(
            Lump::LightVertices,
            self.light_vertices.len(),
            &mut corners,
            placement,
            sink,
        )?;
        let mut charts = self.light_vertices.iter().filter_map(|one| one.chart.try_into().ok());
        report_unused(Lump::Charts, self.charts.len(), &mut charts, placement, sink)?;
        let mut pages = self.charts.iter().map(|chart| chart.page as usize);
        report_unused(Lump::Pages, self.pages.len(), &mut pages, placement, sink)?;
        // Spans that are a fault may be of any length.
        let mut layers =
            self.charts.iter().flat_map(|chart| chart.layers.range()).take(self.layers.len());
        report_unused(Lump::Layers, self.layers.len(), &mut layers, placement, sink)
    }
}

impl<'a> Declared<'a> for RawLight<'a> {
    const KIND: ExtensionKind = ExtensionKind::Light;

    fn fit(&self, level: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
        check_count(Lump::Triangles, self.triangles.len(), level.triangles.len(), report)?;
        for (number, one) in self.light_vertices.iter().enumerate() {
            let at = at!(LightVertices[number], LightVertex.vertex);
            report.index(Rule::IndexRange, at, one.vertex, 0, level.vertices.len())?;
        }
        for (number, (ours, theirs)) in self.triangles.iter().zip(&*level.triangles).enumerate() {
            self.match_corners(
                ours.corners,
                theirs,
                at!(Triangles[number], Triangle.corners),
                report,
            )?;
        }
        for (number, back) in self.backs.iter().enumerate() {
            if let Some(theirs) = level.triangles.get(back.triangle as usize) {
                self.match_corners(back.corners, theirs, at!(Backs[number], Back.corners), report)?;
            }
        }
        Flow::Continue(())
    }
}

impl RawLight<'_> {
    fn check_vertices(&self, report: &mut Report<'_>) -> Flow {
        for (number, one) in self.light_vertices.iter().enumerate() {
            let at = at!(LightVertices[number], LightVertex.chart);
            report.index(Rule::LightIndex, at, one.chart, -1, self.charts.len())?;
            for (axis, &value) in
                one.uv.iter().enumerate().filter(|(_, at)| !(0.0..=1.0).contains(*at))
            {
                let at = at!(LightVertices[number], LightVertex.uv)(report.placement);
                out_of_range(at.element::<f32>(axis), value, "0 to 1", report)?;
            }
        }
        for (number, triangle) in self.triangles.iter().enumerate() {
            self.check_corners(triangle.corners, at!(Triangles[number], Triangle.corners), report)?;
        }
        let mut least = 0;
        for (number, back) in self.backs.iter().enumerate() {
            report.index(
                Rule::BackOrder,
                at!(Backs[number], Back.triangle),
                back.triangle,
                least,
                self.triangles.len(),
            )?;
            self.check_corners(back.corners, at!(Backs[number], Back.corners), report)?;
            least = i64::from(back.triangle) + 1;
        }
        Flow::Continue(())
    }

    fn check_corners(
        &self,
        corners: [u32; 3],
        at: impl At + Copy,
        report: &mut Report<'_>,
    ) -> Flow {
        for (slot, corner) in corners.into_iter().enumerate() {
            let at = |placement: &Placement| at(placement).element::<u32>(slot);
            report.index(Rule::IndexRange, at, corner, 0, self.light_vertices.len())?;
        }
        Flow::Continue(())
    }

    fn match_corners(
        &self,
        ours: [u32; 3],
        theirs: &Triangle,
        at: impl At,
        report: &mut Report<'_>,
    ) -> Flow {
        let [Some(a), Some(b), Some(c)] =
            ours.map(|corner| self.light_vertices.get(corner as usize))
        else {
            return Flow::Continue(());
        };
        let is_odd = |&(slot, one): &(usize, &LightVertex)| {
            one.vertex != theirs.corners[slot] || one.chart != a.chart
        };
        let Some((slot, _)) = [a, b, c].into_iter().enumerate().find(is_odd) else {
            return Flow::Continue(());
        };
        let at = at(report.placement).element::<u32>(slot);
        let allowed = "a light vertex of the level's own corner, in the first corner's chart";
        report.fault(
            Rule::CornerMatch,
            at,
            Found::Integer(ours[slot].into()),
            Allowed::Condition(allowed),
        )
    }

    fn check_charts(&self, report: &mut Report<'_>) -> Flow {
        let (mut spans, mut next) = (Cursor::over(&self.layers), 0);
        for (number, &Chart { page, corner, size, layers }) in self.charts.iter().enumerate() {
            report.index(
                Rule::LightIndex,
                at!(Charts[number], Chart.page),
                page,
                0,
                self.pages.len(),
            )?;
            let room = self.pages.get(page as usize).map_or([u16::MAX; 2], |page| page.size);
            inside([corner, size], [[0; 2], room], at!(Charts[number], Chart.size), report)?;
            spans.span(at!(Charts[number], Chart.layers), layers, report)?;
            // Spans that overlap are a fault already, and must not take quadratic time.
            let own = layers.range().start.max(next)..layers.range().end.min(self.layers.len());
            next = next.max(own.end);
            for number in own {
                let layer = &self.layers[number];
                inside(
                    [layer.corner, layer.size],
                    [corner, size],
                    at!(Layers[number], Layer.corner),
                    report,
                )?;
            }
        }
        Flow::Continue(())
    }

    fn check_styles(&self, bytes: &mut Cursor, report: &mut Report<'_>) -> Flow {
        let (mut least, mut unread) = (1, 0);
        for (index, &Style { number, pattern }) in self.styles.iter().enumerate() {
            report.index(
                Rule::StyleNumber,
                at!(Styles[index], Style.number),
                number,
                least,
                256,
            )?;
            least = i64::from(number.min(255)) + 1;
            let at = at!(Styles[index], Style.pattern);
            bytes.blob(at, pattern, report)?;
            let Some(letters) =
                self.bytes.get(pattern.range()).filter(|_| pattern.range().start >= unread)
            else {
                continue;
            };
            unread = pattern.range().end;
            let wrong = letters.iter().copied().find(|letter| !letter.is_ascii_lowercase());
            if letters.is_empty() || wrong.is_some() {
                let found = wrong.map_or(Found::Bytes(0), Found::Letter);
                let allowed = Allowed::Condition("a pattern of one or more of the letters a to z");
                report.fault(Rule::StylePattern, at(report.placement), found, allowed)?;
            }
        }
        Flow::Continue(())
    }

    fn check_grid(&self, report: &mut Report<'_>) -> Flow {
        if self.grids.len() > 1 {
            let (at, found) =
                (report.placement.length_of(Lump::Grids), Found::Records(self.grids.len()));
            report.fault(Rule::RecordCount, at, found, Allowed::range(0, 1))?;
        }
        let points_of = |grid: &Grid| {
            grid.counts.iter().fold(1_i64, |all, &count| all.saturating_mul(count.into()))
        };
        for (number, grid) in self.grids.iter().enumerate() {
            for (axis, &value) in grid.origin.iter().enumerate().filter(|(_, at)| !at.is_finite()) {
                let at = at!(Grids[number], Grid.origin)(report.placement).element::<f32>(axis);
                out_of_range(at, value, "a finite number", report)?;
            }
            let is_bad = |&(_, &step): &(usize, &f32)| !(step.is_finite() && step > 0.0);
            for (axis, &value) in grid.spacing.iter().enumerate().filter(is_bad) {
                let at = at!(Grids[number], Grid.spacing)(report.placement).element::<f32>(axis);
                out_of_range(at, value, "a finite number above 0", report)?;
            }
            if !(1..=u32::MAX.into()).contains(&points_of(grid)) {
                let allowed = Allowed::Condition("counts whose product is 1 to 4294967295");
                report.integer(
                    Rule::LightRange,
                    at!(Grids[number], Grid.counts),
                    points_of(grid),
                    allowed,
                )?;
            }
        }
        let (last, mut before) = (self.grids.first().map_or(0, points_of) - 1, None::<&Probe>);
        for (number, probe) in self.probes.iter().enumerate() {
            let (point, style) = (i64::from(probe.point), i64::from(probe.style));
            let least = before.map_or(0, |before| before.point.into());
            if !(least..=last).contains(&point) {
                report.integer(
                    Rule::ProbeOrder,
                    at!(Probes[number], Probe.point),
                    point,
                    Allowed::range(least, last),
                )?;
            }
            let at_same_point = before.replace(probe).filter(|before| before.point == probe.point);
            let [least, most] =
                at_same_point.map_or([0, 0], |before| [i64::from(before.style) + 1, 255]);
            if !(least..=most).contains(&style) {
                report.integer(
                    Rule::ProbeOrder,
                    at!(Probes[number], Probe.style),
                    style,
                    Allowed::range(least, most),
                )?;
            }
        }
        Flow::Continue(())
    }
}

fn out_of_range(at: Location, value: f32, allowed: &'static str, report: &mut Report<'_>) -> Flow {
    report.fault(Rule::LightRange, at, Found::Float(value), Allowed::Condition(allowed))
}

/// Each rectangle is a corner and a size.
fn inside(
    [corner, size]: [[u16; 2]; 2],
    [start, room]: [[u16; 2]; 2],
    at: impl At,
    report: &mut Report<'_>,
) -> Flow {
    let end = |corner: [u16; 2], size: [u16; 2], axis: usize| {
        u32::from(corner[axis]) + u32::from(size[axis])
    };
    let is_out = |&axis: &usize| {
        size[axis] == 0
            || corner[axis] < start[axis]
            || end(corner, size, axis) > end(start, room, axis)
    };
    let Some(axis) = (0..2).find(is_out) else { return Flow::Continue(()) };
    let (at, allowed) = (
        at(report.placement).element::<u16>(axis),
        "a rectangle that is not empty, and is inside what holds it",
    );
    report.fault(
        Rule::Rectangle,
        at,
        Found::Integer(size[axis].into()),
        Allowed::Condition(allowed),
    )
}

fn check_texels(
    [width, height]: [u16; 2],
    texels: Blob,
    at: impl At + Copy,
    bytes: &mut Cursor,
    report: &mut Report<'_>,
) -> Flow {
    bytes.blob(at, texels, report)?;
    match 4 * i64::from(width) * i64::from(height) {
        length if length == i64::from(texels.length) => Flow::Continue(()),
        length => report.integer(
            Rule::TexelCount,
            at,
            texels.length.into(),
            Allowed::range(length, length),
        ),
    }
}
