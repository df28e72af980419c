//! A campaign as it is being played: found or begun, and saved before and after each mission.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use records::campaigns::{CampaignId, Player};
use records::learners::{Data, Store};
use session::Session;
use session::campaign::{Campaign, Carried};
use vocabulary::Event;

use crate::content::Content;
use crate::play::plan::{self, Pupil};
use crate::play::visit::Visit;
use crate::{diagnostics, home, learners, output};

pub const NO_PARTNER: &str = "a campaign's missions say who comes along, so it takes no --partner";
const UNSAVED: &str = "this mission is not saved in the campaign";

/// Its copies are the same journey, so a visit sees what its mission has changed even where nothing is saved.
#[derive(Clone)]
pub struct Journey(Arc<Mutex<State>>);

struct State {
    campaign: Campaign,
    /// Who it is saved for if no learner is named. With a seed and no learner, it is a trial and is not saved.
    nameless: Option<Player>,
    /// None until it has been saved.
    id: Option<CampaignId>,
}

impl Journey {
    /// The one that is under way, even if it has ended, or else a new one. None for a scenario that is no
    /// campaign. Nothing is written.
    pub fn find(visit: &Visit, pupil: &Pupil, content: &Content, is_live: bool) -> Result<Option<Journey>> {
        if !Campaign::exists(&content.bundle, &visit.scenario) {
            return visit.mission.as_ref().map_or(Ok(None), |_| {
                bail!("`{}` is no campaign, so it has no missions to choose from", visit.scenario)
            });
        }
        ensure!(visit.partner.is_none(), NO_PARTNER);
        let nameless =
            visit.seed.is_none().then(|| visit.simulated.clone().map_or(Player::Guest, Player::Simulated));
        let player = match &pupil.record {
            Some((_, learner)) => Some(Player::Learner(learner.id)),
            None => nameless.clone().filter(|_| pupil.profile.name.is_empty()),
        };
        let mut saved = None;
        if let Some((player, store)) = player.zip(learners::existing_store()?)
            && let Some(save) = store.current_save(&player, &visit.scenario)?
        {
            saved = Some((save.id, store.campaign(save.id)?));
        }
        let refuse = |errors: Vec<_>| diagnostics::refuse(content, &errors);
        let (id, campaign) = match saved {
            Some((id, mut campaign)) => {
                if visit.seed.is_some_and(|seed| seed != campaign.seed) && campaign.course.ending.is_none() {
                    output::note(
                        "The saved campaign keeps its own seed; `goodstranger campaigns restart` begins afresh.",
                    );
                }
                campaign.look_ahead(&content.bundle).map_err(refuse)?;
                (Some(id), campaign)
            }
            None => (
                None,
                Campaign::begin(&content.bundle, &visit.scenario, seed(visit, is_live)).map_err(refuse)?,
            ),
        };
        Ok(Some(Journey(Arc::new(Mutex::new(State { campaign, nameless, id })))))
    }

    pub fn campaign(&self) -> Campaign {
        self.state().campaign.clone()
    }

    /// The old one is set aside when the first mission of the new one begins.
    pub fn begin_again(&self, visit: &Visit, content: &Content, seed: u64) -> Result<()> {
        let campaign = Campaign::begin(&content.bundle, &visit.scenario, seed);
        let mut state = self.state();
        (state.campaign, state.id) =
            (campaign.map_err(|errors| diagnostics::refuse(content, &errors))?, None);
        Ok(())
    }

    /// The seed and the rest of what the mission that was asked for begins from; else the supervisor's choice.
    pub fn set_out(&self, visit: &Visit, content: &Content, is_live: bool) -> Result<(u64, Arc<Carried>)> {
        if self.state().campaign.course.open.is_empty() {
            output::note(
                "The last campaign has ended, so a new one begins. `goodstranger campaigns` shows both.",
            );
            self.begin_again(visit, content, seed(visit, is_live))?;
        }
        let campaign = &self.state().campaign;
        let open: Vec<&str> = campaign.course.open.iter().map(|order| order.mission.as_str()).collect();
        let mission = visit
            .mission
            .as_deref()
            .or(open.first().copied())
            .context("the campaign has no mission to give")?;
        let carried = campaign
            .set_out(&content.bundle, mission)
            .map_err(|errors| diagnostics::refuse(content, &errors))?;
        if !open.contains(&mission) {
            bail!("the mission `{mission}` is not open now; choose from: {}", open.join(", "));
        }
        Ok((campaign.seed, carried))
    }

    /// As a mission begins. A new campaign is saved now, so that it is the same place if this is cut short.
    pub fn begin(&self, pupil: &Pupil) -> Result<()> {
        let mut state = self.state();
        let player = match &pupil.record {
            Some((_, learner)) => {
                learner.consent.allows(Data::Results).then_some(Player::Learner(learner.id))
            }
            None => state.nameless.clone(),
        };
        let (title, progress) = (&state.campaign.title, state.campaign.progress());
        output::note(format_args!("{title}, with seed {}. {progress}", state.campaign.seed));
        match (player, state.id) {
            (None, _) => {
                let why = if pupil.record.is_some() {
                    "results are not to be kept"
                } else {
                    "it has a seed and no learner"
                };
                output::note(format_args!("This campaign is not saved, since {why}."));
                state.id = None;
            }
            (Some(player), None) => state.id = Some(store()?.begin_campaign(&player, &state.campaign)?),
            (Some(_), Some(_)) => {}
        }
        Ok(())
    }

    /// As a mission ends, before its review.
    pub fn conclude(&self, session: &Session, events: &[Event], recording: Option<String>) -> Result<()> {
        let State { campaign, id, .. } = &mut *self.state();
        let content = || Content { bundle: session.bundle().clone(), ..Content::default() };
        let counted = campaign.conclude(session, events, recording);
        if !counted.map_err(|errors| diagnostics::refuse(&content(), &errors)).context(UNSAVED)? {
            output::note("The mission was stopped, so the campaign stands as it did before it.");
            return Ok(());
        }
        id.map(|id| Ok::<_, anyhow::Error>(store()?.save_campaign(id, campaign)?))
            .transpose()
            .context(UNSAVED)?;
        let next = match (&campaign.course.ending, campaign.course.open.first()) {
            (Some(ending), _) => format!("The campaign has ended in {}. {}", ending.outcome, ending.told),
            (None, next) => next.map(|it| format!("Next, on {}: {}", it.at, it.title)).unwrap_or_default(),
        };
        output::note(format_args!("{}{next}", if id.is_some() { "Saved. " } else { "" }));
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn seed(visit: &Visit, is_live: bool) -> u64 {
    visit.seed.unwrap_or_else(|| if is_live { plan::drawn_seed() } else { 0 })
}

fn store() -> Result<Store> {
    Ok(Store::open_as_it_is(&home::folder()?)?)
}
