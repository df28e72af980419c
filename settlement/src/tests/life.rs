use glam::vec2;
use rules::Dice;

use super::{hamlet, quiet, sightings, spec};
use crate::chance::Throw;
use crate::{Activity, Cause, Deviation, Moment, PersonId, Settlement};

#[test]
fn the_same_seed_gives_the_same_days_in_any_steps_and_across_a_save() {
    let spec = spec("like = 'hamlet'\ntuning = { raid_chance = 1, rain_chance = 0.5 }");
    let (mut whole, mut dice) = (Settlement::generate(&spec, 4), Dice(1));
    let mut pieces = whole.clone();
    whole.advance_to(Moment::at(5, 9.0));
    while pieces.now() < Moment::at(5, 0.0) {
        pieces.advance_to(pieces.now().after(dice.between(0.0, 30_000.0).into()));
        pieces = serde_json::from_str(&serde_json::to_string(&pieces).unwrap()).unwrap();
    }
    pieces.advance_to(Moment::at(5, 9.0));
    assert!(whole == pieces && whole.days.len() == 4);
    assert!(Settlement::generate(&spec, 4).people != Settlement::generate(&spec, 5).people);
    let newer = serde_json::to_string(&whole).unwrap().replacen("\"format\":1", "\"format\":9", 1);
    assert!(serde_json::from_str::<Settlement>(&newer).unwrap_err().to_string().contains("format 9"));
}

#[test]
fn nobody_ever_jumps_whatever_comes_up() {
    const STEP_S: f32 = 7.0;
    let (mut town, mut dice) = (Settlement::generate(&spec("like = 'hamlet'\npeople = 30"), 2), Dice(2));
    town.advance_to(Moment::at(1, 6.0));
    let places = |town: &Settlement| {
        town.person_ids().map(|it| town.whereabouts(it, town.now()).at).collect::<Vec<_>>()
    };
    let fastest_mps = 1.3 * (town.culture.walking_mps() * 2.4).max(town.culture.driving_mps());
    while town.now() < Moment::at(2, 2.0) {
        let before = places(&town);
        if dice.happens(0.004) {
            let what = ["rain", "empty", "bang", "odd", "harm"][dice.roll().below(5)];
            town.try_out(what, &dice.roll().below(20).to_string()).unwrap();
            assert!(before.iter().zip(places(&town)).all(|(was, is)| was.distance(is) < 0.01), "{what}");
        }
        town.advance_to(town.now().after(STEP_S.into()));
        let farthest_m =
            before.iter().zip(places(&town)).map(|(was, is)| was.distance(is)).fold(0.0, f32::max);
        assert!(farthest_m <= fastest_mps * STEP_S, "{farthest_m} m at {}", town.now());
    }
}

#[test]
fn someone_handed_back_walks_on_from_exactly_there_to_their_schedule() {
    let (mut town, person, spot) = (hamlet(1), PersonId(3), vec2(13.0, -7.5));
    town.bring_on(person);
    town.advance_to(Moment::at(1, 20.0));
    assert!(town.schedule(person, 1).iter().all(|it| it.cause != Cause::Meeting));
    let bound_for = town.whereabouts(person, Moment::at(1, 23.9));
    town.hand_back(person, spot);
    town.rain(town.now(), 5.0);
    assert!(town.whereabouts(person, town.now()).at.distance(spot) < 0.01);
    assert!((0.5..3.0).contains(&town.whereabouts(person, town.now().after(1.0)).at.distance(spot)));
    assert_eq!(town.whereabouts(person, Moment::at(1, 23.9)).at, bound_for.at);
}

#[test]
fn walkers_keep_to_the_streets() {
    let town = Settlement::generate(&quiet("common", 400), 1);
    let mut walked = 0;
    for (person, found) in sightings(&town, 7, 9).filter(|(_, found)| found.speed_mps > 0.0) {
        let at = town.ground.grid_from_map(found.at);
        let inside =
            town.building_ids().find(|it| (at - town[*it].lot).abs().cmplt(town[*it].size_m / 2.0).all());
        let is_theirs = |it| town.schedule(person, 1).iter().any(|leg| leg.building == Some(it));
        assert!(inside.is_none_or(is_theirs), "{found:?}");
        walked += 1;
    }
    assert!(walked > 50);
}

