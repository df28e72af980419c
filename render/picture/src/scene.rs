//! The people and scenery of a setting, built and ready to be put on any device.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use figure::{Anatomy, Casting, Figure, Look};
use motion::{Animator, Repertoire};
use scenery::{Detail, Scenery};
use vocabulary::gesture::GestureTiming;
use vocabulary::setting::{CastMember, EYE_HEIGHT, PropKind};
use vocabulary::{Bundle, Diagnostic, LEARNER, Setting};

use crate::Error;

pub struct Scene {
    /// What had to be done without or replaced, one line each.
    pub warnings: Vec<String>,
    pub(crate) setting: Setting,
    /// In the order of the setting's cast.
    pub(crate) actors: Vec<Actor>,
    pub(crate) pool: Pool,
    pub(crate) scenery: Scenery,
    detail: Detail,
    bundle: Bundle,
    folder: Option<PathBuf>,
}

pub(crate) struct Actor {
    pub figure: Arc<Figure>,
    pub animator: Animator,
}

/// What a crowd is drawn with.
pub(crate) struct Pool {
    /// By look, each with the height that it is built to.
    pub figures: Vec<(Arc<Figure>, f32)>,
    pub repertoire: Arc<Repertoire>,
    pub timings: BTreeMap<String, GestureTiming>,
    /// The setting's props, and one for each shape that might be carried.
    pub carried: Vec<PropKind>,
}

impl Pool {
    /// No prop of a scenario can have such an id.
    pub fn prop_for(shape: &str) -> String {
        format!("a {shape}")
    }
}

/// What is wrong with all that is drawn: looks, avatars, gestures, faces, sets and shapes. It needs no models and no adapter.
pub fn check(setting: &Setting, bundle: &Bundle, folder: Option<&Path>) -> Vec<Diagnostic> {
    let mut diagnostics = scenery::check(bundle);
    Repertoire::read(bundle, &mut diagnostics);
    Scenery::dress(bundle, setting, folder, Detail::Low, &mut diagnostics);
    for (casting, member) in figure::read_cast(bundle, setting, &mut diagnostics).iter().zip(&setting.cast) {
        avatar(casting, member.height_m, folder, &mut diagnostics);
    }
    read_crowd(bundle, setting, &mut diagnostics);
    diagnostics.sort();
    diagnostics.dedup();
    diagnostics
}

impl Scene {
    /// `folder` is a user's scenario folder, where its glTF files are.
    pub fn build(setting: &Setting, bundle: &Bundle, folder: Option<&Path>) -> Result<Scene, Error> {
        let mut diagnostics = Vec::new();
        let castings = figure::read_cast(bundle, setting, &mut diagnostics);
        let avatars = castings
            .iter()
            .zip(&setting.cast)
            .map(|(c, member)| avatar(c, member.height_m, folder, &mut diagnostics));
        let avatars: Vec<Option<Figure>> = avatars.collect();
        let anatomy = Anatomy::fetch()?;
        let crowd = setting.crowd.clone().unwrap_or_default();
        let looks = read_crowd(bundle, setting, &mut diagnostics);
        // A walk-on is only ever drawn as someone from the crowd, so any figure will do until then.
        let is_a_walk_on = |member: &CastMember| !looks.is_empty() && crowd.walk_ons.contains(&member.id);
        let own = castings.iter().zip(&avatars).zip(&setting.cast);
        let own = own.filter(|((_, avatar), member)| avatar.is_none() && !is_a_walk_on(member));
        let to_build: Vec<&Casting> = looks.iter().chain(own.map(|((casting, _), _)| casting)).collect();
        let built = on_all_cores(&to_build, |casting| generated(&anatomy, &casting.look));
        let mut built = built.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter();

        let repertoire = Arc::new(Repertoire::read(bundle, &mut diagnostics));
        let carried =
            |shape: &String| PropKind { id: Pool::prop_for(shape), kind: shape.clone(), called: Vec::new() };
        let pool = Pool {
            figures: crowd
                .looks
                .iter()
                .zip(&mut built)
                .map(|(look, figure)| (figure, look.height_m))
                .collect(),
            repertoire: repertoire.clone(),
            timings: GestureTiming::read_all(bundle, &mut Vec::new()),
            carried: setting.props.iter().cloned().chain(crowd.shapes.iter().map(carried)).collect(),
        };
        let actor = |figure: Arc<Figure>| Actor {
            animator: Animator::new(figure.rig.clone(), repertoire.clone(), &setting.props),
            figure,
        };
        let figures =
            avatars.into_iter().zip(&setting.cast).filter_map(|(avatar, member)| {
                match is_a_walk_on(member) {
                    true => Some(pool.figures[0].0.clone()),
                    false => avatar.map(Arc::new).or_else(|| built.next()),
                }
            });
        Ok(Scene {
            actors: figures.map(actor).collect(),
            pool,
            scenery: Scenery::dress(bundle, setting, folder, Detail::Low, &mut diagnostics),
            warnings: diagnostics.iter().map(|diagnostic| diagnostic.one_line(bundle)).collect(),
            detail: Detail::Low,
            setting: setting.clone(),
            bundle: bundle.clone(),
            folder: folder.map(Path::to_owned),
        })
    }

