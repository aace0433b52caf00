"""Audio that tests make for themselves."""

import subprocess
from pathlib import Path

import numpy as np
import soundfile

RATE_HZ = 44_100
SENTENCE = "The quick brown fox jumps over the lazy dog, and then it runs far away into the forest."

SPEECH = "/m/09x0r"
SILENCE = "/m/028v0c"
SINE_WAVE = "/m/01v_m0"
HUMAN_VOICE = "/m/09l8g"


def tone(duration_s, frequency_hz=1000, rate_hz=RATE_HZ, amplitude=0.4):
    times_s = np.arange(round(duration_s * rate_hz)) / rate_hz
    return (amplitude * np.sin(2 * np.pi * frequency_hz * times_s)).astype(np.float32)


def noise(duration_s, seed=0, rate_hz=RATE_HZ, amplitude=0.1):
    return np.random.default_rng(seed).normal(0, amplitude, round(duration_s * rate_hz)).astype(np.float32)


def silence(duration_s, rate_hz=RATE_HZ):
    return np.zeros(round(duration_s * rate_hz), np.float32)


def speech(text=SENTENCE, voice="en-us", rate_hz=RATE_HZ):
    spoken = subprocess.run(["espeak-ng", "-v", voice, "--stdout", text], capture_output=True, check=True).stdout
    command = ["ffmpeg", "-v", "error", "-i", "-", "-ar", str(rate_hz), "-f", "f32le", "-"]
    return np.frombuffer(subprocess.run(command, input=spoken, capture_output=True, check=True).stdout, np.float32)


def write_wav(path, samples, rate_hz=RATE_HZ, subtype="PCM_16"):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        soundfile.write(file, samples, rate_hz, subtype, format="WAV")
    return path


def ffmpeg(*arguments):
    """The last argument is the file to write, and is returned."""
    Path(arguments[-1]).parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], check=True)
    return Path(arguments[-1])


def encode(path, samples, *options, rate_hz=RATE_HZ):
    """Write mono samples in the format that the suffix and FFmpeg's output options name."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    command = ["ffmpeg", "-v", "error", "-y", "-f", "f32le", "-ar", str(rate_hz), "-i", "-", *options, str(path)]
    subprocess.run(command, input=np.asarray(samples, np.float32).tobytes(), check=True)
    return Path(path)


def chunk(name, content):
    """A RIFF chunk, with its pad byte."""
    return name + len(content).to_bytes(4, "little") + content + bytes(len(content) % 2)
