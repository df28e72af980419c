//! Who comes and who goes, so that as many are about as the scenario, the difficulty and the hour call for.

use glam::Vec2;
use rules::Dice;
use settlement::FamilyLife;
use vocabulary::Time;
use vocabulary::crowd::Mood;

use super::Crowd;
use super::member::{End, Member, Trip};
use super::orders::Order;
use super::plan::MOST_PEOPLE;

/// Those with an id of their own keep it from one coming to the next.
pub const FIRST_IN_QUEUE: u32 = 10_000;
pub const FIRST_OF_CAST: u32 = 20_000;
pub const FIRST_VEHICLE: u32 = 30_000;
pub const FIRST_RESIDENT: u32 = 100_000;
const GROWN_UP: f32 = 17.0;

impl Crowd {
    pub(super) fn is_opening(&self) -> bool {
        self.clock == Time(0)
    }

    pub(super) fn come_and_go(&mut self) {
        const SLACK: usize = 2;
        self.fill_queue();
        let wanted = ((self.plan.people as f32 * self.conditions.bustle).round() as usize).min(MOST_PEOPLE);
        let is_welcoming = self.conditions.mood < Mood::Scattering && self.clock >= self.wary_until;
        self.follow_schedules(if self.plan.people == 0 { MOST_PEOPLE } else { wanted }, is_welcoming);
        // Each try may find no pastime, or no room at the way in.
        for _ in 0..if self.is_opening() { 3 * wanted } else { 1 } {
            let room = wanted.saturating_sub(self.passers_by().count());
            if room > 0 && is_welcoming {
                self.bring_a_party(room);
            }
        }
        let staying = self.passers_by().filter(|index| self.members[*index].trip.end != End::Leaves);
        let can_go =
            |index: &usize| self.members[*index].is_at_leisure() && self.members[*index].resident.is_none();
        let first = staying.clone().find(can_go);
        let is_overfull = staying.count() > wanted + SLACK;
        if let Some(index) = first.filter(|_| is_overfull) {
            self.send_away(index, self.plan.ground.way_nearest(self.members[index].at));
        }
    }

    /// Forgets those who have left.
    pub(super) fn see_off(&mut self) {
        while let Some(index) = self.members.iter().position(|member| member.is_gone) {
            let member = self.members.remove(index);
            self.hand_back(&member);
        }
    }

    pub(super) fn send_away(&mut self, index: usize, way: Vec2) {
        self.members[index].break_off();
        self.set_out(index, Trip::to(way, End::Leaves));
    }

    /// Someone of about that age. The same id always gives the same person.
    pub(super) fn someone(&self, id: u32, is_female: Option<bool>, age: Option<f32>) -> Member {
        const OTHER_SEX_YEARS: f32 = 500.0;
        /// Looks this near in age are as good as each other.
        const LEEWAY_YEARS: f32 = 24.0;
        let (dice, count) = (Dice(0).with(u64::from(id)), self.plan.kit.looks().count());
        let misfit = |(index, look): &(usize, &super::kit::Look)| {
            let is_other_sex = is_female.is_some_and(|is_female| is_female != (look.look.sex == "female"));
            // Ids that follow each other take looks in turn, so that neighbours differ.
            let turn = (index + count - id as usize % count) % count;
            f32::from(is_other_sex) * OTHER_SEX_YEARS
                + age.map_or(0.0, |age| (look.look.age - age).abs())
                + LEEWAY_YEARS * turn as f32 / count as f32
        };
        let best = self.plan.kit.looks().enumerate().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        let (look, height_m) = best.map_or((0, 1.7), |(index, look)| (index as u8, look.height_m));
        let growth = age.map_or(1.0, |age| (0.46 + 0.54 * age / GROWN_UP).clamp(0.6, 1.0));
        Member {
            id,
            party: id,
            look,
            height_m: height_m * growth * (0.965 + 0.07 * dice.fraction() as f32),
            stride: 0.88 + 0.24 * dice.with(1).fraction() as f32,
            ..Member::default()
        }
    }

    pub(super) fn new_id(&mut self) -> u32 {
        loop {
            self.last_id = (self.last_id + 1) % FIRST_IN_QUEUE;
            if self.members.iter().all(|member| member.id != self.last_id) {
                return self.last_id;
            }
        }
    }

    /// Whether someone could appear here without standing in another.
    pub(super) fn is_vacant(&self, spot: Vec2) -> bool {
        const APART_M: f32 = 0.55;
        self.plan.ground.floor.is_open(spot)
            && !self.is_under_a_vehicle(spot)
            && self.bodies().all(|other| other.distance_squared(spot) > APART_M * APART_M)
    }

    /// Where everyone in sight is, the learner and the cast too.
    pub(super) fn bodies(&self) -> impl Iterator<Item = Vec2> {
        let foreground = self.foreground.cast.iter().chain([&self.foreground.eye]);
        let members = self.members.iter().filter(|member| member.is_about(self.clock));
        members.map(|member| member.at).chain(foreground.map(|eyes| crate::scene::on_floor(*eyes)))
    }

