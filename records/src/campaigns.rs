//! Saved campaigns. Each is one row of the learners' records, so a save is whole or has not happened, and it
//! is erased, backed up and merged with the rest.

use rusqlite::params;
use session::campaign::Campaign;

use crate::clock::now;
use crate::learners::database::new_uid;
use crate::learners::{Error, LearnerId, Result, Store, refuse};

/// Of the JSON in a save. A change to it needs a way to read the older ones.
pub const FORMAT: u32 = 1;

pub type CampaignId = i64;

/// Whose a campaign is.
#[derive(Clone, Debug, PartialEq)]
pub enum Player {
    Learner(LearnerId),
    /// Whoever plays in this room without giving a name.
    Guest,
    /// A type of simulated learner.
    Simulated(String),
}

/// A row, whose state is read only when it is asked for, so that one that is damaged can still be listed.
#[derive(Clone, Debug, PartialEq)]
pub struct Save {
    pub id: CampaignId,
    pub player: Player,
    pub scenario: String,
    pub saved_unix_s: f64,
    /// It is the one that its player would go on with.
    pub is_current: bool,
}

impl Player {
    fn columns(&self) -> (Option<LearnerId>, &str) {
        match self {
            Player::Learner(id) => (Some(*id), ""),
            Player::Guest => (None, ""),
            Player::Simulated(kind) => (None, kind),
        }
    }
}

impl Store {
    /// Everyone's, the latest saved first.
    pub fn saves(&self) -> Result<Vec<Save>> {
        let query = "SELECT id, learner, player, scenario, saved, NOT set_aside AND 1 = row_number()
                        OVER (PARTITION BY learner, player, scenario ORDER BY set_aside, saved DESC, id DESC)
                     FROM campaigns ORDER BY saved DESC, id DESC";
        self.rows(query, [], |row| {
            let (id, learner, kind, scenario, saved_unix_s, is_current): (_, Option<_>, String, _, _, _) =
                row.try_into()?;
            let nameless = if kind.is_empty() { Player::Guest } else { Player::Simulated(kind) };
            Ok(Save {
                id,
                player: learner.map_or(nameless, Player::Learner),
                scenario,
                saved_unix_s,
                is_current,
            })
        })
    }

    pub fn save(&self, id: CampaignId) -> Result<Save> {
        self.saves()?.into_iter().find(|save| save.id == id).ok_or_else(|| missing(id))
    }

    /// What to call a player in a sentence.
    pub fn player_name(&self, player: &Player) -> Result<String> {
        Ok(match player {
            Player::Learner(id) => self.learner(*id)?.profile.name,
            Player::Guest => "a guest".to_owned(),
            Player::Simulated(kind) => format!("the simulated learner “{kind}”"),
        })
    }

    pub fn current_save(&self, player: &Player, scenario: &str) -> Result<Option<Save>> {
        Ok(self
            .saves()?
            .into_iter()
            .find(|it| it.is_current && it.player == *player && it.scenario == scenario))
    }

    pub fn campaign(&self, id: CampaignId) -> Result<Campaign> {
        let mut found =
            self.rows("SELECT format, state FROM campaigns WHERE id = ?1", [id], |row| row.try_into())?;
        let (format, state): (u32, String) = found.pop().ok_or_else(|| missing(id))?;
        if format > FORMAT {
            return refuse(format!(
                "campaign {id} is saved in format {format}, and the newest known is {FORMAT}; use a newer release"
            ));
        }
        serde_json::from_str(&state).or_else(|error| {
            refuse(format!("campaign {id} is damaged ({error}); restore a backup, or restart the campaign"))
        })
    }

    /// Any that the player had under way is set aside, and can still be looked at.
    pub fn begin_campaign(&self, player: &Player, campaign: &Campaign) -> Result<CampaignId> {
        let ((learner, kind), state) = (player.columns(), serde_json::to_string(campaign)?);
        self.together(|| {
            self.set_aside(player, &campaign.scenario)?;
            self.run(
                "INSERT INTO campaigns (uid, learner, player, scenario, trail, saved, format, state)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
                params![new_uid()?, learner, kind, campaign.scenario, trail(campaign), now(), FORMAT, state],
            )?;
            Ok(self.db.last_insert_rowid())
        })
    }

