//! Builds shapes from their parts.

use std::collections::BTreeMap;

use glam::{Affine3A, IVec2, Vec2, Vec3};
use toml::Spanned;
use vocabulary::{Bundle, ContentFile, Diagnostic, Span};

use crate::Detail;
use crate::surface::Surface;
use crate::text::{Colour, Paint, Part, ShapeText};
use crate::texture::{Stuff, scatter};

/// Shapes inside shapes multiply, so a slip of the pen could ask for millions of pieces.
const MOST_PIECES: usize = 20_000;
/// Parts and their copies, whether or not they come to any piece.
const MOST_VISITS: usize = 50 * MOST_PIECES;
const DEEPEST: usize = 6;
const UNPAINTED: Vec3 = Vec3::new(0.45, 0.4, 0.34);

/// Every shape of a bundle. One that could not be read is `None`.
pub struct Shapes<'a> {
    kinds: BTreeMap<&'a str, (&'a ContentFile, Option<ShapeText>)>,
    detail: Detail,
}

/// One copy of a primitive, in place.
#[derive(Clone, Debug)]
pub struct Piece {
    pub surface: Surface,
    pub finish: Finish,
    pub casts_shadow: bool,
    /// It is gone once the prop's amount has fallen to this.
    pub until: f32,
    /// Takes the cube from -1 to 1 to a box that it roughly fills.
    pub bulk: Option<Affine3A>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Stuff(Stuff),
    /// A material of an imported model.
    Material(usize),
}

/// Where and how a shape is being built.
#[derive(Clone, Copy)]
pub struct Site {
    pub place: Affine3A,
    pub stretch: Vec3,
    pub colour: Option<Colour>,
    pub trim: Option<Colour>,
    pub casts_shadow: bool,
    pub until: f32,
    pub depth: usize,
}

impl Default for Site {
    fn default() -> Site {
        let place = Affine3A::IDENTITY;
        Site { place, stretch: Vec3::ONE, colour: None, trim: None, casts_shadow: true, until: 0.0, depth: 0 }
    }
}

impl<'a> Shapes<'a> {
    pub fn read(bundle: &'a Bundle, detail: Detail, diagnostics: &mut Vec<Diagnostic>) -> Shapes<'a> {
        let read = |file: &'a ContentFile| {
            (file.stem(), (file, file.toml().map_err(|error| diagnostics.push(error)).ok()))
        };
        Shapes { kinds: bundle.under("shapes", "toml").map(read).collect(), detail }
    }

