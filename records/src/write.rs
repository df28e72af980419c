//! Records a session. The writing is done on a thread of its own, so that no step waits for the disk.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use serde::Serialize;
use session::Session;
use vocabulary::body::BodySample;
use vocabulary::{Bundle, Event, Input, Setting, Stage, Time};

use crate::clock::now;
use crate::container::Source;
use crate::format::{Mark, Scene, StepDone, Topic};
use crate::output::{Message, Order, Output};
use crate::{Cause, Error, Heading, Kept, RawPicture, RawSound, Recording, Step, media};

/// Half a minute of messages: only a disk that has stopped holds up the session.
const QUEUE_LENGTH: usize = 4096;
/// Stands for the path of a recording that has none.
const IN_MEMORY: &str = "the unrecorded session";

/// Dropping it finishes the file too, but only [`Recorder::finish`] tells whether that worked.
pub struct Recorder {
    path: Option<PathBuf>,
    feed: MediaFeed,
    writer: Option<Writer>,
    /// Once a recording that has no file is finished.
    bytes: Arc<Vec<u8>>,
}

type Writer = JoinHandle<Result<Option<Vec<u8>>, Cause>>;

/// Adds what the sensors gave, from any thread. It drops every kind that the heading does not say is kept.
#[derive(Clone)]
pub struct MediaFeed {
    orders: SyncSender<Order>,
    kept: Kept,
}

impl Recorder {
    /// Begins a recording in a new file. Its start is on the disk when this returns.
    pub fn create(path: &Path, heading: &Heading) -> Result<Recorder, Error> {
        let failed = |cause| Error { path: path.to_owned(), cause };
        let file = crate::private::file().write(true).create_new(true).open(path).map_err(|error| {
            failed(if error.kind() == io::ErrorKind::AlreadyExists { Cause::Exists } else { error.into() })
        })?;
        // A power cut would otherwise lose the file's name, and all of it with that. Not every disk can do this.
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Recorder::begin(Some((path, file)), heading).map_err(|cause| {
            // The file is this call's own and holds nothing, yet would stand in the way of another try.
            let _ = fs::remove_file(path);
            failed(cause)
        })
    }

    /// Begins a recording that never reaches a disk, and can only be [read back](Recorder::read_back).
    pub fn in_memory(heading: &Heading) -> Result<Recorder, Error> {
        Recorder::begin(None, heading).map_err(|cause| Error { path: IN_MEMORY.into(), cause })
    }

    /// `None` if it is in memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn media(&self) -> &MediaFeed {
        &self.feed
    }

    /// Records the step that a session has just made. A failure, such as a full disk, is returned once; it
    /// ends the recording and keeps what was written.
    pub fn step(&mut self, session: &Session, inputs: &[Input], events: &[Event]) -> Result<(), Error> {
        let is_in_play =
            |input: &Input| matches!(input, Input::Content { bundle } if bundle == session.bundle());
        let (time, is_edited) = (Time(session.time().0.saturating_sub(1)), inputs.iter().any(is_in_play));
        if time == Time(0) || is_edited {
            self.scene(time, session.setting(), is_edited.then(|| session.bundle()))?;
        }
        let events = events.iter().map(serde_json::to_string).collect::<Result<_, _>>();
        let events = events.map_err(|cause| self.error(cause.into()))?;
        self.put(
            time,
            &Step { inputs: inputs.to_vec(), events, checksum: session.checksum() },
            session.stage(),
        )
    }

    /// What the stages are of from a step on, with the content if that is not the heading's.
    pub fn scene(&mut self, time: Time, setting: &Setting, bundle: Option<&Bundle>) -> Result<(), Error> {
        self.send(Topic::Setting, time, &Scene { setting: setting.clone(), bundle: bundle.cloned() })
    }

    /// Records a step from its parts.
    pub fn put(&mut self, time: Time, step: &Step, stage: &Stage) -> Result<(), Error> {
        step.inputs.iter().try_for_each(|input| self.send(Topic::Input, time, input))?;
        step.events.iter().try_for_each(|json| self.send_json(Topic::Event, time, json.clone().into()))?;
        self.send(Topic::Stage, time, stage)?;
        self.send(Topic::Step, time, &StepDone { step: time, checksum: format!("{:016x}", step.checksum) })
    }

    pub fn mark(&mut self, time: Time, text: &str) -> Result<(), Error> {
        self.send(Topic::Mark, time, &Mark { t: time.printed(), unix_s: now(), text: text.to_owned() })
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        let _ = self.feed.orders.send(Order::Finish);
        let result = writer.join().unwrap_or_else(|_| Err(io::Error::other("the writer failed").into()));
        self.bytes = Arc::new(result.map_err(|cause| self.error(cause))?.unwrap_or_default());
        Ok(())
    }

    /// Finishes the recording, and opens it.
    pub fn read_back(&mut self) -> Result<Recording, Error> {
        self.finish()?;
        match &self.path {
            Some(path) => Recording::open(path),
            None => Recording::of(Source::Memory(self.bytes.clone()), Path::new(IN_MEMORY))
                .map_err(|cause| self.error(cause)),
        }
    }

    fn begin(file: Option<(&Path, File)>, heading: &Heading) -> Result<Recorder, Cause> {
        let (path, file) = file.map(|(path, file)| (path.to_owned(), file)).unzip();
        let output = Output::begin(file, heading)?;
        let (orders, queue) = sync_channel(QUEUE_LENGTH);
        let writer = Some(thread::Builder::new().name("recorder".into()).spawn(move || output.run(&queue))?);
        Ok(Recorder { path, feed: MediaFeed { orders, kept: heading.kept }, writer, bytes: Arc::default() })
    }

    fn send(&mut self, topic: Topic, time: Time, value: &impl Serialize) -> Result<(), Error> {
        self.send_json(topic, time, serde_json::to_vec(value).map_err(|cause| self.error(cause.into()))?)
    }

    fn send_json(&mut self, topic: Topic, time: Time, json: Vec<u8>) -> Result<(), Error> {
        let message = Message { topic, t: time.seconds(), json };
        self.feed.orders.send(Order::Write(message)).or_else(|_| self.finish())
    }

    fn error(&self, cause: Cause) -> Error {
        Error { path: self.path.clone().unwrap_or_else(|| IN_MEMORY.into()), cause }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

impl MediaFeed {
    pub fn kept(&self) -> Kept {
        self.kept
    }

    pub fn body(&self, sample: &BodySample) {
        self.send(self.kept.body, Topic::Body, sample.t, || media::body_json(sample));
    }

    pub fn video(&self, picture: &RawPicture) {
        self.send(self.kept.video, Topic::Video, picture.t, || serde_json::to_vec(picture).ok());
    }

    pub fn depth(&self, picture: &RawPicture) {
        self.send(self.kept.depth, Topic::Depth, picture.t, || serde_json::to_vec(picture).ok());
    }

    pub fn sound(&self, sound: &RawSound) {
        self.send(self.kept.sound, Topic::Sound, sound.t, || serde_json::to_vec(sound).ok());
    }

    /// If the writer has failed, the next step says so.
    fn send(&self, is_kept: bool, topic: Topic, t: f64, json: impl FnOnce() -> Option<Vec<u8>>) {
        if let Some(json) = (is_kept && t.is_finite()).then(json).flatten() {
            let _ = self.orders.send(Order::Write(Message { topic, t, json }));
        }
    }
}
