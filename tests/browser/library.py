"""The recordings that the browser tests search."""

from pathlib import Path

import numpy as np

from tests.sounds import encode, noise, silence, speech, tone, write_wav

RATE_HZ = 16_000
SPEECH_STARTS_S = (8, 24)
LATE_SPEECH_S = 590
KNOCKS_S = (0.5, 1.5, 2.5, 3.5, 4.5, 5.5)
KNOCKS_DURATION_S = 6.5
# Enough short tones to fill a page of results.
FILLER_COUNT = 20
HOSTILE_TITLE = f"<img src=x onerror=alert(1)><script>alert(2)</script> {'W' * 80}"


def speech_at(starts_s, duration_s):
    samples, spoken = silence(duration_s, RATE_HZ), speech(rate_hz=RATE_HZ)
    for start_s in starts_s:
        samples[start_s * RATE_HZ :][: len(spoken)] = spoken
    return samples


def knocks():
    """Sharp bursts in silence, whose onsets any model finds."""
    samples, burst = silence(KNOCKS_DURATION_S, RATE_HZ), noise(0.3, rate_hz=RATE_HZ, amplitude=0.2)
    for start_s in KNOCKS_S:
        samples[round(start_s * RATE_HZ) :][: len(burst)] = burst * np.exp(-25 * np.arange(len(burst)) / RATE_HZ)
    return samples


def write_sounds(folder: Path) -> Path:
    write_wav(folder / "voices/take 1.wav", speech_at(SPEECH_STARTS_S, 38), RATE_HZ)
    write_wav(folder / "voices/take 2.wav", speech("Please leave the parcel by the back door, and ring twice."))
    write_wav(folder / "voices/take 3.wav", speech("Tomorrow will be cloudy, with some rain in the afternoon."))
    write_wav(folder / "door/knocks.wav", knocks(), RATE_HZ)
    write_wav(folder / "door/knocks again.wav", 0.99 * knocks(), RATE_HZ)
    for index in range(FILLER_COUNT):
        write_wav(folder / f"tones/{index}.wav", tone(1, 500 + 50 * index))
    encode(
        folder / "hostile.flac", tone(3), "-metadata", f"title={HOSTILE_TITLE}", "-metadata", f"artist={HOSTILE_TITLE}"
    )
    return folder


def write_long_mp3(path: Path) -> Path:
    """Dense at first and sparse later, with no table for seeking, so that a seek by bytes lands minutes off."""
    opening = noise(120, rate_hz=RATE_HZ)
    samples = np.concatenate([opening, speech_at([LATE_SPEECH_S], 600)[len(opening) :]])
    return encode(path, samples, "-q:a", "4", "-compression_level", "9", "-write_xing", "0", rate_hz=RATE_HZ)
