//! What is remembered about this room and its learner, and the flags that override it for one run.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use vocabulary::Bundle;

use crate::{home, text};

const FILE_NAME: &str = "settings.toml";
const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    format: u32,
    pub microphone: Option<String>,
    pub speech_model: Option<String>,
    pub language: String,
    pub push_to_talk: bool,
    pub fullscreen: bool,
    pub quality: Option<String>,
    pub caption_scale: f32,
    /// The camera, where it is mounted, and the screen's size.
    pub room: vision::Room,
    /// The camera was named on the command line, so no other may stand in for it.
    #[serde(skip)]
    pub insists_on_camera: bool,
    pub neutral_face: Option<gestures::NeutralFace>,
    pub voice: Option<hearing::VoicePrint>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            format: FORMAT,
            microphone: None,
            speech_model: None,
            language: hearing::Options::default().language,
            push_to_talk: false,
            fullscreen: false,
            quality: None,
            caption_scale: 1.0,
            room: vision::Room::default(),
            insists_on_camera: false,
            neutral_face: None,
            voice: None,
        }
    }
}

impl Settings {
    pub fn path() -> Result<PathBuf> {
        Ok(home::folder()?.join(FILE_NAME))
    }

    pub fn load() -> Result<Settings> {
        let path = Settings::path()?;
        if path
            .metadata()
            .is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
        {
            return Ok(Settings::default());
        }
        // Read as content is, for the same check of its format and the same errors by line.
        let bundle = Bundle::from_iter([(path.to_string_lossy(), text::read(&path)?)]);
        let settings = bundle.files().next().map_or(Ok(Settings::default()), |file| file.toml());
        settings.map_err(|error| {
            anyhow!("{}; mend the file, or delete it to start afresh", error.one_line(&bundle))
        })
    }

    /// Changes the stored settings, which are replaced whole or not at all.
    pub fn update(change: impl FnOnce(&mut Settings)) -> Result<()> {
        let mut settings = Settings::load()?;
        change(&mut settings);
        home::create(&home::folder()?)?;
        home::write(&Settings::path()?, toml::to_string(&settings)?.as_bytes())
    }

    pub fn hearing(&self) -> Result<hearing::Options> {
        let model = self.speech_model.as_deref().map(str::parse).transpose();
        Ok(hearing::Options {
            model: model.map_err(|error| anyhow!("the speech model: {error}"))?.unwrap_or_default(),
            language: self.language.clone(),
            microphone: self.microphone.clone(),
            push_to_talk: self.push_to_talk,
            voice: self.voice.clone(),
        })
    }

    /// A file may be of anyone, so this learner's voice and this room's devices do not apply to it.
    pub fn hearing_of_files(&self) -> Result<hearing::Options> {
        Ok(hearing::Options { microphone: None, push_to_talk: false, voice: None, ..self.hearing()? })
    }

    pub fn quality(&self) -> Result<Option<display::Quality>> {
        self.quality.as_deref().map(str::parse).transpose().map_err(|error| anyhow!("the quality: {error}"))
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Speech")]
pub struct SpeechFlags {
    /// The speech model: auto, tiny, base, small, or a ggml file of your own
    #[arg(long, value_name = "MODEL")]
    speech_model: Option<String>,
    /// The language spoken, as a code such as `en`
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Devices")]
pub struct DeviceFlags {
    /// The camera as `doctor` lists it, a video to play in its place, or `none`
    #[arg(long, value_name = "ID")]
    camera: Option<String>,
    /// The microphone as `doctor` lists it, or `none`
    #[arg(long, value_name = "NAME")]
    microphone: Option<String>,
    /// Listen only while the talk key is held
    #[arg(long)]
    push_to_talk: bool,
}

/// Given in place of a device's name, it switches that device off.
pub const NO_DEVICE: &str = "none";

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Picture")]
pub struct PictureFlags {
    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,
    /// The size of the window or video in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// The graphics quality [default: chosen from the adapter]
    #[arg(long, value_name = "LEVEL", value_parser = ["low", "medium", "high"])]
    quality: Option<String>,
}

impl SpeechFlags {
    pub fn apply(&self, settings: &mut Settings) {
        settings.speech_model = self.speech_model.clone().or(settings.speech_model.take());
        settings.language = self.language.as_ref().unwrap_or(&settings.language).clone();
    }
}

impl DeviceFlags {
    pub fn apply(&self, settings: &mut Settings) {
        settings.room.camera = self.camera.clone().or(settings.room.camera.take());
        settings.microphone = self.microphone.clone().or(settings.microphone.take());
        settings.insists_on_camera = self.camera.is_some();
        settings.push_to_talk |= self.push_to_talk;
    }
}

impl PictureFlags {
    pub fn apply(&self, settings: &mut Settings) {
        settings.fullscreen |= self.fullscreen;
        settings.quality = self.quality.clone().or(settings.quality.take());
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    const PIXELS: std::ops::RangeInclusive<u32> = 64..=8192;
    let side = |text: &str| text.trim().parse().ok().filter(|pixels| PIXELS.contains(pixels));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| {
        format!("give a size such as 1280x720, with each side from {} to {}", PIXELS.start(), PIXELS.end())
    })
}
