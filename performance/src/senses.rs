//! The facts and events by which the scene shows itself to rules.

use rules::{Entity, EventId, EventType, FactId, FactType, Facts, Kinds, Schema, Shape, Source};

use vocabulary::{Bundle, ContentFile};

use crate::crowd::CrowdSenses;
use crate::scenario::{Scenario, Thing};

/// The learner is the first entity of every scenario.
pub(crate) const LEARNER: Entity = Entity(0);
/// How far apart things are when one of them isn't there.
pub(crate) const FAR_M: f64 = 1000.0;

/// Each field is the fact or event of that name, which `docs/rules.md` describes.
#[derive(Clone, Debug)]
pub struct Senses {
    pub sees: FactId,
    pub sound_path: FactId,
    pub faces: FactId,
    pub at: FactId,
    pub(crate) distance: FactId,
    pub(crate) looks_at: FactId,
    pub(crate) holds: FactId,
    pub(crate) offering: FactId,
    pub(crate) speaking: FactId,
    pub(crate) speaking_to: FactId,
    pub(crate) walking: FactId,
    pub(crate) busy: FactId,
    pub(crate) in_company: FactId,
    pub(crate) out_of_place: FactId,
    pub(crate) broken: FactId,
    pub(crate) eaten: FactId,
    pub(crate) lean: FactId,
    pub(crate) openness: FactId,
    pub(crate) agitation: FactId,
    pub(crate) quiet_for: FactId,
    pub(crate) personal_space: FactId,
    pub(crate) away: FactId,
    pub(crate) bound_for: FactId,
    pub(crate) mentions: FactId,
    pub(crate) mentions_place: FactId,

    pub(crate) picked_up: EventId,
    pub(crate) set_down: EventId,
    pub(crate) dropped: EventId,
    pub(crate) smashed: EventId,
    pub(crate) ate: EventId,
    pub(crate) held_out: EventId,
    pub(crate) received: EventId,
    pub(crate) snatched: EventId,
    pub(crate) showed: EventId,
    pub(crate) fell_short: EventId,
    pub(crate) travelled: EventId,

    pub(crate) crowd: CrowdSenses,
}

