//! A session: steps the social simulation, the director and the performance in order.
//!
//! It is a pure function of its [`Start`] and its inputs, and all of its state can be cloned.

pub mod campaign;
mod check;
mod checksum;
mod content;
mod culture;
mod decide;
mod interpreter;
mod learners;
mod outline;
mod oversight;
mod partner;
mod plan;
mod reload;
mod step;
mod trials;

use std::sync::Arc;

use director::Director;
use performance::Performance;
use rules::Facts;
use serde::{Deserialize, Serialize};
use social_sim::SocialSim;
use vocabulary::lesson::Lesson;
use vocabulary::time::STEPS_PER_SECOND;
use vocabulary::{Bundle, COACH, Diagnostic, Screen, Setting, Signal, Stage, Time};

pub use check::{Report, check, check_only, check_without_plans};
use content::Content;
pub use director::{Strategy, USUAL_STRATEGY, learner_model, mastered_signals, skills, unjudged};
pub use learners::{REPEAT, SimulatedLearner, learner_types, reserved_names};
pub use partner::Partner;
pub use social_sim::{Volition, ensemble};
pub use trials::{Run, Trials};

/// Goes up whenever the same start and inputs could give other events, another stage or another checksum.
pub const ENGINE_VERSION: u32 = 2;

/// Everything that a session begins from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub bundle: Bundle,
    /// The name of a folder under `scenarios/` in the bundle.
    pub scenario: String,
    pub seed: u64,
    pub screen: Screen,
    /// The games to switch on, in place of those that the scenario names.
    pub games: Option<Vec<String>>,
    #[serde(default)]
    pub lesson: Lesson,
    /// In a campaign, the mission and all that earlier ones have left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub campaign: Option<Arc<campaign::Carried>>,
}

#[derive(Clone, Debug)]
pub struct Session {
    content: Arc<Content>,
    seed: u64,
    facts: Facts,
    social: SocialSim,
    director: Director,
    performance: Performance,
    /// The step that comes next.
    time: Time,
    stage: Stage,
    /// Signals given during a tactical pause.
    waiting: Vec<Signal>,
    partnering: partner::UnderWay,
    interpreter: interpreter::Interpreter,
}

/// The strategies that can be read, by name. `check` reports the others.
pub fn strategies(bundle: &Bundle) -> Vec<(String, Strategy)> {
    Strategy::files(bundle)
        .filter_map(|file| Some((file.stem().to_owned(), Strategy::read(file).ok()?)))
        .collect()
}

impl Session {
    /// Warnings don't stop a session; `check` shows them.
    pub fn new(start: &Start) -> Result<Session, Vec<Diagnostic>> {
        Content::compile(start).map(|(content, _)| Session::of(Arc::new(content), start.seed))
    }

    /// The same content and learner before their first step, under another seed.
    #[must_use]
    pub fn reseeded(&self, seed: u64) -> Session {
        Session::of(self.content.clone(), seed)
    }

    /// The time of the step that comes next.
    pub fn time(&self) -> Time {
        self.time
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn setting(&self) -> &Setting {
        &self.content.scenario.setting
    }

    pub fn bundle(&self) -> &Bundle {
        &self.content.start.bundle
    }

    pub fn outcome(&self) -> Option<&str> {
        self.facts.outcome()
    }

    /// What the characters' bodies and voices are doing now.
    pub fn actions(&self) -> Vec<vocabulary::action::Action> {
        self.performance.actions()
    }

    /// Whether a move is still being made, or a line spoken.
    pub fn is_answering(&self) -> bool {
        self.performance.is_busy()
    }

    /// Whether the scenario comes to an end by itself.
    pub fn has_ending(&self) -> bool {
        self.content.syllabus.has_ending()
    }

    /// The skills that its junctures are about.
    pub fn teaches(&self) -> Vec<String> {
        self.content.syllabus.skills_taught().map(str::to_owned).collect()
    }

    pub fn signals_taught(&self) -> Vec<String> {
        self.content.syllabus.signals_taught().map(str::to_owned).collect()
    }

    pub fn signal_names(&self) -> Vec<String> {
        self.content.games.signal_names().map(str::to_owned).collect()
    }

    /// The moves that characters can make.
    pub fn move_names(&self) -> Vec<String> {
        self.content.games.moves().map(|(name, ..)| name.to_owned()).collect()
    }

    pub fn act_names(&self) -> Vec<String> {
        self.facts.schema().family("said").map(str::to_owned).collect()
    }

    /// Each speaker with each line that they might say and its tongue, so that voices can be prepared ahead.
    pub fn lines(&self) -> Vec<(String, String, Option<String>)> {
        let lines = self.content.repertoire.lines();
        let of_each = self.setting().cast.iter().flat_map(|member| {
            let own_tongue = self.content.scenario.tongue_of(&member.id);
            lines.iter().map(move |(text, tongue)| {
                (member.id.clone(), (*text).to_owned(), tongue.or(own_tongue).map(str::to_owned))
            })
        });
        let coachs = self.content.syllabus.lines().filter(|_| self.content.syllabus.has_a_coach());
        of_each.chain(coachs.map(|text| (COACH.to_owned(), text.to_owned(), None))).collect()
    }

    /// Every motivation and move that any rule weighs now, worked out from scratch.
    pub fn volitions(&self) -> Vec<Volition> {
        self.social.volitions(&self.facts)
    }

    /// A second in which minds live and deliberate, and nothing is performed. It is for measuring what they cost.
    /// Gives how many options they came to.
    pub fn ponder(&mut self) -> usize {
        self.time = Time(self.time.0 + STEPS_PER_SECOND - self.time.0 % STEPS_PER_SECOND);
        self.facts.advance(self.time);
        self.social.interpret(&mut self.facts, &mut Vec::new());
        let options = self.social.options(&mut self.facts);
        self.director.weigh(options, &self.facts).len()
    }

    /// Of the facts and the stage after the last step.
    pub fn checksum(&self) -> u64 {
        checksum::of(&self.facts, &self.stage)
    }

    /// What is unsound about this moment, if anything. Nothing ever should be.
    pub fn flaw(&self) -> Option<String> {
        self.performance.flaw(&self.facts)
    }

    fn of(content: Arc<Content>, seed: u64) -> Session {
        let mut facts = Facts::new(content.schema.clone(), seed);
        performance::Senses::state_what_is_given(&content.scenario, &mut facts);
        content.culture.draw(&mut facts);
        let memory = content.staging.as_ref().map(|staging| {
            campaign::ties::give(staging, &mut facts);
            staging.carried.memory.recall_facts(&mut facts);
            &staging.carried.memory
        });
        let director = Director::new(content.syllabus.clone(), &content.start.lesson, &mut facts);
        let mut social = SocialSim::new(content.games.clone(), &mut facts);
        if let Some(memory) = memory {
            // The start could ask about what was kept, and must not undo it.
            memory.recall_facts(&mut facts);
            memory.recall_wrongs(&mut social, &mut facts);
        }
        let mut performance =
            Performance::new(content.scenario.clone(), content.repertoire.clone(), &mut facts);
        memory.into_iter().for_each(|memory| performance.populate(memory.settlement.clone(), &mut facts));
        let (stage, waiting, partnering, interpreter) = Default::default();
        let mut session = Session {
            time: Time(0),
            seed,
            content,
            facts,
            social,
            director,
            performance,
            stage,
            waiting,
            partnering,
            interpreter,
        };
        session.set_stage(true);
        session
    }
}
