//! Where anyone is at any moment, and what they are doing.

use std::borrow::Cow;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::plan::{Leg, Plan, Way};
use super::{Activity, Cause};
use crate::{BuildingId, Moment, PersonId, Settlement, Vehicles};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Whereabouts {
    /// On the map, as x and z.
    pub at: Vec2,
    pub heading_rad: f32,
    /// 0 once they have arrived.
    pub speed_mps: f32,
    /// What they do, or go to do.
    pub activity: Activity,
    /// Where they are, or are bound for.
    pub building: Option<BuildingId>,
    pub goal: Vec2,
    pub indoors: bool,
    pub vehicle: Option<Vehicles>,
    pub carrying: bool,
    /// Whom they talk with, or one of the family that they are out with.
    pub with: Option<PersonId>,
    /// When they next set out.
    pub until: Moment,
    pub cause: Cause,
}

/// A line of someone's schedule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outing {
    pub leaves: Moment,
    pub arrives: Moment,
    pub activity: Activity,
    pub building: Option<BuildingId>,
    pub with: Option<PersonId>,
    pub cause: Cause,
}

impl Settlement {
    /// It is continuous in time. Today's past is as it happened; anything else is as it is planned.
    pub fn whereabouts(&self, person: PersonId, moment: Moment) -> Whereabouts {
        let plan = self.plan_on(person, moment.day());
        let place = plan.place_at(moment);
        let (leg, stop) = (&plan.0[place], &plan.0[place].stop);
        let ((point, direction), is_moving) = (self.on_leg(leg, moment), moment < leg.arrives());
        let at = self.ground.map_from_grid(point);
        let facing = self.ground.map_from_grid(point + direction) - at;
        let is_out_too = |other: &PersonId| {
            let theirs = self.plan_on(*other, moment.day()).at(moment).stop;
            *other != person && theirs.with_family && theirs.building == stop.building
        };
        let family = self.household(person).members.clone().map(PersonId);
        let is_inside = (!is_moving || leg.way == Way::Straight) && stop.activity != Activity::Loiter;
        Whereabouts {
            at,
            heading_rad: libm::atan2f(facing.x, facing.y),
            speed_mps: if is_moving { self.route(leg).length_m() / leg.takes_s } else { 0.0 },
            activity: if stop.activity == Activity::Flee && !is_moving {
                Activity::Shelter
            } else {
                stop.activity
            },
            building: stop.building,
            goal: self.ground.map_from_grid(stop.to),
            indoors: is_inside && stop.building.is_some_and(|building| !self.is_outdoors(building)),
            vehicle: (is_moving && leg.way == Way::Drive).then_some(self.culture.vehicles),
            carrying: is_moving && place > 0 && plan.0[place - 1].stop.loads,
            with: stop.with.or_else(|| family.filter(|_| stop.with_family).find(is_out_too)),
            until: plan.end_of(place),
            cause: stop.cause,
        }
    }

    pub fn schedule(&self, person: PersonId, day: u32) -> Vec<Outing> {
        let outing = |leg: &Leg| Outing {
            leaves: leg.leaves,
            arrives: leg.arrives(),
            activity: leg.stop.activity,
            building: leg.stop.building,
            with: leg.stop.with,
            cause: leg.stop.cause,
        };
        self.plan_on(person, day).0.iter().filter(|leg| leg.stop.cause != Cause::Stage).map(outing).collect()
    }

    /// Today's moments between which they keep to a straight line, or stay still.
    pub fn turning_points(&self, person: PersonId) -> Vec<Moment> {
        let plan = &self.life.plans[person.index()];
        let of_leg = |(place, leg): (usize, &Leg)| {
            let (leaves, takes_s, ends) = (leg.leaves, f64::from(leg.takes_s), plan.end_of(place));
            let mut shares = self.route(leg).turns();
            shares.last_mut().into_iter().for_each(|last| *last = 1.0);
            shares
                .into_iter()
                .map(move |it| leaves.after(takes_s * f64::from(it)))
                .filter(move |it| *it < ends)
        };
        plan.0.iter().enumerate().flat_map(of_leg).collect()
    }

    /// The living who are out of doors within a circle on the map.
    pub fn near(&self, centre: Vec2, radius_m: f32, moment: Moment) -> Vec<(PersonId, Whereabouts)> {
        let all = self.living().map(|person| (person, self.whereabouts(person, moment)));
        all.filter(|(_, found)| !found.indoors && found.at.distance(centre) <= radius_m).collect()
    }

    pub fn present(&self, building: BuildingId, moment: Moment) -> usize {
        self.living().filter(|person| is_at(&self.plan_on(*person, moment.day()), building, moment)).count()
    }

    /// Of today so far.
    pub(crate) fn hours_worked(&self, person: PersonId) -> f32 {
        let (plan, workplace) = (&self.life.plans[person.index()], self[person].workplace);
        let does = self.job(person).map(|job| job.does);
        let legs = plan.0.iter().enumerate();
        let at_work =
            legs.filter(|(_, leg)| leg.stop.building == workplace && Some(leg.stop.activity) == does);
        at_work.map(|(place, leg)| (plan.end_of(place).0 - leg.arrives().0).max(0.0) as f32 / 3600.0).sum()
    }

    fn plan_on(&self, person: PersonId, day: u32) -> Cow<'_, Plan> {
        if day == self.now.day() {
            return Cow::Borrowed(&self.life.plans[person.index()]);
        }
        let mut plan = self.usual_plan(person, &self.agenda(day.max(1)), None);
        self.obey(person, &mut plan, Moment::at(day, 0.0));
        self.time(person, &mut plan);
        Cow::Owned(plan)
    }
}

fn is_at(plan: &Plan, building: BuildingId, moment: Moment) -> bool {
    let leg = plan.at(moment);
    leg.stop.building == Some(building) && (moment >= leg.arrives() || leg.way == Way::Straight)
}
