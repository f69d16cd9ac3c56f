//! Work that runs on the pool in any order, and comes back in the order given.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};

use rayon::ScopeFifo;

/// Its owner must not be one of the pool's threads, which may all be needed for the work that it waits for.
pub struct Queue<T> {
    done: VecDeque<T>,
    running: VecDeque<Receiver<T>>,
}

impl<T: Send> Queue<T> {
    pub fn new() -> Self {
        Self { done: VecDeque::new(), running: VecDeque::new() }
    }

    pub fn len(&self) -> usize {
        self.done.len() + self.running.len()
    }

    pub fn push<'a>(&mut self, scope: &ScopeFifo<'a>, work: impl FnOnce() -> T + Send + 'a)
    where
        T: 'a,
    {
        let (sender, receiver) = sync_channel(1);
        scope.spawn_fifo(move |_| drop(sender.send(work())));
        self.running.push_back(receiver);
    }

    /// Waits for the oldest result.
    pub fn pop(&mut self) -> Option<T> {
        self.done.pop_front().or_else(|| self.running.pop_front()?.recv().ok())
    }

    /// Waits until nothing is running.
    pub fn settle(&mut self) {
        self.done.extend(self.running.drain(..).filter_map(|receiver| receiver.recv().ok()));
    }
}