impl Senses {
    pub fn declare(scenario: &Scenario, bundle: &Bundle, schema: &mut Schema) -> Senses {
        const WHO: Kinds = Kinds::CHARACTER;
        const WHAT: Kinds = Kinds::OBJECT;
        const ANY: Kinds = Kinds::ANYTHING;
        let flag = |name: &str, about: &[Kinds]| FactType::flag(name, about, Source::Engine);
        let measure = |name: &str, about: &[Kinds], default: f64| {
            FactType::number(name, about, default, Source::Measure)
        };
        // These change so often that rules look at them in their own time.
        let fleeting = |name: &str, about: &[Kinds]| FactType::flag(name, about, Source::Measure);
        let event = |name: &str, about: &[Kinds]| EventType::new(name, about, true);
        for name in ["edible", "fragile"] {
            schema.add_fact(flag(name, &[WHAT]));
        }
        schema.add_fact(flag("member", &[WHO, Kinds::GROUP]));
        // Shared content may speak of any kind that could be dropped into a scene.
        let shapes = bundle.under("shapes", "toml").map(ContentFile::stem);
        for kind in shapes.chain(scenario.setting.props.iter().map(|prop| prop.kind.as_str())) {
            let name = format!("is {kind}");
            if schema.fact_named(&name).is_none() {
                schema.add_fact(flag(&name, &[WHAT]));
            }
        }
        let space = FactType::number("personal_space", &[WHO], 1.0, Source::Trait);
        Senses {
            sees: schema.add_fact(fleeting("sees", &[WHO, ANY])),
            sound_path: schema.add_fact(measure("sound_path", &[WHO, WHO], FAR_M)),
            faces: schema.add_fact(fleeting("faces", &[WHO, WHO])),
            at: schema.add_fact(flag("at", &[WHO | WHAT, Kinds::PLACE])),
            distance: schema.add_fact(measure("distance", &[WHO, ANY], FAR_M)),
            looks_at: schema.add_fact(fleeting("looks_at", &[WHO, ANY])),
            holds: schema.add_fact(flag("holds", &[WHO, WHAT])),
            offering: schema.add_fact(flag("offering", &[WHO, WHAT])),
            speaking: schema.add_fact(flag("speaking", &[WHO])),
            speaking_to: schema.add_fact(flag("speaking_to", &[WHO, ANY])),
            walking: schema.add_fact(flag("walking", &[WHO])),
            busy: schema.add_fact(flag("busy", &[WHO])),
            in_company: schema.add_fact(flag("in_company", &[WHO, WHO])),
            out_of_place: schema.add_fact(flag("out_of_place", &[WHO])),
            broken: schema.add_fact(flag("broken", &[WHAT])),
            eaten: schema.add_fact(flag("eaten", &[WHAT])),
            lean: schema.add_fact(measure("lean", &[WHO], 0.0)),
            openness: schema.add_fact(measure("openness", &[WHO], 0.5)),
            agitation: schema.add_fact(measure("agitation", &[WHO], 0.0)),
            quiet_for: schema.add_fact(measure("quiet_for", &[], 0.0)),
            personal_space: schema
                .add_fact(FactType { shape: Shape::Number { min: 0.6, max: 3.0 }, ..space }),
            away: schema.add_fact(FactType::flag("away", &[WHO], Source::Trait)),
            bound_for: schema.add_fact(FactType::flag("bound_for", &[WHO, Kinds::PLACE], Source::Trait)),

            mentions: schema.add_fact(flag("mentions", &[WHO, WHO])),
            mentions_place: schema.add_fact(flag("mentions_place", &[WHO, Kinds::PLACE])),
            picked_up: schema.add_event(event("picked_up", &[WHO, WHAT])),
            set_down: schema.add_event(event("set_down", &[WHO, WHAT])),
            dropped: schema.add_event(event("dropped", &[WHO, WHAT])),
            smashed: schema.add_event(event("smashed", &[WHO, WHAT])),
            ate: schema.add_event(event("ate", &[WHO, WHAT])),
            held_out: schema.add_event(event("held_out", &[WHO, WHO, WHAT])),
            received: schema.add_event(event("received", &[WHO, WHO, WHAT])),
            snatched: schema.add_event(event("snatched", &[WHO, WHO, WHAT])),
            showed: schema.add_event(event("showed", &[WHO, WHO, WHAT])),
            fell_short: schema.add_event(event("fell_short", &[WHO, WHAT])),
            travelled: schema.add_event(event("travelled", &[WHO])),
            crowd: CrowdSenses::declare(schema),
        }
    }

    pub fn learner(&self) -> Entity {
        LEARNER
    }

    /// Sets the facts that the scenario's file gives, and that never change.
    pub fn state_what_is_given(scenario: &Scenario, facts: &mut Facts) {
        let mut state = |name: &str, about: [Entity; 2], so: bool| {
            if let Some(fact) = facts.schema().fact_named(name) {
                facts.set_flag(fact, about, so);
            }
        };
        let props = scenario.entities().filter_map(|(entity, thing)| match thing {
            Thing::Prop { edible, fragile, .. } => Some(([entity, Entity::NOBODY], *edible, *fragile)),
            _ => None,
        });
        for ((about, edible, fragile), prop) in props.zip(&scenario.setting.props) {
            state("edible", about, edible);
            state("fragile", about, fragile);
            state(&format!("is {}", prop.kind), about, true);
        }
        for walk_on in scenario.crowd.iter().flat_map(|plan| &plan.walk_ons) {
            state("away", [*walk_on, Entity::NOBODY], true);
        }
        for (group, members) in &scenario.groups {
            members.iter().for_each(|member| state("member", [*member, *group], true));
        }
    }
}
