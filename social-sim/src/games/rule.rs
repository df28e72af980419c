//! Reads the rules that score motivations and moves: `rule` blocks, and weight lines under an intent.

use rules::text::{Cursor, Item, Line, Name, Node, Parsed, Report};
use rules::{Cond, Findings, IntentId, Kinds, Schema, Scope, Term, Weight, WeightedRule};
use vocabulary::Diagnostic;

use super::{Games, Role};

/// `name(A, B) + amount`, with the name looked up.
struct Then {
    intent: IntentId,
    arguments: Vec<Node>,
    amount: Node,
}

impl Games {
    pub(super) fn read_rule(&mut self, item: &Item, schema: &Schema, findings: &mut Findings) -> Option<()> {
        let (block, diagnostics) = (&item.line, &mut findings.diagnostics);
        let mut header = block.header();
        let label = header.last(|header| header.text("what the rule says")).report(diagnostics);
        block.allow(&["when", "then", "for"], diagnostics);
        if block.all("then").next().is_none() {
            let error = Diagnostic::error(block.span(), "this rule weighs nothing");
            diagnostics.push(error.help("add a line such as `then authority_up(X, Y) + 5`"));
        }
        let thens: Vec<Then> =
            block.all("then").filter_map(|line| line.rest(|c| self.then(c)).report(diagnostics)).collect();

        // The one who wants is the viewpoint, whether a role or a character by name.
        let wanter = thens.first().and_then(|then| then.arguments[0].name());
        let role = wanter
            .filter(|name| name.is_role())
            .cloned()
            .unwrap_or(Name { text: String::new(), span: block.span() });
        let mut scope = Scope::open(schema, &[(role, Kinds::CHARACTER)]);
        for node in thens.iter().flat_map(|then| then.arguments.iter().chain([&then.amount])) {
            scope.introduce(node).report(diagnostics);
        }
        let mut parts = scope.conditions(block, "when", diagnostics);
        let weights: Vec<Weight> =
            thens.iter().filter_map(|then| self.weight(then, &mut scope).report(diagnostics)).collect();
        let first = weights.first()?.terms[0];
        if weights.iter().any(|weight| weight.terms[0] != first) {
            let error = Diagnostic::error(
                block.span(),
                "every `then` of a rule must be wanted by the same character",
            );
            diagnostics.push(error.help("write a rule for each"));
        }
        parts.extend((first != Term::Slot(0)).then_some(Cond::Same(Term::Slot(0), first)));
        let for_each = block.value("for", diagnostics, |cursor| {
            cursor.expect("each")?;
            cursor.list(",", |cursor| scope.slot(&cursor.name("a role")?))
        });
        let for_each = for_each.unwrap_or_default().iter().fold(0, |slots, slot| slots | 1 << slot);
        let query = scope.query(self.with_a_mind(parts), &block.span()).report(diagnostics)?;
        self.add(
            WeightedRule { label: label?.text, span: block.span(), query, weights, for_each },
            item,
            findings,
        );
        Some(())
    }

    /// Reads `+ amount when condition "label"`, or `serves motivation(X, Y)`.
    pub(super) fn read_weight_line(
        &mut self,
        id: IntentId,
        item: &Item,
        line: &Line,
        schema: &Schema,
        findings: &mut Findings,
    ) {
        let read = || {
            let mut cursor = line.leaf()?;
            cursor.eat("serves");
            let amount = cursor.sum()?;
            let when = cursor.after("when", Cursor::expression)?;
            let span = line.span();
            let written =
                || self.bundle.get(&span.path).map_or("", |file| &file.text[span.start..span.end]).to_owned();
            let label = cursor.last(|cursor| Ok(cursor.optional_text()))?.unwrap_or_else(written);

            let roles = &self.intents[id.0].roles;
            let mut scope = Scope::open(schema, roles);
            scope.introduce(&amount)?;
            when.iter().try_for_each(|when| scope.introduce(when))?;
            let parts = when.iter().map(|when| scope.condition(when)).collect::<Parsed<_>>()?;
            let terms =
                std::array::from_fn(
                    |slot| if slot < roles.len() { Term::Slot(slot as u8) } else { Term::Any },
                );
            let weights = vec![Weight { intent: id, terms, amount: scope.number(&amount)? }];
            Ok(WeightedRule {
                label,
                query: scope.query(self.with_a_mind(parts), &span)?,
                span,
                weights,
                for_each: 0,
            })
        };
        if let Some(rule) = read().report(&mut findings.diagnostics) {
            self.add(rule, item, findings);
        }
    }

    fn then(&self, cursor: &mut Cursor) -> Parsed<Then> {
        let call = cursor.call()?;
        let (name, arguments) = call.call().ok_or_else(|| call.error("expected a motivation or a move"))?;
        let (mut name, mut arguments) = (name.clone(), arguments.to_vec());
        if name.text == "join"
            && let Some(episode) = arguments.get(1).and_then(Node::name).cloned()
        {
            name = Name { text: format!("join {}", episode.text), span: episode.span };
            arguments.remove(1);
        }
        let known = self.intents.iter().map(|intent| intent.name.as_str());
        let intent = self
            .intent_named(&name.text)
            .ok_or_else(|| name.unknown("motivation, move or episode", known))?;
        let expected = self.intents[intent.0].roles.len();
        if arguments.len() != expected {
            return Err(call.error(format!("`{}` has {expected} roles, not {}", name.text, arguments.len())));
        }
        if !cursor.sees("+") && !cursor.sees("-") {
            return Err(cursor.expected("a weight").help("add one, such as `+ 5` or `- 3`"));
        }
        Ok(Then { intent, arguments, amount: cursor.sum()? })
    }

    fn weight(&self, then: &Then, scope: &mut Scope) -> Parsed<Weight> {
        let mut terms = [Term::Any; 3];
        for ((term, argument), (_, kinds)) in
            terms.iter_mut().zip(&then.arguments).zip(&self.intents[then.intent.0].roles)
        {
            *term = scope.term(argument, *kinds)?;
        }
        Ok(Weight { intent: then.intent, terms, amount: scope.number(&then.amount)? })
    }

    /// Nobody works out what the learner wants.
    fn with_a_mind(&self, mut parts: Vec<Cond>) -> Vec<Cond> {
        parts.insert(0, Cond::Not(Box::new(Cond::Same(Term::Slot(0), Term::Entity(self.senses.learner)))));
        parts
    }

    /// Files a rule's weights under the stage that each belongs to.
    fn add(&mut self, rule: WeightedRule, item: &Item, findings: &mut Findings) {
        findings.guard(item, rule.span.clone(), &[], &rule.query);
        let (mut motivations, mut moves) = (Vec::new(), Vec::new());
        for weight in &rule.weights {
            let intent = &mut self.intents[weight.intent.0];
            if let Role::Deed(event) = intent.role {
                findings.sources.add_event(event);
            }
            if item.is_active && intent.is_active {
                intent.is_wanted = true;
                if matches!(intent.role, Role::Motivation(_)) { &mut motivations } else { &mut moves }
                    .push(weight.clone());
            }
        }
        for (rules, weights) in [(&mut self.motivation_rules, motivations), (&mut self.move_rules, moves)] {
            if !weights.is_empty() {
                rules.push(WeightedRule { weights, ..rule.clone() });
            }
        }
    }
}
