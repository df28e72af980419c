//! Episodes under way: who agreed to which role, whose turn it is, and how each ends.

use rules::{Args, Entity, EntitySet, Env, Facts, IntentId, Kinds, Occurrence, Scores, Term};
use vocabulary::{Event, Time};

use crate::deliberate::Choice;
use crate::games::{Episode, Games, Intent};
use crate::names;
use crate::pragmatics::{SPEECH_CARRIES_M, witnesses};

/// A turn that was taken but never came across is offered again after this long.
const TRY_AGAIN_S: f32 = 8.0;
/// Nobody proposes the same episode again this soon after it was declined.
const RESPECT_A_NO_S: f32 = 10.0;

#[derive(Clone, Debug, Default)]
pub struct Episodes {
    running: Vec<Running>,
    begun: u64,
    declined: Vec<(IntentId, Entity, Time)>,
}

#[derive(Clone, Debug)]
struct Running {
    serial: u64,
    intent: IntentId,
    roles: Env,
    volition: f64,
    /// The turn of an enclosing episode that this one plays out.
    within: Option<Turn>,
    steps: Vec<Progress>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Progress {
    Waiting,
    Open { since: Time, taken: Option<Time> },
    Done,
}

/// One step of one running episode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    serial: u64,
    step: usize,
    pub episode: IntentId,
    pub volition: f64,
    pub priority: i32,
}

impl Episodes {
    /// Asks each of the others whether they will play. The learner is never asked: they join by doing their part.
    pub fn negotiate(
        &mut self,
        games: &Games,
        choice: &Choice,
        scores: &Scores,
        facts: &mut Facts,
        events: &mut Vec<Event>,
    ) {
        let (intent, proposer) = (&games.intents[choice.intent.0], choice.args[0]);
        let Some((episode, join)) =
            intent.episode.as_ref().zip(games.intent_named(&format!("join {}", intent.name)))
        else {
            return;
        };
        let partners = choice
            .turn
            .and_then(|turn| self.find(turn.serial))
            .map_or(EntitySet::EMPTY, |outer| outer.players(facts));
        let wish = |who: Entity| scores.value(join, [who, proposer, Entity::NOBODY]);
        let is_free = |who: Entity| partners.contains(who) || !self.absorbs(games, who, facts);

        let asked = (EntitySet::from_iter(choice.args) & facts.present(Kinds::CHARACTER))
            - EntitySet::from_iter([proposer, games.senses.learner]);
        let declines =
            |who: &Entity| !is_free(*who) || wish(*who) + facts.of(games.builtin.sociability, *who) <= 0.0;
        if let Some(decliner) = asked.iter().find(declines) {
            self.declined.push((choice.intent, proposer, facts.now()));
            announce("declined", intent, decliner, proposer, facts);
            return events.push(report(intent, "declined", &Env::of(&choice.args), facts));
        }

        // An optional role goes to the onlooker who most wants it, and to nobody who doesn't.
        let mut roles = Env::of(&choice.args);
        for (slot, needs) in (intent.roles.len()..).zip(&episode.optional_roles) {
            let fits = |who: &Entity| {
                let mut trial = roles;
                trial.0[slot] = *who;
                *who != games.senses.learner
                    && wish(*who) > 0.0
                    && is_free(*who)
                    && needs.holds(facts, &trial)
            };
            let keenest = onlookers(games, &roles, facts)
                .iter()
                .filter(fits)
                .max_by(|a, b| wish(*a).total_cmp(&wish(*b)));
            roles.0[slot] = keenest.unwrap_or(Entity::NOBODY);
        }
        self.begun += 1;
        let steps = vec![Progress::Waiting; episode.steps.len()];
        let running = Running {
            serial: self.begun,
            intent: choice.intent,
            roles,
            volition: choice.volition,
            within: choice.turn,
            steps,
        };
        running.players(facts).iter().for_each(|player| announce("joined", intent, player, proposer, facts));
        events.push(report(intent, "began", &roles, facts));
        self.running.push(running);
        self.publish(games, facts);
    }

