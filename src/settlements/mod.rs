//! `settlement`: generates a settlement, lets some days pass in it, and prints what became of it.

mod tables;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::value_parser;
use settlement::{Census, MOST_PEOPLE, Moment, Settlement, Spec};
use tables::Show;

use crate::content::Sources;
use crate::output::{self, count};
use crate::{diagnostics, text};

#[derive(clap::Args)]
pub struct Arguments {
    /// A settlement, a scenario that has one, or a settlement's own TOML file [default: list them]
    #[arg(value_name = "NAME")]
    name: Option<String>,
    /// How many people [default: as it is written]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_PEOPLE)))]
    people: Option<u32>,
    /// Take the people from a CSV file, with a row for each person or a `count` for each kind
    #[arg(long, value_name = "FILE", conflicts_with = "people", requires = "name")]
    census: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Fix one of the twelve parameters of its culture, such as `marketplace=indoor`
    #[arg(long, value_name = "NAME=LEVEL")]
    culture: Vec<String>,
    /// How many days pass
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(0..=3650))]
    days: u32,
    /// Stop at this time on the last day [default: midnight]
    #[arg(long, value_name = "HH:MM", value_parser = hours)]
    at: Option<f64>,
    /// Make something happen, such as "1 10:00 rain", "2 09:30 empty market" or "1 16:00 tea 12"
    #[arg(long = "try", value_name = "DAY HH:MM WHAT [WHOM]", value_parser = Tried::read)]
    tried: Vec<Tried>,
    /// Print one table [default: a summary; with --json or --csv, the days]
    #[arg(long, value_name = "TABLE")]
    show: Option<Show>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Lay a folder like `content/` over the built-in content
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
}

#[derive(Clone)]
struct Tried {
    at: Moment,
    what: String,
    whom: String,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Some(name) = &arguments.name else {
        let bundle = Sources::with_tree(arguments.content.as_deref()).read()?.bundle;
        return Spec::names(&bundle).iter().try_for_each(|name| {
            let about =
                Spec::read(&bundle, name).map_or("It has mistakes; run `check`.".to_owned(), |it| it.about);
            output::line(format!("{name:<14} {about}"))
        });
    };
    let mut town = generate(name, arguments)?;
    let end = match (arguments.at, arguments.show) {
        (Some(hours), _) => Moment::at(arguments.days, hours),
        // At midnight the day's plans give way to the next day's.
        (None, Some(Show::Schedules)) => Moment::at(arguments.days, 24.0).after(-1.0),
        (None, _) => Moment::at(arguments.days + 1, 0.0),
    };
    let mut tried = arguments.tried.clone();
    tried.sort_by(|a, b| a.at.0.total_cmp(&b.at.0));
    if let Some(late) = tried.last().filter(|it| it.at > end) {
        bail!("--try: {} comes after the end, which is {end}; raise --days", late.at);
    }
    for Tried { at, what, whom } in &tried {
        town.advance_to(*at);
        town.try_out(what, whom).context("--try")?;
    }
    town.advance_to(end);
    match arguments.show.or((arguments.json || arguments.csv).then_some(Show::Days)) {
        Some(show) if arguments.json => show.table(&town).print_json(),
        Some(show) if arguments.csv => show.table(&town).print_csv(),
        Some(show) => show.table(&town).print(),
        None => summarise(&town),
    }
}

fn generate(name: &str, arguments: &Arguments) -> Result<Settlement> {
    let mut spec = read(name, arguments.content.as_deref())?;
    spec.people = arguments.people.unwrap_or(spec.people);
    if (spec.people as usize) < spec.named.len() {
        bail!("--people: {} names {} people, so it cannot have fewer", spec.title, spec.named.len());
    }
    for setting in &arguments.culture {
        let (parameter, level) = setting.split_once('=').unwrap_or((setting, ""));
        spec.culture.fix(parameter.trim(), level).context("--culture")?;
    }
    let Some(path) = &arguments.census else { return Ok(Settlement::generate(&spec, arguments.seed)) };
    let from_census = || {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(Census::MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let census = Census::read(&bytes)?;
        if !census.ignored.is_empty() {
            output::note(format_args!("These columns are not used: {}", census.ignored.join(", ")));
        }
        anyhow::Ok(Settlement::from_census(&spec, &census, arguments.seed)?)
    };
    from_census().with_context(|| path.display().to_string())
}

fn read(name: &str, tree: Option<&Path>) -> Result<Spec> {
    let path = Path::new(name);
    let (sources, mut name) = match path.join("scenario.toml").is_file() {
        true => Sources::for_scenario(name, tree)?,
        false => (Sources::with_tree(tree), name.to_owned()),
    };
    let mut content = sources.read()?;
    if path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("toml")) {
        // Under a name that nothing built in has, so that it can be `like` one of its own name.
        name = "(file)".to_owned();
        let place = format!("settlements/{name}.toml");
        content.bundle.insert(&place, &text::read(path)?);
        content.origins.insert(place, path.to_owned());
    }
    let known = Spec::names(&content.bundle);
    if !known.contains(&name) {
        let hint = diagnostics::hint(&name, &known);
        bail!("there is no settlement called `{name}`; {hint}");
    }
    Spec::read(&content.bundle, &name).map_err(|errors| diagnostics::refuse(&content, &errors))
}

fn summarise(town: &Settlement) -> Result<()> {
    const LATEST: usize = 10;
    let (people, homes) = (town.living().count(), count(town.households.len(), "household"));
    output::line(format!("{}, {}: {people} people in {homes}", town.spec.title, town.now()))?;
    let culture = town.culture.values().map(|(parameter, level)| format!("{parameter}={level}"));
    culture.chunks(4).try_for_each(|some| output::line(format!("  {}", some.join(" "))))?;
    for show in [Show::Factions, Show::Days, Show::Events] {
        let mut table = show.table(town);
        table.rows.drain(
            ..table.rows.len().saturating_sub(if show == Show::Factions { usize::MAX } else { LATEST }),
        );
        if !table.rows.is_empty() {
            output::line("")?;
            table.narrowed().print()?;
        }
    }
    let whole = town.sustainability();
    let parts = whole.parts().map(|(part, value)| format!("{part} {value:.2}")).join(", ");
    output::line(format!(
        "\nIt {} itself: {parts}",
        if whole.sustains { "sustains" } else { "does not sustain" }
    ))
}

impl Tried {
    fn read(text: &str) -> Result<Tried> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (&[day, clock, what], whom @ ([] | [_])) = words.split_first_chunk().context(Tried::FORM)? else {
            bail!(Tried::FORM);
        };
        let day = day.parse().ok().filter(|day| *day > 0).context("days count from 1")?;
        Ok(Tried { at: Moment::at(day, hours(clock)?), what: what.to_owned(), whom: whom.concat() })
    }

    const FORM: &str = "write a day, a time, what happens and to whom, such as \"2 09:30 empty market\"";
}

fn hours(clock: &str) -> Result<f64> {
    Moment::hours_of(clock).ok_or_else(|| anyhow!("write a time such as 09:30"))
}
