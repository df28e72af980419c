//! Follows the stage: starts each line, effect and footstep when it appears, and says what the lips are doing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use glam::Vec3;
use vocabulary::stage::{Line, Lips, Person, SoundCue};
use vocabulary::time::STEPS_PER_SECOND;
use vocabulary::{Bundle, COACH, Setting, Stage, Time};

use crate::background::{self, Loops};
use crate::content::Library;
use crate::mixer::{Mixer, Spot, TrackId};
use crate::narration::Narration;
use crate::rehearsal::{Rehearsal, RightOfWay};
use crate::speech::{Studio, Words};
use crate::spoken::{Booth, Spoken};
use crate::voice::Voice;
use crate::{RATE_HZ, lock};

/// The sound of a step where the set's ambience names no other.
const USUAL_FOOTSTEP: &str = "footstep";
const MOUTH_HEIGHT_M: f32 = 1.55;

/// All the sound of one session. Copies share it.
#[derive(Clone)]
pub struct Soundtrack(Arc<Mutex<State>>);

struct State {
    booth: Booth,
    library: Library,
    setting: Setting,
    voices: BTreeMap<String, Voice>,
    /// By look. A walk-on speaks as whoever they stand for.
    crowds_voices: Vec<Voice>,
    rehearsal: Option<Rehearsal>,
    /// The last is being read. The others were broken off, and are kept until their threads end.
    narrations: Vec<Narration>,
    ambience: Vec<TrackId>,
    loops: Loops,
    /// By speaker.
    speaking: BTreeMap<String, Spoken>,
    /// Lines that were broken off before they were ready, kept until their threads end.
    abandoned: Vec<Spoken>,
    /// How far each person has walked since their last footfall.
    strides_m: BTreeMap<String, f32>,
    sounded: Vec<SoundCue>,
    time: Time,
    problems: Problems,
}

/// Each is told once in a scene.
#[derive(Default)]
struct Problems {
    known: BTreeSet<String>,
    untold: Vec<String>,
}

impl Soundtrack {
    /// Never fails: whatever can't be sounded is silent, the lips move anyway, and `take_problems` says why.
    pub fn new(studio: &Studio, bundle: &Bundle, setting: &Setting) -> Soundtrack {
        let booth = Booth { studio: studio.clone(), mixer: Arc::default(), urgent: RightOfWay::default() };
        let soundtrack = Soundtrack(Arc::new(Mutex::new(State {
            booth,
            library: Library::default(),
            setting: Setting::default(),
            voices: BTreeMap::new(),
            crowds_voices: Vec::new(),
            loops: Loops::default(),
            rehearsal: None,
            narrations: Vec::new(),
            ambience: Vec::new(),
            speaking: BTreeMap::new(),
            abandoned: Vec::new(),
            strides_m: BTreeMap::new(),
            sounded: Vec::new(),
            time: Time::default(),
            problems: Problems::default(),
        })));
        soundtrack.set_scene(bundle, setting);
        soundtrack
    }

    pub(crate) fn silent() -> Soundtrack {
        Soundtrack::new(&Studio::with_cache(None), &Bundle::default(), &Setting::default())
    }

    /// Takes up edited content, or another scenario.
    pub fn set_scene(&self, bundle: &Bundle, setting: &Setting) {
        let mut diagnostics = Vec::new();
        let library = Library::read(bundle, &mut diagnostics);
        let scenario = bundle.get(&setting.scenario_path);
        let mut voices = scenario.map(|file| library.voices.cast(file, &mut diagnostics)).unwrap_or_default();
        voices.insert(COACH.to_owned(), library.voices.coach());
        let crowds_voices = library.voices.walk_ons(bundle, setting, &mut diagnostics);
        let mut state = lock(&self.0);
        state.crowds_voices = crowds_voices;
        (state.library, state.voices, state.setting) = (library, voices, setting.clone());
        diagnostics.iter().for_each(|diagnostic| state.problems.add(diagnostic.one_line(bundle)));
        state.start_ambience();
    }