    /// A step is done when its event happens, whoever brought it about.
    pub fn follow(&mut self, games: &Games, event: &Occurrence) {
        for running in &mut self.running {
            for (step, progress) in shape(games, running.intent).steps.iter().zip(&mut running.steps) {
                if matches!(progress, Progress::Open { .. }) && step.event.is_met_by(event, &running.roles) {
                    *progress = Progress::Done;
                }
            }
        }
    }

    /// Opens the steps that are due, and ends the episodes that are complete or have waited too long.
    pub fn advance(&mut self, games: &Games, facts: &mut Facts, events: &mut Vec<Event>) {
        let now = facts.now();
        self.declined.retain(|(.., time)| now.seconds_since(*time) < RESPECT_A_NO_S);
        let nested: Vec<(u64, usize)> = self
            .running
            .iter()
            .filter_map(|running| running.within.map(|turn| (turn.serial, turn.step)))
            .collect();
        let alive: Vec<u64> = self.running.iter().map(|running| running.serial).collect();
        let before = self.running.len();
        self.running.retain_mut(|running| {
            let intent = &games.intents[running.intent.0];
            let orphaned = running.within.is_some_and(|turn| !alive.contains(&turn.serial));
            if orphaned || !running.advance(shape(games, running.intent), &nested, facts) {
                running.players(facts).iter().for_each(|player| {
                    announce("broke_off", intent, player, running.roles.viewpoint(), facts)
                });
                events.push(report(intent, "broke_off", &running.roles, facts));
                return false;
            }
            let complete = running.steps.iter().all(|progress| *progress == Progress::Done);
            if complete && let Some(event) = facts.schema().event_named(&intent.name) {
                let args = std::array::from_fn(|slot| {
                    if slot < intent.roles.len() { running.roles.0[slot] } else { Entity::NOBODY }
                });
                facts.record(event, args, running.players(facts) | onlookers(games, &running.roles, facts));
                events.push(report(intent, "completed", &running.roles, facts));
            }
            !complete
        });
        if before > 0 {
            self.publish(games, facts);
        }
    }

    /// The open steps that virtual characters have yet to take.
    pub fn turns<'a>(&'a self, games: &'a Games) -> impl Iterator<Item = (Turn, IntentId, Args)> {
        self.running.iter().flat_map(move |running| {
            let steps = shape(games, running.intent).steps.iter().zip(&running.steps).enumerate();
            steps.filter_map(move |(index, (step, progress))| {
                let args = running.roles.args(&step.event.terms);
                let is_due =
                    matches!(progress, Progress::Open { taken: None, .. }) && args[0] != games.senses.learner;
                let priority = games.intents[running.intent.0].priority;
                let turn = Turn {
                    serial: running.serial,
                    step: index,
                    episode: running.intent,
                    volition: running.volition,
                    priority,
                };
                (is_due && games.intents[step.intent.0].is_active).then_some((turn, step.intent, args))
            })
        })
    }

    pub fn taken(&mut self, turn: Turn, now: Time) {
        let running = self.running.iter_mut().find(|running| running.serial == turn.serial);
        if let Some(Progress::Open { taken, .. }) = running.map(|running| &mut running.steps[turn.step]) {
            *taken = Some(now);
        }
    }

    /// Whether an episode has its setting and its audience. A plain move needs neither.
    pub fn has_a_stage(&self, games: &Games, intent: &Intent, roles: &Env, facts: &Facts) -> bool {
        intent.episode.as_ref().is_none_or(|episode| {
            let was_declined = |(id, proposer, _): &(IntentId, Entity, Time)| {
                games.intents[id.0].name == intent.name && *proposer == roles.viewpoint()
            };
            episode.setting.holds(facts, roles)
                && onlookers(games, roles, facts).len() >= episode.audience
                && !self.declined.iter().any(was_declined)
        })
    }

    /// With a hot focus, a character who is in one episode has no mind for anything else.
    pub fn absorbs(&self, games: &Games, character: Entity, facts: &Facts) -> bool {
        facts.of(games.builtin.focus, character) > 0.0
            && self.running.iter().any(|running| running.roles.0.contains(&character))
    }

    pub fn is_playing(&self, episode: IntentId, character: Entity) -> bool {
        self.running.iter().any(|running| running.intent == episode && running.roles.0.contains(&character))
    }

    fn find(&self, serial: u64) -> Option<&Running> {
        self.running.iter().find(|running| running.serial == serial)
    }

    /// Keeps `playing`, `teammates` and `audience` true to what is running.
    fn publish(&self, games: &Games, facts: &mut Facts) {
        let characters = facts.present(Kinds::CHARACTER);
        for one in characters.iter() {
            for (id, intent) in
                games.intents.iter().enumerate().filter(|(_, intent)| intent.episode.is_some())
            {
                if let Some(playing) = Episode::playing(&intent.name, facts.schema()) {
                    facts.set_flag(playing, [one, Entity::NOBODY], self.is_playing(IntentId(id), one));
                }
            }
            let own = || self.running.iter().filter(|running| running.roles.0.contains(&one));
            let teams = own().flat_map(|running| {
                shape(games, running.intent).teams.iter().map(|team| {
                    team.iter().map(|slot| running.roles.get(Term::Slot(*slot))).collect::<EntitySet>()
                })
            });
            let mates =
                teams.filter(|team| team.contains(one)).fold(EntitySet::EMPTY, |all, team| all | team);
            let watchers =
                own().fold(EntitySet::EMPTY, |all, running| all | onlookers(games, &running.roles, facts));
            for other in (characters - EntitySet::of(one)).iter() {
                facts.set_flag(games.builtin.teammates, [one, other], mates.contains(other));
                facts.set_flag(games.builtin.audience, [other, one], watchers.contains(other));
            }
        }
    }
}