    /// A spot at a way in, or just behind it, that nobody is in.
    pub(super) fn room_at(&self, way: Vec2) -> Option<Vec2> {
        let offsets = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y, Vec2::ONE, Vec2::NEG_ONE];
        offsets.into_iter().map(|offset| way + offset * 0.6).find(|spot| self.is_vacant(*spot))
    }

    /// Those who count towards the number that is wanted.
    pub(super) fn passers_by(&self) -> impl Iterator<Item = usize> + Clone {
        let counts = |member: &Member| {
            member.ticket.is_none()
                && (member.part.is_none() || member.is_a_walk_on)
                && (member.is_in_sight(self.clock) || member.resident.is_some())
        };
        (0..self.members.len()).filter(move |index| counts(&self.members[*index]))
    }

    fn bring_a_party(&mut self, room: usize) {
        /// Those indoors leave room for more, so a pastime that lasts for hours could use up every id.
        const MOST_MEMBERS: usize = 2_000;
        if self.members.len() >= MOST_MEMBERS {
            return;
        }
        let lore = self.lore.clone();
        let Some(pastime) = self.choose_pastime(|pastime| *pastime.together.start() <= room) else { return };
        let (least, most) = lore.pastimes[pastime].together.clone().into_inner();
        let family_life = self.conditions.culture.family_life;
        // Who goes about with whom: three generations, parents and a child, or friends of an age.
        let age = self.between(22.0, 62.0);
        let (ages, largeness) = match family_life {
            FamilyLife::Extended => ([35.0, 8.0, 72.0, 33.0, 11.0], self.between(0.55, 1.4)),
            FamilyLife::HomeCentred => {
                ([age.min(45.0), age.min(42.0), 9.0, 12.0, 6.0], self.between(0.0, 1.0))
            }
            FamilyLife::NonCentralised => ([age; 5], self.between(0.0, 1.0) * self.between(0.3, 1.0)),
        };
        let size = least + ((most - least + 1) as f32 * largeness) as usize * usize::from(most > least);
        let size = size.min(room).min(ages.len());
        let ground = &self.plan.clone().ground;
        let entrances = if size == 1 && self.chance(0.3) && !ground.doors.is_empty() {
            &ground.doors
        } else {
            &ground.ways
        };
        let Some(way) = self.pick(entrances) else { return };
        let first = self.members.len();
        for age in &ages[..size] {
            let (id, at) = (self.new_id(), self.room_at(way));
            let party = self.members.get(first).map_or(id, |leader| leader.id);
            let member = self.someone(id, None, Some(*age).filter(|_| size > 1));
            self.members.extend(at.map(|at| Member { at, party, ..member }));
        }
        if self.members.len() < first + size || !self.begin(first, pastime, None) {
            self.members.truncate(first);
        } else if self.is_opening() {
            self.skip_ahead(first);
        }
    }

    /// Puts a party that has just come, the last among the members, somewhere in the course of its trip.
    pub(super) fn skip_ahead(&mut self, first: usize) {
        let is_there = matches!(self.members[first].trip.end, End::Stays(_)) && self.chance(0.85);
        let (share, route) = (self.between(0.15, 0.85), &self.members[first].trip.route);
        let path: Vec<Vec2> =
            [self.members[first].at].into_iter().chain(route.iter().rev().copied()).collect();
        let (midway, onward, passed) = along(&path, share * length_m(&path));
        for index in first..self.members.len() {
            let member = &self.members[index];
            let beside = midway + super::walk::beside_leader(member.trip.rank.0, onward);
            let spot = if is_there { member.trip.goal } else { beside };
            let (circle, radius_m) = self.foreground.circle;
            if !self.is_vacant(spot) || spot.distance(circle) < radius_m {
                continue;
            }
            let member = &mut self.members[index];
            let way = member.trip.faces.filter(|_| is_there).map_or(onward, |point| point - spot);
            (member.at, member.heading_rad) = (spot, crate::scene::heading(way));
            member.trip.route.truncate(member.trip.route.len().saturating_sub(passed).max(1));
            if is_there && member.order == Order::None {
                self.arrive(index);
                let until = &mut self.members[index].trip.until;
                *until = until.map(|until| Time((until.0 as f32 * (1.15 - share)) as u32));
            }
        }
    }
}

pub fn length_m(path: &[Vec2]) -> f32 {
    path.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// The spot so far along a path, which way it runs there, and how many of its corners lie behind.
pub fn along(path: &[Vec2], mut metres: f32) -> (Vec2, Vec2, usize) {
    for (passed, leg) in path.windows(2).enumerate() {
        let (way, length_m) = ((leg[1] - leg[0]).normalize_or(Vec2::Y), leg[0].distance(leg[1]));
        if metres <= length_m || passed + 2 == path.len() {
            return (leg[0] + way * metres, way, passed);
        }
        metres -= length_m;
    }
    (path.first().copied().unwrap_or_default(), Vec2::Y, 0)
}