    /// Starts to prepare lines in the background: each a speaker's id, a text, and any invented tongue.
    pub fn prepare(&self, lines: impl IntoIterator<Item = (String, String, Option<String>)>) {
        let mut state = lock(&self.0);
        let mut lines: Vec<_> = lines.into_iter().collect();
        // Short lines are the quick retorts, and the most of them are ready soonest this way.
        lines.sort_by_key(|(_, text, _)| text.len());
        // Those of a walk-on come last, and in every voice that they might have.
        let is_a_walk_on =
            |id: &String| state.setting.crowd.as_ref().is_some_and(|crowd| crowd.walk_ons.contains(id));
        let (walk_ons, cast): (Vec<_>, Vec<_>) =
            lines.into_iter().partition(|(speaker, ..)| is_a_walk_on(speaker));
        let models: BTreeSet<&String> = state.crowds_voices.iter().map(|voice| &voice.model).collect();
        let walk_ons =
            walk_ons.iter().flat_map(|line| models.iter().map(move |model| ((*model).clone(), line)));
        let spoken = cast.iter().map(|line| (state.voice(&line.0).model, line)).chain(walk_ons);
        let lines = spoken
            .filter_map(|(model, (_, text, tongue))| Some((model, state.words(text, tongue.as_deref())?)))
            .collect();
        let rehearsal = Rehearsal::start(state.booth.studio.clone(), lines, &state.booth.urgent);
        let earlier = state.rehearsal.replace(rehearsal);
        drop(state);
        drop(earlier);
    }

    /// Reads a text aloud in the coach's voice or a character's, in place of whatever was being read.
    pub fn narrate(&self, speaker: &str, text: &str) {
        self.hush();
        let mut state = lock(&self.0);
        let narration = Narration::begin(&state.booth, state.voice(speaker), text);
        state.narrations.push(narration);
    }

    /// Breaks off the reading.
    pub fn hush(&self) {
        let mut state = lock(&self.0);
        state.narrations.iter_mut().for_each(Narration::break_off);
        state.narrations.retain(|narration| !narration.is_over());
    }

    /// The scene is over: its voices and its ambience fade.
    pub fn leave_scene(&self) {
        let mut state = lock(&self.0);
        state.follow(&Stage::default(), false);
        state.setting = Setting::default();
        state.problems.known.clear();
        state.start_ambience();
        lock(&state.booth.mixer).paused = false;
    }

    /// Whether lines are still being prepared.
    pub fn is_preparing(&self) -> bool {
        lock(&self.0).rehearsal.as_ref().is_some_and(|rehearsal| !rehearsal.is_finished())
    }

    /// For live play, after every step. It never waits for a voice.
    pub fn follow(&self, stage: &Stage) {
        let mut state = lock(&self.0);
        // With no speakers to hold the mixer too, nothing would ever play these sounds out.
        if Arc::strong_count(&state.booth.mixer) == 1 {
            lock(&state.booth.mixer).forget_sounds();
        }
        state.follow(stage, false);
    }

    /// For video, in place of `follow`: the sound of this step, as interleaved stereo at [`RATE_HZ`].
    /// It waits for voices, so the result does not depend on the machine's speed.
    pub fn render_step(&self, stage: &Stage) -> Vec<f32> {
        let mut state = lock(&self.0);
        state.follow(stage, true);
        let mut frames = vec![[0.0; 2]; (RATE_HZ / STEPS_PER_SECOND) as usize];
        lock(&state.booth.mixer).fill(&mut frames, RATE_HZ);
        frames.into_flattened()
    }

    /// In the order of the stage's people.
    pub fn lips(&self, stage: &Stage) -> Vec<Lips> {
        let state = lock(&self.0);
        let lips = |person: &Person| state.speaking.get(&person.id).map(|spoken| spoken.lips(stage.time));
        stage.people.iter().map(|person| lips(person).unwrap_or_default()).collect()
    }