    /// Adds the learner to the cast, as a grey figure that is nobody in particular.
    pub(crate) fn add_learner(&mut self) -> Result<(), Error> {
        const LOOK: &str = r##"[cast.learner.look]
            sex = "androgynous"
            age = 30
            build = "average"
            skin = "#a9adb3"
            hair = "bald"
            clothes = ["sky sweater", "slate jeans", "charcoal shoes"]"##;
        let height_m = (self.setting.screen.resting_eye.y / EYE_HEIGHT).clamp(1.4, 2.0);
        let member = CastMember { id: LEARNER.into(), name: String::new(), height_m, called: Vec::new() };
        let (mut bundle, alone) =
            (self.bundle.clone(), Setting { cast: vec![member], ..self.setting.clone() });
        bundle.insert(&alone.scenario_path, LOOK);
        // Whatever is wrong with the content was reported when the scene was built.
        let look = &figure::read_cast(&bundle, &alone, &mut Vec::new())[0].look;
        let figure = generated(&Anatomy::fetch()?, look)?;
        let repertoire = Arc::new(Repertoire::read(&bundle, &mut Vec::new()));
        self.actors
            .push(Actor { animator: Animator::new(figure.rig.clone(), repertoire, &alone.props), figure });
        self.setting.cast.extend(alone.cast);
        Ok(())
    }

    pub(crate) fn dress(&mut self, detail: Detail) {
        if self.detail != detail {
            // The first dressing has reported what is wrong.
            self.scenery =
                Scenery::dress(&self.bundle, &self.setting, self.folder.as_deref(), detail, &mut Vec::new());
            self.detail = detail;
        }
    }

    pub(crate) fn actor_of(&self, id: &str) -> Option<usize> {
        self.setting.cast.iter().position(|member| member.id == id)
    }
}

/// A crowd's file gives its looks as a scenario's gives its cast's.
fn read_crowd(bundle: &Bundle, setting: &Setting, diagnostics: &mut Vec<Diagnostic>) -> Vec<Casting> {
    let Some(crowd) = &setting.crowd else { return Vec::new() };
    let setting =
        Setting { scenario_path: crowd.path.clone(), cast: crowd.looks.clone(), ..Setting::default() };
    figure::read_cast(bundle, &setting, diagnostics)
}

/// A figure that another scene still holds is shared, so that an edit rebuilds only whom it changed.
fn generated(anatomy: &Arc<Anatomy>, look: &Look) -> Result<Arc<Figure>, figure::Error> {
    static BUILT: Mutex<Vec<(Look, Weak<Figure>)>> = Mutex::new(Vec::new());
    let built = || BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    built().retain(|(_, figure)| figure.strong_count() > 0);
    if let Some(figure) =
        built().iter().find(|(known, _)| known == look).and_then(|(_, figure)| figure.upgrade())
    {
        return Ok(figure);
    }
    let figure = Arc::new(Figure::build(anatomy, look)?);
    built().push((look.clone(), Arc::downgrade(&figure)));
    Ok(figure)
}

fn avatar(
    casting: &Casting,
    height_m: f32,
    folder: Option<&Path>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Figure> {
    let file = casting.avatar.as_ref()?;
    match Figure::from_gltf(&folder.unwrap_or(Path::new("")).join(&file.path), height_m) {
        Ok(figure) => {
            let lack = |lack| Diagnostic::warning(file.span.clone(), format!("{} lacks {lack}", file.path));
            diagnostics.extend(figure.lacks.iter().map(lack));
            Some(figure)
        }
        Err(error) => {
            let help = "an avatar is a .glb or .gltf file with Mixamo's bones; a generated figure stands in";
            diagnostics.push(Diagnostic::error(file.span.clone(), error.to_string()).help(help));
            None
        }
    }
}

/// Maps a list in order, with a share of it on each core.
fn on_all_cores<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let threads = 2 * std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(threads).max(1));
        let workers: Vec<_> =
            shares.map(|share| scope.spawn(|| share.iter().map(&work).collect::<Vec<U>>())).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