    pub fn kinds(&self) -> impl Iterator<Item = &'a str> {
        self.kinds.keys().copied()
    }

    pub fn text(&self, kind: &str) -> Option<&ShapeText> {
        self.kinds.get(kind)?.1.as_ref()
    }

    /// Adds a shape's pieces. `span` is where it was asked for.
    pub fn build(
        &self,
        kind: &str,
        span: Span,
        site: Site,
        pieces: &mut Vec<Piece>,
    ) -> Result<(), Diagnostic> {
        self.visit(kind, span, site, pieces, &mut 0)
    }

    pub fn build_part(
        &self,
        file: &ContentFile,
        written: &Spanned<Part>,
        site: Site,
        pieces: &mut Vec<Piece>,
    ) -> Result<(), Diagnostic> {
        self.visit_part(file, written, site, pieces, &mut 0)
    }

    fn visit(
        &self,
        kind: &str,
        span: Span,
        site: Site,
        pieces: &mut Vec<Piece>,
        visits: &mut usize,
    ) -> Result<(), Diagnostic> {
        let Some((file, text)) = self.kinds.get(kind) else {
            return Err(Diagnostic::unknown(span, "shape", kind, self.kinds()));
        };
        if site.depth > DEEPEST {
            return Err(Diagnostic::error(span, format!("`{kind}` is part of itself, or nested too deeply"))
                .help("a shape can't use itself, even through another"));
        }
        // A shape that could not be read has its own diagnostic.
        let Some(text) = text else { return Ok(()) };
        let site = Site { colour: site.colour.or(text.colour), trim: site.trim.or(text.trim), ..site };
        text.parts.iter().try_for_each(|part| self.visit_part(file, part, site, pieces, visits))
    }

    fn visit_part(
        &self,
        file: &ContentFile,
        written: &Spanned<Part>,
        site: Site,
        pieces: &mut Vec<Piece>,
        visits: &mut usize,
    ) -> Result<(), Diagnostic> {
        *visits += 1;
        let (part, span) = (written.get_ref(), file.span(written.span()));
        check(part).map_err(|(message, help)| Diagnostic::error(span.clone(), message).help(help))?;
        if part.fine && self.detail == Detail::Low {
            return Ok(());
        }
        let site = Site {
            casts_shadow: part.shadow.unwrap_or(site.casts_shadow),
            until: part.until.max(site.until),
            ..site
        };
        for (n, copy) in part.copies().into_iter().enumerate() {
            if pieces.len() > MOST_PIECES {
                return Err(Diagnostic::error(span, format!("this makes more than {MOST_PIECES} pieces"))
                    .help("lower `count`"));
            }
            *visits += 1;
            if *visits > MOST_VISITS {
                return Err(Diagnostic::error(
                    span,
                    format!("this repeats parts more than {MOST_VISITS} times"),
                )
                .help("lower `count`"));
            }
            let colour = part.colour.as_ref().map(|paints| match paints.0[n % paints.0.len()] {
                Paint::Main => site.colour.unwrap_or(Colour(UNPAINTED)),
                Paint::Trim => site.trim.unwrap_or(Colour(UNPAINTED / 2.0)),
                Paint::Own(colour) => Colour(colour),
            });
            if let Some(kind) = &part.shape {
                // A shape inside a stretched one moves with it, but keeps its own size.
                let place =
                    site.place * Affine3A { translation: copy.translation * site.stretch.to_vec3a(), ..copy };
                let inner = Site {
                    place,
                    stretch: Vec3::ONE,
                    colour,
                    trim: part.trim,
                    depth: site.depth + 1,
                    ..site
                };
                self.visit(kind.get_ref(), file.span(kind.span()), inner, pieces, visits)?;
            } else {
                let colour = colour.or(site.colour).map_or(UNPAINTED, |colour| colour.0);
                pieces.push(self.piece(
                    part,
                    Affine3A::from_scale(site.stretch) * copy,
                    colour,
                    site,
                    pieces.len(),
                ));
            }
        }
        Ok(())
    }

    /// What stands in for a shape that can't be built.
    pub fn plain_box(&self, size_m: Vec3, site: Site) -> Piece {
        let part =
            Part { block: Some(crate::text::Triple(size_m.max(Vec3::splat(0.01)))), ..Part::default() };
        self.piece(&part, Affine3A::IDENTITY, UNPAINTED, site, 0)
    }

    fn piece(&self, part: &Part, within: Affine3A, colour: Vec3, site: Site, number: usize) -> Piece {
        let chance = scatter(IVec2::new(number as i32, 0), 9);
        let place = site.place * within;
        let mut surface = self.primitive(part, place);
        if part.lumps > 0.0 {
            surface.roughen(part.lumps.min(0.5), chance);
        }
        let (low, high) = surface.bounds();
        let filled = if part.block.is_some() { 0.5 } else { 0.38 };
        let bulk = place
            * Affine3A::from_translation(low.midpoint(high))
            * Affine3A::from_scale((high - low) * filled);
        surface.transform(within);
        let (low, high) = surface.bounds();
        let is_post =
            matches!(part.material, Stuff::Wood | Stuff::Planks) && (high - low).max_position() == 1;
        surface.project_pattern(part.material.repeat_m(), is_post);
        surface.transform(site.place);
        if part.sides.is_some() {
            surface = surface.faceted();
        }
        // No two boards or fruits are quite the same colour.
        let colour = colour * if part.count.is_some() { 0.9 + 0.15 * chance } else { 1.0 };
        surface.vertices.iter_mut().for_each(|vertex| vertex.colour = colour);
        let is_bulky = part.rod.is_none() && part.sheet.is_none() && part.prism.is_none();
        let finish = Finish::Stuff(part.material);
        Piece {
            surface,
            finish,
            casts_shadow: site.casts_shadow,
            until: site.until,
            bulk: is_bulky.then_some(bulk),
        }
    }

    fn primitive(&self, part: &Part, place: Affine3A) -> Surface {
        let scale = Vec3::new(place.x_axis.length(), place.y_axis.length(), place.z_axis.length());
        let (fineness, cell_m) = if self.detail == Detail::Low { (0.8, 2.0) } else { (1.7, 0.5) };
        // Round things get the sides that their size needs, seen from the middle of the set.
        let distance_m = place.translation.length();
        let sides = |diameter_m: f32| {
            let wanted = if distance_m < 0.5 { 64.0 } else { 52.0 / (1.0 + distance_m).sqrt() }
                * (diameter_m * scale.x).sqrt();
            part.sides.map_or(
                (wanted.min(if distance_m < 0.5 { 18.0 } else { 13.0 }) * fineness).max(5.0) as usize,
                |sides| usize::from(sides).max(3),
            )
        };
        let width = part.width.unwrap_or_default();
        if let Some(size) = part.block {
            Surface::block(size.0, Vec3::splat(cell_m * (1.0 + distance_m / 12.0)) / scale)
        } else if let Some(size) = part.ball {
            Surface::ball(size.0, sides(size.0.max_element()))
        } else if let Some(Vec2 { x: diameter, y: height }) = part.cylinder {
            let outline = [[0.0, 0.0], [diameter / 2.0, 0.0], [diameter / 2.0, height], [0.0, height]];
            Surface::lathe(&outline.map(Vec2::from), sides(diameter))
        } else if let Some(outline) = &part.lathe {
            Surface::lathe(outline, sides(2.0 * outline.iter().fold(0.0, |most, point| point.x.max(most))))
        } else if let Some(outline) = &part.prism {
            Surface::prism(outline, width)
        } else if let Some(path) = &part.rod {
            Surface::rod(&path.iter().map(|point| point.0).collect::<Vec<_>>(), width, sides(width))
        } else {
            Surface::sheet(part.sheet.as_deref().unwrap_or_default(), width)
        }
    }
}