    /// A paused line goes on from where it stopped.
    pub fn set_paused(&self, paused: bool) {
        lock(&self.mixer()).paused = paused;
    }

    /// What has gone wrong since the last call, a line each.
    pub fn take_problems(&self) -> Vec<String> {
        let mut state = lock(&self.0);
        if let Some(failure) = state.rehearsal.as_mut().and_then(Rehearsal::take_failure) {
            state.problems.add(failure.to_string());
        }
        if let Some(failure) = state.narrations.iter_mut().find_map(Narration::take_failure) {
            state.problems.add(failure.to_string());
        }
        std::mem::take(&mut state.problems.untold)
    }

    pub(crate) fn mixer(&self) -> Arc<Mutex<Mixer>> {
        lock(&self.0).booth.mixer.clone()
    }
}

impl State {
    fn follow(&mut self, stage: &Stage, wait: bool) {
        if stage.time < self.time {
            // A replay or a coach went back in time.
            self.abandoned
                .extend(std::mem::take(&mut self.speaking).into_values().inspect(Spoken::break_off));
            self.sounded.clone_from(&stage.sounds);
        }
        let elapsed_s = stage.time.seconds_since(self.time);
        self.time = stage.time;
        self.end_lines(stage);
        for person in &stage.people {
            let look = stage.crowd.played_by(&person.id).map(|extra| usize::from(extra.look));
            if let Some(voice) = look.and_then(|look| self.crowds_voices.get(look)) {
                self.voices.insert(person.id.clone(), voice.clone());
            }
            let mouth = person.placement.position + Vec3::Y * MOUTH_HEIGHT_M;
            let spot = Spot::of(mouth, &stage.learner, &self.setting.screen);
            self.follow_line(&person.id, person.line.as_ref(), spot, wait);
            self.follow_feet(person, stage, elapsed_s);
        }
        self.follow_line(COACH, stage.coach.as_ref(), Spot::AT_THE_EAR, wait);
        let powers = background::powers(stage, &self.setting.screen);
        powers.keys().for_each(|name| self.start_loop(name));
        self.loops.follow(&powers, elapsed_s, &mut lock(&self.booth.mixer));
        let sounded = std::mem::replace(&mut self.sounded, stage.sounds.clone());
        for cue in stage.sounds.iter().filter(|cue| !sounded.contains(cue)) {
            self.sound(&cue.name, cue.at, stage);
        }
    }

    /// A line that leaves the stage early is broken off. One whose voice came late may finish after it.
    fn end_lines(&mut self, stage: &Stage) {
        let is_over = |id: &String, spoken: &mut Spoken| {
            let person = stage.people.iter().find(|person| person.id == *id);
            match if id == COACH {
                stage.coach.as_ref()
            } else {
                person.and_then(|person| person.line.as_ref())
            } {
                Some(line) => !spoken.is(line),
                None => !spoken.left_stage_at(stage.time),
            }
        };
        let over = self.speaking.extract_if(.., is_over).map(|(_, spoken)| spoken);
        self.abandoned.extend(over.inspect(Spoken::break_off));
        self.abandoned.retain(Spoken::is_being_made);
        if self.abandoned.iter().any(|spoken| spoken.was_missed(stage.time)) {
            self.problems
                .add("a voice was not ready in time; lines are kept once made, so this passes".to_owned());
        }
    }

    fn follow_line(&mut self, speaker: &str, line: Option<&Line>, spot: Spot, wait: bool) {
        if let Some(line) = line.filter(|_| !self.speaking.contains_key(speaker)) {
            let words = self.words(&line.text, line.tongue.as_deref());
            if let (None, Some(tongue)) = (&words, &line.tongue) {
                self.problems
                    .add(format!("there is no tongue called `{tongue}` (write tongues/{tongue}.toml)"));
            }
            let spoken = Spoken::begin(&self.booth, line, words, self.voice(speaker), spot, self.time);
            self.speaking.insert(speaker.to_owned(), spoken);
        }
        if let Some(failure) =
            self.speaking.get_mut(speaker).and_then(|spoken| spoken.follow(self.time, spot, wait))
        {
            self.problems.add(failure.to_string());
        }
    }