impl Running {
    fn players(&self, facts: &Facts) -> EntitySet {
        EntitySet::from_iter(self.roles.0) & facts.present(Kinds::CHARACTER)
    }

    /// False if a step that it can't do without has run out of time.
    fn advance(&mut self, episode: &Episode, nested: &[(u64, usize)], facts: &Facts) -> bool {
        let now = facts.now();
        for (index, step) in episode.steps.iter().enumerate() {
            let is_uncast = step
                .event
                .terms
                .iter()
                .any(|term| matches!(term, Term::Slot(_)) && self.roles.get(*term) == Entity::NOBODY);
            self.steps[index] = match self.steps[index] {
                Progress::Waiting
                    if step.after.iter().any(|earlier| self.steps[*earlier] != Progress::Done) =>
                {
                    Progress::Waiting
                }
                Progress::Waiting if is_uncast => Progress::Done,
                Progress::Waiting => Progress::Open { since: now, taken: None },
                // An episode within this one keeps its own time.
                Progress::Open { .. } if nested.contains(&(self.serial, index)) => {
                    Progress::Open { since: now, taken: Some(now) }
                }
                Progress::Open { since, .. } if now >= since.after(step.patience_s) => {
                    if !step.may_fail {
                        return false;
                    }
                    Progress::Done
                }
                Progress::Open { since, taken } => {
                    Progress::Open { since, taken: taken.filter(|time| now < time.after(TRY_AGAIN_S)) }
                }
                Progress::Done => Progress::Done,
            };
        }
        true
    }
}

fn shape(games: &Games, id: IntentId) -> &Episode {
    games.intents[id.0].episode.as_ref().expect("only episodes are ever running")
}

/// Those with no role who can see or hear the proposer.
fn onlookers(games: &Games, roles: &Env, facts: &Facts) -> EntitySet {
    witnesses(&games.senses, roles.viewpoint(), true, Some(SPEECH_CARRIES_M), facts)
        - EntitySet::from_iter(roles.0)
}

fn announce(family: &str, episode: &Intent, who: Entity, proposer: Entity, facts: &mut Facts) {
    if let Some(event) = Episode::event(family, &episode.name, facts.schema()) {
        facts.record(event, [who, proposer, Entity::NOBODY], EntitySet::from_iter([who, proposer]));
    }
}

fn report(episode: &Intent, result: &str, roles: &Env, facts: &Facts) -> Event {
    Event::Episode {
        t: facts.now().printed(),
        name: episode.name.clone(),
        result: result.into(),
        roles: names(facts, &roles.0),
    }
}
