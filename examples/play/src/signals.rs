//! Carries a call from an entity to its targets, through Quake's relays and counters.

use absp::Level;
use absp::level::EntityRef;

use crate::game::TICK;

pub struct Signals<'l> {
    level: &'l Level<'l>,
    /// In seconds.
    pub now: f32,
    /// The entities that are about to call their targets, and when.
    pending: Vec<(f32, EntityRef<'l>)>,
    /// For each entity.
    states: Vec<State>,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// How often it has been set off.
    calls: f32,
    /// It does nothing until then.
    asleep_until: f32,
}

impl<'l> Signals<'l> {
    pub fn new(level: &'l Level<'l>) -> Self {
        let states = vec![State::default(); level.entities().len()];
        Self { level, now: 0.0, pending: Vec::new(), states }
    }

    /// The player has touched it, or another entity has called it.
    pub fn set_off(&mut self, entity: EntityRef<'l>) {
        let state = &mut self.states[entity.index()];
        if self.now < state.asleep_until {
            return;
        }
        state.calls += 1.0;
        let key = |name, default| entity.number(name).filter(|&n| n != 0.0).unwrap_or(default);
        let sleep = match &*entity.class() {
            "trigger_counter" if state.calls < key("count", 2.0) => return,
            "trigger_counter" | "trigger_once" | "trigger_secret" => f32::INFINITY,
            "trigger_multiple" if key("wait", 0.0) < 0.0 => f32::INFINITY,
            "trigger_multiple" => key("wait", 0.2),
            // Relays that call each other then do so once a tick.
            _ => TICK / 2.0,
        };
        state.asleep_until = self.now + sleep;
        self.pending.push((self.now + key("delay", 0.0), entity));
    }

    /// Passes on the calls that are due. Returns the entities that they end at.
    pub fn tick(&mut self) -> Vec<EntityRef<'l>> {
        self.now += TICK;
        let due: Vec<_> = self.pending.extract_if(.., |call| call.0 <= self.now).collect();
        let level = self.level;
        let names = due.into_iter().filter_map(|call| call.1.value("target"));
        let (relays, ends): (Vec<_>, _) =
            names.flat_map(|name| level.entities_with("targetname", name)).partition(is_relay);
        relays.into_iter().for_each(|relay| self.set_off(relay));
        ends
    }
}

fn is_relay(entity: &EntityRef<'_>) -> bool {
    let class = entity.class();
    let kind = class.strip_prefix("trigger_").or(class.strip_prefix("target_"));
    matches!(kind, Some("relay" | "counter" | "once" | "multiple" | "secret" | "delay"))
}
