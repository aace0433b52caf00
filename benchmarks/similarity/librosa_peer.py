"""librosa's seven descriptors from one STFT. As a program it prints them for each file, as `earmark describe` does."""

import json
import sys

import librosa
import numpy as np


def describe(path: str) -> dict[str, list[float]]:
    samples, _ = librosa.load(path)
    magnitudes = np.abs(librosa.stft(samples))
    power = magnitudes**2
    mel_db = librosa.power_to_db(librosa.feature.melspectrogram(S=power))
    # The tuning is given, as it is in Earmark. Estimating it would only slow the peer.
    chroma = librosa.feature.chroma_stft(S=power, tuning=0)
    frames = {
        "mfcc": librosa.feature.mfcc(S=mel_db, n_mfcc=13),
        "centroid": librosa.feature.spectral_centroid(S=magnitudes),
        "chroma": chroma,
        "tonnetz": librosa.feature.tonnetz(chroma=chroma),
        "rms": librosa.feature.rms(S=magnitudes),
        "zcr": librosa.feature.zero_crossing_rate(samples),
    }
    moments = {name: [*values.mean(axis=1).tolist(), *values.std(axis=1).tolist()] for name, values in frames.items()}
    return moments | {"bpm": librosa.feature.tempo(onset_envelope=librosa.onset.onset_strength(S=mel_db)).tolist()}


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(json.dumps(describe(name)))
