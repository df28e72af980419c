//! What the director sees at one moment, for a coach to watch.

use serde::{Deserialize, Serialize};

use crate::option::Reason;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    pub t: f64,
    /// From 0 to 100: as it is, and as the arc would have it now.
    pub tension: f64,
    pub wanted_tension: f64,
    pub characters: Vec<CharacterState>,
    /// Best first.
    pub options: Vec<RankedOption>,
    /// The titles of the junctures that are open.
    pub junctures: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CharacterState {
    pub id: String,
    /// Their trust in the learner, from 0 to 100, if the scenario says how to reckon it.
    pub trust: Option<f64>,
    /// Content's facts about them that are not at their default, and every number from them to the learner.
    pub facts: Vec<StatedFact>,
    /// The traits and statuses that they don't have, alone or towards the learner, as a rule would write them.
    pub could_be: Vec<String>,
    pub mind: Option<Mind>,
}

/// The parts of a mind that are on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mind {
    /// From 0 to 100.
    pub tanks: Vec<(String, f64)>,
    pub stress: Option<f64>,
    /// `adherence`, `change`, `vigilance`, `avoidance` or `panic`.
    pub coping: Option<String>,
    /// How they feel all told, from -1 to 1.
    pub utility: Option<f64>,
    /// Strongest first.
    pub emotions: Vec<Feeling>,
    /// What they care about most, from 0 to 1.
    pub values: Vec<(String, f64)>,
    pub grievances: Vec<Grievance>,
    /// The id of a thing or a person, and how it looks to them.
    pub percepts: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feeling {
    pub name: String,
    /// From 0 to 1.
    pub intensity: f64,
    pub towards: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grievance {
    pub against: String,
    pub title: String,
    /// From 0 to 100.
    pub size: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StatedFact {
    /// As a rule would write it: `alliance(NAME, learner)`.
    pub fact: String,
    /// A number or a level's name; none for a trait or a status, which is simply so.
    pub value: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RankedOption {
    #[serde(rename = "move")]
    pub name: String,
    /// The actor first.
    pub roles: Vec<String>,
    pub told: Option<String>,
    pub volition: f32,
    pub drama: f32,
    pub pedagogy: f32,
    /// The three under the strategy's weights.
    pub total: f32,
    pub is_vetoed: bool,
    pub reasons: Vec<Reason>,
}