    fn follow_feet(&mut self, person: &Person, stage: &Stage, elapsed_s: f32) {
        const STANDING_M_S: f32 = 0.15;
        let speed_m_s = person.velocity_m_s.length();
        // Steps lengthen with speed, to about 0.65 m at an ordinary walk.
        let step_m = 0.35 + 0.25 * speed_m_s;
        let stride_m = self.strides_m.entry(person.id.clone()).or_default();
        *stride_m = if speed_m_s < STANDING_M_S { step_m / 2.0 } else { *stride_m + speed_m_s * elapsed_s };
        if *stride_m >= step_m {
            *stride_m %= step_m;
            let ambience = self.setting.set.ambience.as_ref().and_then(|name| self.library.effects.get(name));
            let name = ambience.and_then(|ambience| ambience.footsteps.as_ref());
            let name = name.map_or(USUAL_FOOTSTEP, |name| name.get_ref()).to_owned();
            self.sound(&name, person.placement.position, stage);
        }
    }

    fn sound(&mut self, name: &str, at: Vec3, stage: &Stage) {
        if let Some(samples) = self.render(name, u64::from(stage.time.0)) {
            lock(&self.booth.mixer).play(samples, Spot::of(at, &stage.learner, &self.setting.screen), false);
        }
    }

    /// Each speaker has its own variant, so that the ambience surrounds the learner and comes from nowhere.
    fn start_ambience(&mut self) {
        let name = self.setting.set.ambience.clone();
        let sides = [(0, Spot::LEFT), (1, Spot::RIGHT)];
        let loops = sides.map(|(variant, spot)| Some((self.render(name.as_ref()?, variant)?, spot)));
        let mut mixer = lock(&self.booth.mixer);
        self.ambience.drain(..).for_each(|track| mixer.fade_out(track));
        self.ambience
            .extend(loops.into_iter().flatten().map(|(samples, spot)| mixer.play(samples, spot, true)));
        self.loops.stop(&mut mixer);
        drop(mixer);
        if self.setting.crowd.is_some() {
            self.start_loop(background::MURMUR);
        }
    }

    /// It is silent until a stage calls for it.
    fn start_loop(&mut self, name: &str) {
        if !self.loops.has(name) {
            let sides = self.render(name, 0).zip(self.render(name, 1));
            let play = |samples| {
                lock(&self.booth.mixer).play(samples, Spot { gains: [0.0; 2], dullness: 0.0 }, true)
            };
            self.loops.add(name, sides.map(|(left, right)| [left, right].map(play)));
        }
    }

    fn render(&mut self, name: &str, variant: u64) -> Option<Arc<[f32]>> {
        let effect = self.library.effects.get(name);
        if effect.is_none() {
            self.problems.add(format!("there is no sound called `{name}` (write sounds/{name}.toml)"));
        }
        Some(effect?.render(variant).into())
    }

    fn voice(&self, speaker: &str) -> Voice {
        self.voices.get(speaker).cloned().unwrap_or_default()
    }

    /// Nothing for an unknown tongue: saying the line in English would give away its meaning.
    fn words(&self, text: &str, tongue: Option<&str>) -> Option<Words> {
        match tongue {
            Some(name) => self.library.tongues.get(name).map(|tongue| Words::Phonemes(tongue.phonemes(text))),
            None => Some(Words::English(text.to_owned())),
        }
    }
}

impl Problems {
    fn add(&mut self, problem: String) {
        if self.known.insert(problem.clone()) {
            self.untold.push(problem);
        }
    }
}