/// What is wrong with a part, and the fix.
fn check(part: &Part) -> Result<(), (&'static str, &'static str)> {
    let outlines = [&part.lathe, &part.prism, &part.sheet];
    let solids = [
        part.block.is_some(),
        part.ball.is_some(),
        part.cylinder.is_some(),
        part.rod.is_some(),
        part.shape.is_some(),
    ];
    if solids.into_iter().chain(outlines.map(Option::is_some)).filter(|given| *given).count() != 1 {
        return Err((
            "a part is exactly one thing",
            "give one of box, ball, cylinder, lathe, prism, sheet, rod or shape",
        ));
    }
    let needs_width = part.prism.is_some() || part.sheet.is_some() || part.rod.is_some();
    if needs_width && !part.width.is_some_and(|width| width > 0.0 && width.is_finite()) {
        return Err(("this part has no width", "add `width`, in metres"));
    }
    let mut outlines = outlines.into_iter().flatten();
    if outlines
        .any(|outline| !(2..=200).contains(&outline.len()) || !outline.iter().all(|point| point.is_finite()))
    {
        return Err(("a line needs from 2 to 200 points", "list them, as in [[0.0, 0.0], [0.1, 0.2]]"));
    }
    if part.rod.as_ref().is_some_and(|path| path.len() < 2) {
        return Err(("a rod needs at least 2 points", "list them, as in [[0.0, 0.0, 0.0], [0.0, 0.2, 0.0]]"));
    }
    let sizes = [part.block, part.ball, part.scale].into_iter().flatten().map(|size| size.0);
    if !sizes
        .chain(part.cylinder.map(|size| size.extend(1.0)))
        .all(|size| size.is_finite() && size.min_element() > 0.0)
    {
        return Err(("a size must be more than 0", "sizes are in metres"));
    }
    if !part.step_deg.is_finite() {
        return Err(("`step_deg` is not a number of degrees", "write one such as 45"));
    }
    Ok(())
}
