//! Video files and webcams, through OpenCV.

use std::path::Path;

use opencv::core::{
    LogLevel, Mat, ROTATE_90_CLOCKWISE, ROTATE_90_COUNTERCLOCKWISE, ROTATE_180, rotate, set_log_level,
};
use opencv::prelude::*;
use opencv::videoio::{self, VideoCapture, VideoWriter};

use super::{SHORTEST_GAP_S, Source, container};
use crate::frame::{Frame, Picture};

/// What to ask of a webcam: a hand at 3 m is still 50 pixels long.
const WEBCAM_MODE: [(i32, f64); 3] = [
    (videoio::CAP_PROP_FRAME_WIDTH, 1280.0),
    (videoio::CAP_PROP_FRAME_HEIGHT, 720.0),
    (videoio::CAP_PROP_FPS, 30.0),
];
const TURNS: [Option<i32>; 4] =
    [None, Some(ROTATE_90_CLOCKWISE), Some(ROTATE_180), Some(ROTATE_90_COUNTERCLOCKWISE)];
/// A frame that cannot be decoded looks just like the end of the file, so reading is tried again.
const RETRIES: usize = 60;

pub(super) fn open_file(path: &Path) -> Result<Box<dyn Source>, String> {
    // FFmpeg would take a bare name with a colon in it for an address.
    let path = std::path::absolute(path).map_err(|cause| cause.to_string())?;
    let name = path.to_str().ok_or("rename it, for its name is not valid Unicode")?;
    let mut capture = open(name, videoio::CAP_FFMPEG).ok_or("it holds no video that can be read")?;
    // Debian 12's OpenCV turns a phone's picture the wrong way, which leaves it upside down.
    capture.set(videoio::CAP_PROP_ORIENTATION_AUTO, 0.0).map_err(|cause| cause.message)?;
    let turn = container::quarter_turns(&path).and_then(|turns| TURNS[usize::from(turns)]);
    let rate = capture.get(videoio::CAP_PROP_FPS).ok().filter(|rate| (1.0..=1000.0).contains(rate));
    Ok(Box::new(VideoFile { capture, turn, gap_s: 1.0 / rate.unwrap_or(30.0), read_t: None, given_t: None }))
}

pub(super) fn open_webcam(device: &Path) -> Result<Box<dyn Source>, String> {
    let capture = device.to_str().and_then(|name| open(name, videoio::CAP_V4L2));
    let mut capture = capture.ok_or("it does not open; close any other program that is using it")?;
    // Uncompressed, most webcams manage only 10 frames a second at this size. A camera that refuses
    // a setting keeps its own, which will do.
    if let Ok(jpeg) = VideoWriter::fourcc('M', 'J', 'P', 'G') {
        let _ = capture.set(videoio::CAP_PROP_FOURCC, f64::from(jpeg));
    }
    for (setting, value) in WEBCAM_MODE {
        let _ = capture.set(setting, value);
    }
    Ok(Box::new(Webcam(capture)))
}

fn open(name: &str, backend: i32) -> Option<VideoCapture> {
    if std::env::var("OPENCV_LOG_LEVEL").map_or(true, |level| level == "SILENT") {
        // OpenCV reads the variable as it is loaded, before the program can set it.
        let _ = set_log_level(LogLevel::LOG_LEVEL_SILENT);
    }
    VideoCapture::from_file(name, backend).ok().filter(|capture| capture.is_opened().unwrap_or(false))
}

struct VideoFile {
    capture: VideoCapture,
    turn: Option<i32>,
    /// Between the last two frames.
    gap_s: f64,
    read_t: Option<f64>,
    given_t: Option<f64>,
}

impl Source for VideoFile {
    fn next_frame(&mut self) -> Result<Option<Frame>, String> {
        while self.capture.grab().map_err(|cause| cause.message)? {
            let t = self.advance();
            if self.given_t.is_none_or(|given_t| t - given_t >= SHORTEST_GAP_S) {
                self.given_t = Some(t);
                return Ok(Some(Frame::new(t, retrieve(&mut self.capture, self.turn)?)));
            }
        }
        let goes_on = (0..RETRIES).any(|_| self.capture.grab().unwrap_or(false));
        match self.read_t {
            None => Err("it holds no video that can be read".into()),
            Some(t) if goes_on => Err(format!("the video is damaged after {t:.1} s")),
            Some(_) => Ok(None),
        }
    }
}

impl VideoFile {
    /// The time of the frame just grabbed. It is the file's own, since phones vary their frame rate,
    /// but OpenCV loses that of the last few frames.
    fn advance(&mut self) -> f64 {
        let stated_t = self.capture.get(videoio::CAP_PROP_POS_MSEC).unwrap_or(0.0) / 1000.0;
        let t = match self.read_t {
            None => stated_t.max(0.0),
            Some(before_t) if stated_t > before_t => {
                self.gap_s = stated_t - before_t;
                stated_t
            }
            Some(before_t) => before_t + self.gap_s,
        };
        self.read_t = Some(t);
        t
    }
}

struct Webcam(VideoCapture);

impl Source for Webcam {
    fn next_frame(&mut self) -> Result<Option<Frame>, String> {
        if !self.0.grab().map_err(|cause| cause.message)? {
            return Err("it sends no pictures; close any other program that is using it".into());
        }
        Ok(Some(Frame::new(0.0, retrieve(&mut self.0, None)?)))
    }
}

fn retrieve(capture: &mut VideoCapture, turn: Option<i32>) -> Result<Picture, String> {
    let mut convert = || -> opencv::Result<Picture> {
        let mut bgr = Mat::default();
        capture.retrieve(&mut bgr, 0)?;
        if let Some(turn) = turn {
            rotate(&std::mem::take(&mut bgr), &mut bgr, turn)?;
        }
        let mut rgb = bgr.data_bytes()?.to_vec();
        rgb.chunks_exact_mut(3).for_each(|pixel| pixel.swap(0, 2));
        Ok(Picture { width: bgr.cols() as u32, height: bgr.rows() as u32, rgb })
    };
    convert()
        .ok()
        .filter(|picture| picture.check().is_ok())
        .ok_or_else(|| "a picture in it cannot be decoded".into())
}