#[test]
fn days_differ_but_keep_their_pattern() {
    let town = hamlet(1);
    let farmer = town.living().find(|it| town.job_name(*it) == Some("farmer")).unwrap();
    let sets_out = |day| {
        town.schedule(farmer, day).iter().find(|it| it.activity == Activity::Work).unwrap().leaves.hours()
    };
    let hours: Vec<f64> = (1..=5).map(sets_out).collect();
    assert!(
        hours.iter().all(|it| (7.4..8.3).contains(it)) && hours.windows(2).all(|it| it[0] != it[1]),
        "{hours:?}"
    );
    let market = town.building("market").unwrap();
    let [night, weekday, market_day] =
        [(1, 3.0), (1, 10.7), (6, 10.7)].map(|(d, h)| town.present(market, Moment::at(d, h)));
    assert!(night == 0 && weekday > 0 && market_day > 2 * weekday, "{weekday} {market_day}");
}

#[test]
fn a_chance_meeting_is_in_both_schedules_and_puts_off_what_follows() {
    let mut town = Settlement::generate(&quiet("common", 300), 1);
    let planned = town.clone();
    town.advance_to(Moment::at(1, 23.9));
    let mut put_off = 0;
    for person in town.living() {
        let (day, plan) = (town.schedule(person, 1), planned.schedule(person, 1));
        let meetings: Vec<_> = day.iter().filter(|it| it.cause == Cause::Meeting).collect();
        for meeting in &meetings {
            let theirs = town.whereabouts(meeting.with.unwrap(), meeting.leaves);
            assert!(
                theirs.with == Some(person)
                    && theirs.goal.distance(town.whereabouts(person, meeting.leaves).goal) < 1.5
            );
        }
        assert!(day == plan || !meetings.is_empty());
        let new_times =
            day.iter().filter(|it| plan.iter().all(|planned| planned.leaves != it.leaves)).count();
        put_off += usize::from(new_times > 2 * meetings.len());
    }
    assert!(town.today.meetings > 30 && put_off > 10, "{} {put_off}", town.today.meetings);
}

#[test]
fn rain_an_alarm_and_a_planted_deviation_each_clear_the_market_until_they_are_over() {
    for (what, cause) in [("rain", Cause::Rain), ("bang", Cause::Alarm), ("empty", Cause::Deviation)] {
        let mut town = Settlement::generate(&quiet("common", 300), 1);
        let (market, during, after) =
            (town.building("market").unwrap(), Moment::at(1, 10.5), Moment::at(1, 15.5));
        let usually_present = town.present(market, during);
        town.advance_to(Moment::at(1, 10.0));
        town.try_out(what, "market").unwrap();
        town.advance_to(after);
        assert!(town.present(market, during) == 0 && usually_present > 10, "{what}");
        assert!(
            town.living().filter(|it| town.whereabouts(*it, during).cause == cause).count() > 10,
            "{what}"
        );
        assert!(town.present(market, after) > 10, "{what}");
    }
}

#[test]
fn an_odd_route_planted_for_tomorrow_changes_one_schedule_only() {
    let (mut town, person) = (hamlet(1), PersonId(5));
    let (usual, to) = (town.clone(), town.building("well").unwrap());
    town.plant(Deviation::OddRoute { person, to, from: Moment::at(2, 14.0), until: Moment::at(2, 15.0) });
    assert_eq!(
        town.living().filter(|it| town.schedule(*it, 2) != usual.schedule(*it, 2)).collect::<Vec<_>>(),
        [person]
    );
    town.advance_to(Moment::at(2, 14.9));
    let found = town.whereabouts(person, town.now());
    assert!(found.activity == Activity::Loiter && !found.indoors && found.at.distance(town[to].at) < 12.0);
}

#[test]
fn news_passes_only_between_people_who_are_together_and_is_forgotten() {
    let mut town = hamlet(1);
    town.announce("The bridge is down", &[PersonId(0)]);
    town.advance_to(Moment::at(1, 5.0));
    assert_eq!(town.news[0].reach, 1);
    town.advance_to(Moment::at(1, 23.9));
    assert!(town.news[0].reach > 30, "{}", town.news[0].reach);
    for (person, (_, heard)) in
        town.living().skip(1).flat_map(|it| town.news_of(it).map(move |news| (it, news)))
    {
        let teller = heard.from.unwrap();
        assert!(town.news_of(teller).next().unwrap().1.at <= heard.at);
        assert!(town.whereabouts(teller, heard.at).at.distance(town.whereabouts(person, heard.at).at) < 55.0);
    }
    town.advance_to(Moment::at(9, 0.0));
    assert!(town.news.is_empty() && town.people.iter().all(|it| it.heard.is_empty()));
}