    /// It is refused unless it goes on from what is saved, so two rooms' plays never overwrite each other.
    pub fn save_campaign(&self, id: CampaignId, campaign: &Campaign) -> Result<()> {
        let statement = "UPDATE campaigns SET trail = ?2, saved = max(?3, saved), format = ?4, state = ?5
                         WHERE id = ?1 AND instr(?2, trail) = 1";
        match self
            .run(statement, params![id, trail(campaign), now(), FORMAT, serde_json::to_string(campaign)?])?
        {
            0 => refuse(format!(
                "campaign {id} was played on or erased elsewhere meanwhile, and is left as it is"
            )),
            _ => Ok(()),
        }
    }

    /// The next play then begins afresh. Gives whether there was one under way.
    pub fn set_aside(&self, player: &Player, scenario: &str) -> Result<bool> {
        let (learner, kind) = player.columns();
        let statement = "UPDATE campaigns SET set_aside = 1
                         WHERE learner IS ?1 AND player = ?2 AND scenario = ?3 AND NOT set_aside";
        Ok(self.run(statement, params![learner, kind, scenario])? > 0)
    }

    /// Its sessions stay.
    pub fn erase_campaign(&self, id: CampaignId) -> Result<()> {
        if self.erase_campaigns_where("id = ?1", id)? { Ok(()) } else { Err(missing(id)) }
    }

    /// Gives whether there were any.
    pub(crate) fn erase_campaigns_where(&self, condition: &str, value: impl rusqlite::ToSql) -> Result<bool> {
        let erased = self.together(|| {
            self.run(
                &format!("INSERT OR IGNORE INTO erased SELECT uid FROM campaigns WHERE {condition}"),
                [&value],
            )?;
            Ok(self.run(&format!("DELETE FROM campaigns WHERE {condition}"), [&value])? > 0)
        })?;
        if erased {
            self.db.execute_batch("VACUUM")?;
        }
        Ok(erased)
    }
}

/// Joins the campaigns of the records attached as `theirs` to ours, once `ours` maps their learners to ours. Of two
/// copies, the one that has gone on from the other stands. If each has gone its own way, both are kept.
pub(crate) fn merge(store: &Store, warnings: &mut Vec<String>) -> Result<()> {
    const THEIRS: &str = "theirs.campaigns AS t LEFT JOIN ours ON there = t.learner
                          WHERE (t.learner IS NULL OR here NOT NULL) AND t.uid NOT IN main.erased";
    const INSERT: &str = "INSERT OR IGNORE INTO main.campaigns
                          (uid, learner, player, scenario, trail, set_aside, saved, format, state)";
    const REST: &str = "here, t.player, t.scenario, t.trail, t.set_aside, t.saved, t.format, t.state";
    store.db.execute_batch(&format!(
        "UPDATE main.campaigns AS m SET trail = t.trail, saved = t.saved, format = t.format, state = t.state
         FROM theirs.campaigns AS t
         WHERE t.uid IN (m.uid, substr(m.uid, 1, instr(m.uid, '/') - 1)) AND t.trail != m.trail AND instr(t.trail, m.trail) = 1;
         UPDATE main.campaigns SET set_aside = 1 WHERE uid IN (SELECT uid FROM theirs.campaigns WHERE set_aside);
         {INSERT} SELECT t.uid, {REST} FROM {THEIRS} ORDER BY t.id"
    ))?;
    let parted = store.run(
        &format!(
            "{INSERT} SELECT t.uid || '/' || substr(t.trail, -36), {REST} FROM {THEIRS}
             AND t.uid || '/' || substr(t.trail, -36) NOT IN main.erased
             AND NOT EXISTS (SELECT 1 FROM main.campaigns AS m WHERE instr(m.trail, t.trail) = 1)"
        ),
        [],
    )?;
    warnings.extend((parted > 0).then(|| {
        format!("campaigns that were played on in both rooms: {parted}; both copies are kept, and the later goes on")
    }));
    Ok(())
}

/// It is never empty, so that it can be looked for in another.
fn trail(campaign: &Campaign) -> String {
    let sessions = campaign.log.iter().map(|report| report.session.as_deref().unwrap_or("unrecorded"));
    ["from"].into_iter().chain(sessions).collect::<Vec<_>>().join(" ")
}

fn missing(id: CampaignId) -> Error {
    Error::NotFound(format!("there is no campaign {id}"))
}
