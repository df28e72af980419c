//! Lets another thread, such as the console's, watch the room and steer it. Neither side ever waits.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use coach_console::host::{Order, Watched};
use display::{Device, Page};
use vocabulary::lesson::Channels;

#[derive(Clone, Default)]
pub struct Link(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    orders: Vec<Order>,
    live: Live,
}

#[derive(Clone, Default)]
pub struct Live {
    pub phase: Phase,
    pub page: Option<Page>,
    pub devices: Vec<Device>,
    pub sensing: Option<Channels>,
    pub hint: Option<String>,
    /// How surely the upper body is tracked, from 0 to 1, while someone is in view.
    pub tracking: Option<f32>,
    /// It stays after its end, until the next begins.
    pub session: Option<Watched>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Idle,
    Briefing,
    Calibrating,
    Playing,
    Reviewing,
}

impl Link {
    pub fn send(&self, order: Order) {
        self.lock().orders.push(order);
    }

    pub fn live(&self) -> Live {
        self.lock().live.clone()
    }

    pub(super) fn take_orders(&self) -> Vec<Order> {
        std::mem::take(&mut self.lock().orders)
    }

    pub(super) fn post(&self, change: impl FnOnce(&mut Live)) {
        change(&mut self.lock().live);
    }

    /// Whether anyone holds the other end.
    pub(super) fn is_watched(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
